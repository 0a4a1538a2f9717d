#include "access/functions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/names.hpp"
#include "base/text.hpp"
#include "sql/builtins.hpp"
#include "sql/outputs.hpp"
#include "sql/write_guard.hpp"

namespace sluice::access {
namespace {

using catalog::Function;

/// A pattern without a schema covers what a bare name reaches, and "*" everything.
bool is_allowed(const View& view, std::string_view schema, std::string_view name, bool reached_by_bare_name) {
  // What such a function reads is not known.
  if (view.policy.is_restricted()) return false;
  return std::ranges::any_of(view.settings.allow_functions, [&](std::string_view pattern) {
    const std::size_t dot = pattern.find('.');
    if (dot == std::string_view::npos)
      return pattern == "*" || (reached_by_bare_name && matches(pattern, name));
    return matches(pattern.substr(0, dot), schema) && matches(pattern.substr(dot + 1), name);
  });
}

bool is_listed_harmless(const sql::Statement& statement, const sql::Call& call) {
  // The guard lets only a write draw from a sequence.
  return sql::judge_call(statement.syntax, call).kind == sql::FunctionVerdict::Kind::harmless ||
         sql::draws_from_sequence(call);
}

Error refusal(const View& view, const std::string& cause) {
  if (view.policy.is_restricted())
    return {ErrorCode::access_denied,
            cause + " It could read any table, and your roles grant only a part of this source."};
  return {ErrorCode::sql_blocked,
          fmt::format("{} Whoever runs the gateway can permit it with allow_functions in the "
                      "settings of source '{}'.",
                      cause, view.settings.name)};
}

void check_by_list(const View& view, const sql::Statement& statement) {
  for (const sql::Call& call : statement.calls) {
    const std::string_view schema = call.schema.empty() ? view.session().schema : call.schema;
    if (is_listed_harmless(statement, call) ||
        is_allowed(view, schema, call.name, schema == view.session().schema))
      continue;
    throw refusal(
        view, fmt::format("{}() is not a known built-in function of {}; check its spelling. A user-defined "
                          "function is refused, since its declaration does not prove that it only reads.",
                          dotted(call.schema, call.name), view.session().engine));
  }
}

/// Whether `alias.name` is a column, which the engine prefers to a function.
bool is_column(const View& view, const sql::Statement& statement, const sql::Call& call) {
  const sql::FromItem& item = statement.items[call.item];
  if (std::ranges::count(sql::named_columns(statement, item), call.name) > 0) return true;
  if (item.kind != sql::FromItem::Kind::table || item.renames_columns) return false;
  const sql::TableRef& reference = statement.tables[item.target];
  const auto namesakes = view.catalog.tables(view.lease, {&reference.name, 1}, view.age);
  const catalog::Table* table = resolve(view.session(), reference, *namesakes[0]);
  return table && std::ranges::count(catalog::columns_of(view.lease, {table, 1})[0], call.name,
                                     &catalog::Column::name) > 0;
}

/// Types decide among overloads, and only the engine knows them. So each that the call could reach must pass.
void check_overloads(const View& view, const sql::Statement& statement, const sql::Call& call,
                     const std::vector<Function>& overloads) {
  const bool is_field = call.spelling == sql::Spelling::field;
  const bool on_a_row = is_field && call.item != sql::no_index &&
                        statement.items[call.item].kind != sql::FromItem::Kind::function;
  const auto is_named = [&](const Function& f) {
    return call.schema.empty() ? f.reached_by_bare_name : f.schema == call.schema;
  };
  const auto fits = [&](const Function& f) {
    const std::uint32_t arguments = is_field ? 1 : call.arguments;
    return is_named(f) && arguments >= f.fewest_arguments && arguments <= f.most_arguments &&
           (!on_a_row || f.takes_a_row);
  };
  const bool by_count =
      is_field || (call.spelling != sql::Spelling::operator_ && std::ranges::any_of(overloads, fits));

  for (const Function& function : overloads) {
    if (!(by_count ? fits(function) : is_named(function))) continue;
    const bool is_users = function.origin == Function::Origin::user;
    if (!is_users && (!function.is_volatile || is_listed_harmless(statement, call))) continue;
    if (is_allowed(view, function.schema, function.name, function.reached_by_bare_name)) continue;
    if (is_field && call.item != sql::no_index && is_column(view, statement, call)) return;

    std::string cause = dotted(function.schema, function.name);
    cause += is_users ? " is a user-defined function, and its declaration does not prove that it only reads."
                      : " is a volatile function, which may have side effects.";
    const auto builtin = std::ranges::find(overloads, Function::Origin::builtin, &Function::origin);
    if (is_field) {
      cause += " The dot would call it if there is no such column; name the column without its table.";
    } else if (is_users && builtin != overloads.end() && call.spelling != sql::Spelling::operator_) {
      cause +=
          fmt::format(" If you mean the built-in one, write {}.", dotted(builtin->schema, builtin->name));
    }
    throw refusal(view, cause);
  }
}

}  // namespace

void check_functions(const View& view, const sql::Statement& statement) {
  if (!view.session().has(SLUICE_LISTS_FUNCTIONS)) return check_by_list(view, statement);
  if (statement.calls.empty()) return;

  std::vector<std::string_view> names;
  for (const sql::Call& call : statement.calls) names.push_back(call.name);
  const auto overloads = view.catalog.functions(view.lease, names, view.age);
  for (std::size_t i = 0; i < names.size(); ++i)
    check_overloads(view, statement, statement.calls[i], *overloads[i]);
}

}  // namespace sluice::access
