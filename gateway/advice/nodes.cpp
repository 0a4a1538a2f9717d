#include "advice/nodes.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "sql/literals.hpp"

namespace sluice::advice {
namespace {

/// Nothing for the forms that are bytes or bits, run over several pieces, or spell characters by number.
std::optional<std::string> string_content(std::string_view text, bool backslashes) {
  if (text[0] == '$') {
    const std::size_t tag = text.find('$', 1) + 1;
    return std::string(text.substr(tag, text.size() - 2 * tag));
  }
  const char prefix = to_lower(text[0]);
  if (prefix == 'e' || prefix == 'n') text.remove_prefix(1);
  const char quote = text[0];
  if (quote != '\'' && quote != '"') return std::nullopt;
  std::string content;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == quote && text[++i] != quote) return std::nullopt;
    if (text[i] == '\\' && (backslashes || prefix == 'e')) {
      const char escaped = text[++i];
      if (escaped == '%' || escaped == '_') content += '\\';
      if (std::string_view("\\'\"%_nrt").find(escaped) == std::string_view::npos) return std::nullopt;
      content += escaped == 'n' ? '\n' : escaped == 'r' ? '\r' : escaped == 't' ? '\t' : escaped;
    } else {
      content += text[i];
    }
  }
  return content;
}

}  // namespace

std::vector<Node> Node::children() const {
  std::vector<Node> all;
  for (Node node = first(); node; node = node.next()) all.push_back(node);
  return all;
}

std::vector<Node> Node::children(NodeKind kind) const {
  std::vector<Node> all = children();
  std::erase_if(all, [kind](Node node) { return !node.is(kind); });
  return all;
}

Node Node::bare() const {
  Node node = *this;
  while (node.is(NodeKind::row) && node.first() && !node.second()) node = node.first();
  return node;
}

Node Node::wrapped() const {
  Node node = *this;
  while (node.parent().is(NodeKind::row) && !node.parent().second()) node = node.parent();
  return node;
}

std::vector<Node> Node::operands(std::initializer_list<NodeKind> kinds) const {
  std::vector<Node> found;
  for (std::vector<Node> pending{*this}; !pending.empty();) {
    const Node node = pending.back().bare();
    pending.pop_back();
    if (std::ranges::any_of(kinds, [node](NodeKind kind) { return node.is(kind); })) {
      const std::vector<Node> parts = node.children();
      pending.insert(pending.end(), parts.rbegin(), parts.rend());
    } else if (node) {
      found.push_back(node);
    }
  }
  return found;
}

Node Node::body() const {
  Node node =
      is(NodeKind::select) || is(NodeKind::values) || is(NodeKind::set_operation) || is(NodeKind::query)
          ? *this
          : child(NodeKind::query);
  while (node.is(NodeKind::query)) node = node.first().is(NodeKind::with) ? node.second() : node.first();
  return node;
}

Constant Node::constant() const {
  using Kind = Constant::Kind;
  Node node = bare();
  const bool negative = node.is(NodeKind::prefix) && node.token().is_symbol("-");
  if (negative) node = node.first().bare();
  if (!node.is(NodeKind::literal)) return {};
  const sql::Token& word = node.token();
  if (word.kind == sql::TokenKind::number) {
    const std::optional<double> number = number_in(word.value);
    if (!number) return {};
    return {Kind::number, negative ? -*number : *number, (negative ? "-" : "") + std::string(word.value)};
  }
  if (negative) return {};
  if (word.kind == sql::TokenKind::string) {
    std::optional<std::string> content = string_content(node.text(), statement_->syntax.backslash_escapes);
    return content ? Constant{Kind::string, 0, std::move(*content)} : Constant{};
  }
  if (word.keyword == "null"_kw) return {Kind::null, 0, {}};
  if (word.keyword == "true"_kw) return {Kind::boolean, 1, {}};
  return word.keyword == "false"_kw ? Constant{Kind::boolean, 0, {}} : Constant{};
}

Outcomes Node::comparison() const {
  static constexpr std::array<std::pair<std::string_view, int>, 9> operators{{{"=", equal},
                                                                              {"==", equal},
                                                                              {"<=>", equal},
                                                                              {"<>", unequal},
                                                                              {"!=", unequal},
                                                                              {"<", less},
                                                                              {"<=", less | equal},
                                                                              {">", greater},
                                                                              {">=", greater | equal}}};
  if (!is(NodeKind::infix)) return none;
  // Where operators can be defined, `<=>` is a distance.
  if (token().is_symbol("<=>") && statement_->syntax.dialect->catalog_lists_builtins) return none;
  for (const auto& [symbol, outcomes] : operators) {
    if (token().is_symbol(symbol)) return static_cast<Outcomes>(outcomes);
  }
  return none;
}

std::optional<bool> Node::null_test() const {
  if (is(NodeKind::is, "null"_kw) || is(NodeKind::is, "isnull"_kw)) return true;
  return is(NodeKind::is, "notnull"_kw) ? std::optional(false) : std::nullopt;
}

bool Node::matches_pattern() const {
  static constexpr sql::KeywordSet words("glob ilike like");
  return is(NodeKind::infix) && words.has(token().keyword);
}

std::string Node::function() const {
  return is(NodeKind::call) || is(NodeKind::form) ? to_lower(token().value) : "";
}

const sql::ColumnRef* Node::column() const {
  return is(NodeKind::column) ? &statement_->columns[(*this)->entry] : nullptr;
}

std::string Node::excerpt() const {
  constexpr std::size_t longest = 80;
  return one_line(text(), longest);
}

std::optional<double> number_in(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string one_line(std::string_view text, std::size_t longest) {
  const std::string_view kept = utf8::prefix(text, longest);
  std::string line;
  bool in_break = false;
  for (const char c : kept) {
    const bool breaks = c == '\n' || c == '\r' || c == '\t' || (in_break && c == ' ');
    if (!breaks) {
      line += c;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
    in_break = breaks;
  }
  return sql::comment_text(line) + (kept.size() < text.size() ? "..." : "");
}

}  // namespace sluice::advice
