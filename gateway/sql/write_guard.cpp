#include "sql/write_guard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/guard.hpp"
#include "sql/lexer.hpp"
#include "sql/parser.hpp"
#include "sql/refusals.hpp"
#include "sql/resolve.hpp"
#include "sql/system.hpp"

namespace sluice::sql {
namespace {

struct SystemNames {
  std::string_view dialects;
  std::string_view schemas;  ///< Patterns, as are the next.
  std::string_view bare_tables;
};

constexpr SystemNames system_names[] = {
    {"postgres", "information_schema pg_*", "pg_*"},
    {"mariadb mysql", "information_schema mysql performance_schema sys", ""},
    {"sqlite", "temp", "sqlite_master sqlite_schema sqlite_stat* sqlite_temp_*"},
    {"duckdb", "information_schema pg_catalog system temp", "duckdb_* pg_* sqlite_*"},
    {"standard", "information_schema pg_* session sys syscat sysibm system tempdb", ""},
};

void check_write_tree(const Statement& statement) {
  for (const Node& node : statement.tree.nodes) {
    if (node.kind == NodeKind::command) refuse_as_write(statement, statement.tokens[node.token]);
    if (node.kind == NodeKind::further_statement) refuse(statement, node.span, Refusal::several_writes);
    if (node.kind == NodeKind::into) refuse(statement, node.span, Refusal::into_elsewhere);
    if (node.kind == NodeKind::assignment)
      refuse(statement, statement.tokens[node.token].span, Refusal::assignment);
  }
  check_calls(statement, true);
  if (!is_write(statement))
    refuse_as_write(statement, statement.tokens[statement.tree[statement.root].token]);

  // A view of a system table, or a table that inherits from one, would be a way to change it later.
  for (const TableRef& table : statement.tables) {
    if ((table.written || statement.kind == StatementKind::other_write) &&
        (is_system_name(*statement.syntax.dialect, table.schema, table.name) ||
         is_system_name(*statement.syntax.dialect, table.catalog, {}))) {
      throw Error(
          ErrorCode::sql_blocked,
          fmt::format("{} at {} is a name for the engine's own or for temporary tables, which are never "
                      "changed or built on.",
                      statement.text(table.span), statement.position(table.span)));
    }
  }
}

}  // namespace

Statement parse_write(std::string_view sql, const Syntax& syntax, bool question_marks_are_parameters) {
  Statement statement;
  statement.syntax = syntax;
  tokenize(statement, sql, question_marks_are_parameters);
  Parser(statement).run_write();
  resolve_names(statement);
  check_write_tree(statement);
  scan_write_tokens(statement);
  return statement;
}

bool only_adds(const Statement& statement) {
  const auto may_alter = [&](const Node& node) {
    const Token* word = &statement.tokens[node.token];
    if (node.kind == NodeKind::insert)
      return word->keyword == "replace"_kw || (word[1].keyword == "or"_kw && word[2].keyword == "replace"_kw);
    return node.kind == NodeKind::update || node.kind == NodeKind::delete_ || node.kind == NodeKind::merge ||
           node.kind == NodeKind::set_item;
  };
  return statement.kind == StatementKind::insert && std::ranges::none_of(statement.tree.nodes, may_alter);
}

bool is_write(const Statement& statement) {
  using enum StatementKind;
  if (statement.kind != query)
    return statement.kind != explain && statement.kind != show && statement.kind != command;
  return std::ranges::any_of(statement.tables, &TableRef::written);
}

bool draws_from_sequence(const Call& call) {
  return equal_ignoring_case(call.name, "nextval");
}

bool is_system_name(const Dialect& dialect, std::string_view schema, std::string_view table) {
  return std::ranges::any_of(system_names, [&](const SystemNames& names) {
    if (!lists_word(names.dialects, dialect.name)) return false;
    return matches_one_of(names.schemas, schema) ||
           ((schema.empty() || schema == "main") && matches_one_of(names.bare_tables, table));
  });
}

}  // namespace sluice::sql
