#include <algorithm>

#include "base/text.hpp"
#include "mybatis/java.hpp"
#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

/// How much of `text` comes before `close`. Only a text block goes on after the end of a line.
std::size_t length_before_quote(std::string_view text, std::string_view close) {
  std::size_t at = 0;
  while (at < text.size() && !text.substr(at).starts_with(close) && (close.size() > 1 || text[at] != '\n')) {
    at += text[at] == '\\' ? 2 : 1;
  }
  return std::min(at, text.size());
}

}  // namespace

std::vector<JavaToken> tokenize_java(std::string_view source) {
  using Kind = JavaToken::Kind;
  std::vector<JavaToken> tokens;
  std::uint32_t line = 1;
  while (!source.empty()) {
    std::size_t length = 1;
    if (source.starts_with("//")) {
      length = source.find('\n');
    } else if (source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size()) + 2;
    } else if (source[0] == '"' || source[0] == '\'') {
      const std::string_view quote = source.substr(0, source.starts_with(R"(""")") ? 3 : 1);
      const std::string_view inside =
          source.substr(quote.size(), length_before_quote(source.substr(quote.size()), quote));
      tokens.push_back({quote.size() > 1 ? Kind::text_block : Kind::string, inside, line});
      length = inside.size() + 2 * quote.size();
    } else if (is_name_part(source[0])) {
      tokens.push_back({Kind::word, leading_name(source), line});
      length = tokens.back().text.size();
    } else if (!is_blank(source[0])) {
      tokens.push_back({Kind::symbol, source.substr(0, 1), line});
    }
    const std::string_view taken = source.substr(0, length);
    line += static_cast<std::uint32_t>(std::ranges::count(taken, '\n'));
    source.remove_prefix(taken.size());
  }
  tokens.push_back({Kind::end, {}, line});
  return tokens;
}

std::string string_of(const JavaToken& token) {
  if (token.kind != JavaToken::Kind::text_block) return unescape_java(token.text);
  const auto lines = split(token.text.substr(token.text.find('\n') + 1), '\n');
  std::size_t margin = std::string_view::npos;
  for (const std::string_view& line : lines) {
    margin = std::min({margin, line.find_first_not_of(" \t"), &line == &lines.back() ? line.size() : margin});
  }
  std::string text;
  for (const std::string_view& line : lines) {
    const std::string_view kept = line.substr(std::min(margin, line.size()));
    text.append(kept.substr(0, kept.find_last_not_of(" \t") + 1)).append(&line == &lines.back() ? "" : "\n");
  }
  return unescape_java(text);
}

}  // namespace sluice::mybatis
