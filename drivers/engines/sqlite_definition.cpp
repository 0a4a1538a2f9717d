#include "engines/sqlite_definition.hpp"

#include <algorithm>
#include <cctype>
#include <span>

namespace sluice::sqlite {
namespace {

using Tokens = std::span<const std::string_view>;

std::size_t end_of_token(std::string_view sql) {
  const auto past = [&](std::string_view mark, std::size_t from) {
    const std::size_t at = sql.find(mark, from);
    return at == sql.npos ? sql.size() : at + mark.size();
  };
  if (sql.starts_with("--")) return past("\n", 2);
  if (sql.starts_with("/*")) return past("*/", 2);
  if (sql[0] == '[') return past("]", 1);
  std::size_t end = 0;
  if (sql[0] == '\'' || sql[0] == '"' || sql[0] == '`') {
    while (end < sql.size() && sql[end] == sql[0]) end = past(sql.substr(0, 1), end + 1);
    return end;
  }
  const auto in_word = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '$' || c >= 0x80; };
  while (end < sql.size() && in_word(sql[end])) ++end;
  return std::max<std::size_t>(end, 1);
}

std::vector<std::string_view> tokens_of(std::string_view sql) {
  std::vector<std::string_view> tokens;
  while (!sql.empty()) {
    const std::string_view token = sql.substr(0, end_of_token(sql));
    sql.remove_prefix(token.size());
    if (!std::isspace(static_cast<unsigned char>(token[0])) && !token.starts_with("--") &&
        !token.starts_with("/*"))
      tokens.push_back(token);
  }
  return tokens;
}

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string unquoted(std::string_view token) {
  if (token.size() < 2 || std::string_view("'\"`[").find(token[0]) == token.npos) return std::string(token);
  std::string name;
  for (std::size_t at = 1; at + 1 < token.size(); at += token[at] == token.back() ? 2 : 1) name += token[at];
  return name;
}

Tokens after(Tokens tokens, std::string_view word) {
  const auto found = std::ranges::find(tokens, word, in_lower_case);
  return {found + (found == tokens.end() ? 0 : 1), tokens.end()};
}

std::string_view text_of(Tokens tokens) {
  return tokens.empty() ? "" : std::string_view(tokens.front().begin(), tokens.back().end());
}

/// The items of the first list in parentheses.
std::vector<Tokens> items_of(Tokens tokens) {
  std::vector<Tokens> items;
  tokens = after(tokens, "(");
  int depth = 0;
  for (std::size_t start = 0, at = 0; at < tokens.size() && depth >= 0; ++at) {
    depth += tokens[at] == "(" ? 1 : tokens[at] == ")" ? -1 : 0;
    if (depth > 0 || (depth == 0 && tokens[at] != ",")) continue;
    if (at > start) items.push_back(tokens.subspan(start, at - start));
    start = at + 1;
  }
  return items;
}

}  // namespace

std::string_view query_of_view(std::string_view create) {
  return text_of(after(tokens_of(create), "as"));
}

std::string_view event_of_trigger(std::string_view create) {
  for (const std::string_view token : tokens_of(create)) {
    for (const std::string_view event : {"INSERT", "UPDATE", "DELETE"}) {
      if (in_lower_case(token) == in_lower_case(event)) return event;
    }
  }
  return {};
}

bool resolves_conflicts(std::string_view create) {
  const auto tokens = tokens_of(create);
  for (Tokens rest = after(tokens, "conflict"); !rest.empty(); rest = after(rest, "conflict")) {
    if (in_lower_case(rest[0]) == "replace" || in_lower_case(rest[0]) == "ignore") return true;
  }
  return false;
}

std::vector<std::pair<std::string, std::string_view>> formulas_of(std::string_view create) {
  const auto tokens = tokens_of(create);
  std::vector<std::pair<std::string, std::string_view>> formulas;
  for (const Tokens column : items_of(tokens)) {
    Tokens rest = after(column, "as");
    while (!rest.empty() && rest[0] != "(") rest = after(rest, "as");  // Any other belongs to a CAST.
    if (const auto inside = items_of(rest); !inside.empty())
      formulas.emplace_back(unquoted(column[0]), text_of(inside[0]));
  }
  return formulas;
}

IndexText text_of_index(std::string_view create) {
  const auto tokens = tokens_of(create);
  IndexText index{{}, text_of(after(tokens, "where"))};
  for (const Tokens part : items_of(tokens)) {
    const std::string last = in_lower_case(part.back());
    index.parts.push_back(text_of(part.first(part.size() - (last == "asc" || last == "desc" ? 1 : 0))));
  }
  return index;
}

VirtualTable virtual_table(std::string_view create) {
  const auto tokens = tokens_of(create);
  const Tokens call = after(tokens, "using");
  if (call.empty()) return {};
  VirtualTable table{in_lower_case(unquoted(call[0])), {}};
  const std::vector<Tokens> arguments = items_of(call);
  if (table.module == "fts5vocab" || table.module == "fts4aux") {
    if (!arguments.empty()) table.content = unquoted(arguments[0][0]);
    return table;
  }
  // FTS5 takes the start of an option's name for the option.
  for (const Tokens argument : arguments) {
    if (argument.size() == 3 && argument[1] == "=" &&
        std::string_view("content").starts_with(in_lower_case(argument[0])))
      table.content = unquoted(argument[2]);
  }
  return table;
}

}  // namespace sluice::sqlite
