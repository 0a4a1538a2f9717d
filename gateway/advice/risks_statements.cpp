// Statements that are dangerous by their kind. The parser only classifies most, so these read their tokens.
#include <fmt/core.h>

#include <algorithm>

#include "advice/risks.hpp"
#include "base/text.hpp"

namespace sluice::advice {
namespace {

/// Those of the statement, if it is DDL or the like.
std::span<const sql::Token> definition_tokens(const Analysis& analysis) {
  const std::vector<Node> found = analysis.nodes(NodeKind::other_write);
  if (found.empty()) return {};
  const auto rest = std::span(analysis.statement.tokens).subspan(found[0]->token);
  const auto past = [end = found[0]->span.end](const sql::Token& token) { return token.span.begin >= end; };
  return {rest.begin(), std::ranges::find_if(rest, past)};
}

/// From the first token to the next comma, or a few words.
std::string clause_at(const Analysis& analysis, std::span<const sql::Token> tokens) {
  constexpr std::size_t most_words = 8, longest = 80;
  std::size_t count = 1;
  while (count < std::min(most_words, tokens.size()) && tokens[count].kind != sql::TokenKind::comma &&
         tokens[count].kind != sql::TokenKind::open && tokens[count].kind != sql::TokenKind::string)
    ++count;
  return one_line(analysis.statement.text({tokens[0].span.begin, tokens[count - 1].span.end}), longest);
}

/// The statement if it starts with `word`, or else each clause of ALTER that does.
std::vector<std::span<const sql::Token>> clauses_with(const Analysis& analysis, sql::Keyword word) {
  const std::span<const sql::Token> tokens = definition_tokens(analysis);
  if (tokens.empty()) return {};
  if (tokens[0].keyword == word) return {tokens};
  std::vector<std::span<const sql::Token>> clauses;
  for (std::size_t i = 1; tokens[0].keyword == "alter"_kw && i + 1 < tokens.size(); ++i) {
    if (tokens[i].keyword == word) clauses.push_back(tokens.subspan(i));
  }
  return clauses;
}

}  // namespace

void drop(const Analysis& analysis, Report& report) {
  for (const auto clause : clauses_with(analysis, "drop"_kw)) {
    // A column's DROP DEFAULT and DROP NOT NULL lose nothing.
    if (clause.size() > 1 && (clause[1].keyword == "default"_kw || clause[1].keyword == "not"_kw)) continue;
    const bool cascades = equal_ignoring_case(clause.back().value, "cascade");
    report.add(
        Severity::high, clause[0].span,
        fmt::format("{} removes it for good, with any data it holds{}.", clause_at(analysis, clause),
                    cascades ? " and all that depends on it" : ""),
        "Make sure that nothing uses it and that there is a backup, or rename it first and drop it later.");
  }
  const std::span<const sql::Token> tokens = definition_tokens(analysis);
  if (tokens.size() > 3 && tokens[2].keyword == "replace"_kw &&
      (tokens[3].keyword == "table"_kw || equal_ignoring_case(tokens[3].value, "database") ||
       equal_ignoring_case(tokens[3].value, "schema"))) {
    report.add(Severity::high, tokens[0].span,
               fmt::format("{} first drops the one that exists, with its data.", clause_at(analysis, tokens)),
               "Write IF NOT EXISTS instead of OR REPLACE, or make sure that there is a backup.");
  }
}

void truncate(const Analysis& analysis, Report& report) {
  for (const auto clause : clauses_with(analysis, "truncate"_kw)) {
    if (clause.size() > 1 && clause[1].kind == sql::TokenKind::open) continue;  // The function.
    report.add(Severity::high, clause[0].span,
               fmt::format("{} removes every row, and fires no DELETE trigger.", clause_at(analysis, clause)),
               "Make sure that there is a backup, or use DELETE with a WHERE.");
  }
}

void unreadable_write(const Analysis& analysis, Report& report) {
  static constexpr sql::KeywordSet changes("delete merge update");
  const sql::Statement& statement = analysis.statement;
  if (statement.analysed || statement.kind == sql::StatementKind::command) return;
  const auto flag = [&](const sql::Token& word) {
    report.add(Severity::high, word.span,
               fmt::format("This {} cannot be read in full, so which rows it changes is not known.",
                           statement.text(word.span)),
               "Write it as a statement of its own in plain syntax, with a WHERE.");
  };
  const bool is_own = statement.kind == sql::StatementKind::update ||
                      statement.kind == sql::StatementKind::delete_ ||
                      statement.kind == sql::StatementKind::merge;
  for (std::size_t i = 0; i < statement.tokens.size() && statement.tokens[i].span.begin < statement.span.end;
       ++i) {
    const bool is_nested = i > 0 && statement.tokens[i - 1].kind == sql::TokenKind::open;
    if (changes.has(statement.tokens[i].keyword) && (is_own || is_nested)) return flag(statement.tokens[i]);
  }
}

void insert_without_columns(const Analysis& analysis, Report& report) {
  for (const Block& block : analysis.blocks()) {
    const Node rows = block.node.is(NodeKind::insert) ? block.node.body() : Node();
    if (!rows || block.node.child(NodeKind::names) || block.items.empty()) continue;
    if (rows.is(NodeKind::values) && !rows.first().first()) continue;
    std::vector<std::string> names;
    if (const catalog::Shape* shape = analysis.shape(block.items[0])) {
      for (const catalog::Column& column : shape->columns) {
        if (!column.hidden && !column.generated) names.push_back(column.name);
      }
    }
    const std::string table = analysis.name_of(block.items[0]);
    report.add(block.node.child(NodeKind::table),
               fmt::format("The INSERT names no columns, so its values go by the order of the columns of {}, "
                           "which can change.",
                           table),
               fmt::format("Name them: INSERT INTO {} ({}).", table, names.empty() ? "..." : join(names)));
  }
}

}  // namespace sluice::advice
