#include "sql/builtins.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/grammar.hpp"
#include "sql/reports.hpp"

namespace sluice::sql {

Builtins::Builtins(std::initializer_list<std::span<const FunctionGroup>> lists,
                   std::span<const CredentialTables> credential_tables, std::string_view implied_schema)
    : credentials(credential_tables), first_schema(implied_schema) {
  for (const auto list : lists) {
    for (const FunctionGroup& group : list) {
      for_each_word(group.names, [&](std::string_view name) { functions[name].push_back(&group); });
    }
  }
}

FunctionVerdict judge_call(const Syntax& syntax, const Call& call) {
  using Kind = FunctionVerdict::Kind;
  const Dialect& dialect = *syntax.dialect;
  const bool from_clause = call.spelling == Spelling::table_function;
  if (dialect.grammar.pragmas && from_clause && pragma_function_kind(call.name) != PragmaKind::unlisted) {
    return {Kind::harmless, {}};
  }

  std::array<char, 64> room;
  std::string_view name = call.name;
  const Folding folding = folding_of(syntax);
  if ((folding == Folding::none || folding == Folding::bare_names_to_upper) && name.size() <= room.size()) {
    std::transform(name.begin(), name.end(), room.begin(), [](char c) { return to_lower(c); });
    name = {room.data(), name.size()};
  }
  const auto found = dialect.builtins.functions.find(name);
  if (found == dialect.builtins.functions.end()) return {};

  const bool schema_may_hide = !dialect.catalog_lists_builtins && !dialect.grammar.virtual_tables;
  const bool reaches_builtin = !call.bypasses_builtin && (call.schema.empty() || !schema_may_hide);
  for (const FunctionGroup* group : found->second) {
    if (call.arguments < group->fewest_arguments || call.arguments > group->most_arguments) continue;
    if (!group->harm.empty()) return {Kind::harmful, group->harm};
    if (reaches_builtin && syntax.server_version >= group->since && !(group->tight && call.spaced)) {
      return {Kind::harmless, {}};
    }
  }
  return {};
}

bool calls_system_report(const Statement& statement) {
  constexpr std::string_view reports =
      "bt_index_check gin_index_check lo_get pg_get_backend_memory_contexts pg_get_function_sqlbody "
      "pg_get_functiondef pg_get_ruledef pg_get_sequence_data pg_get_triggerdef pg_get_viewdef "
      "pg_sequence_last_value pg_show_all_settings pg_stat_get_activity pg_stat_get_backend_activity "
      "pg_stat_statements pgrowlocks verify_heapam";
  return std::any_of(statement.calls.begin(), statement.calls.end(),
                     [&](const Call& call) { return lists_word(reports, call.name); });
}

bool shows_settings(const Statement& statement) {
  return std::any_of(statement.tokens.begin(), statement.tokens.end(), [&](const Token& token) {
    if (statement.kind == StatementKind::show)
      return token.is_name() && equal_ignoring_case(token.value, "all");
    return token.is_name() && lists_word("current_setting pg_settings pg_show_all_settings", token.value);
  });
}

bool holds_credentials(const Dialect& dialect, std::string_view schema, std::string_view table) {
  const Builtins& builtins = dialect.builtins;
  if (schema.empty()) schema = builtins.first_schema;
  // MySQL may be set to ignore case in these names, and an unknown engine may fold them either way.
  const bool exact = dialect.grammar.lexicon.folding != Folding::none && !dialect.grammar.lexicon.cautious;
  return std::any_of(
      builtins.credentials.begin(), builtins.credentials.end(), [&](const CredentialTables& tables) {
        if (exact) return schema == tables.schema && lists_word(tables.names, table);
        return equal_ignoring_case(schema, tables.schema) && lists_word(tables.names, to_lower(table));
      });
}

}  // namespace sluice::sql
