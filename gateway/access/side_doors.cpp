#include "access/side_doors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "access/names.hpp"
#include "access/standing.hpp"
#include "sql/grammar.hpp"
#include "sql/system.hpp"

namespace sluice::access {
namespace {

Error side_door(const View& view, std::string_view what) {
  return {
      ErrorCode::access_denied,
      fmt::format("Your roles grant only a part of source '{}', and {} could show more than that. Use the "
                  "tools that list tables and columns.",
                  view.settings.name, what)};
}

/// Those that the statement names in casts and in lists of column definitions.
std::vector<sql::TableRef> types_in(const sql::Statement& statement) {
  std::vector<sql::TableRef> types;
  if (!statement.syntax.dialect->grammar.field_calls) return types;
  for (const sql::Node& node : statement.tree.nodes) {
    const bool defines =
        node.kind == sql::NodeKind::name && statement.tree[node.parent].kind == sql::NodeKind::names;
    if (node.kind != sql::NodeKind::type && !defines) continue;
    sql::TableRef type;
    for (const sql::Token* token = &statement.tokens[node.token + (defines ? 1 : 0)]; token->is_name();
         token += 2) {
      type.schema = std::exchange(type.name, token->value);
      if (token[1].kind != sql::TokenKind::dot) break;
    }
    if (!type.name.empty()) types.push_back(type);
  }
  return types;
}

}  // namespace

void check_side_doors(const View& view, const sql::Statement& statement) {
  if (std::ranges::count(statement.tree.nodes, sql::NodeKind::show, &sql::Node::kind) > 0)
    throw side_door(view, "SHOW, DESCRIBE and PRAGMA");
  for (const sql::Call& call : statement.calls) {
    // After a table's name and a dot it is a column: none of these functions takes a row.
    const bool on_a_row =
        call.item != sql::no_index && statement.items[call.item].kind != sql::FromItem::Kind::function;
    if (!on_a_row && sql::tells_of_objects(statement.syntax, call.name))
      throw side_door(view, dotted({}, call.name) + "()");
  }
  for (const sql::TableRef& type : types_in(statement)) {
    if (sql::tells_of_objects(statement.syntax, type.name))
      throw side_door(view, "the type " + dotted({}, type.name));
  }
}

void check_row_types(const View& view, const sql::Statement& statement) {
  std::vector<sql::TableRef> types = types_in(statement);
  if (types.empty()) return;
  std::vector<std::string_view> names;
  for (const sql::TableRef& type : types) {
    names.push_back(type.name);
    // The type of an array has its element's name after an underscore.
    names.push_back(type.name.substr(std::min(type.name.find_first_not_of('_'), type.name.size() - 1)));
  }
  const auto namesakes = view.catalog.tables(view.lease, names, view.age);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const sql::TableRef& type = types[i / 2];
    const catalog::Table* table = resolve(view.session(), type, *namesakes[i]);
    if (!table || table->kind == "other" || (type.schema.empty() && sql::is_builtin_type(type.name)))
      continue;
    const SharedStanding standing = standings_of(view, {table, 1})[0];
    if (standing->readable && !standing->sights.restricts()) continue;
    if (standing->readable) throw side_door(view, "the type " + dotted({}, type.name));
    throw Error(ErrorCode::query_failed,
                fmt::format("type \"{}\" does not exist (SQLSTATE 42704)", dotted(type.schema, type.name)));
  }
}

}  // namespace sluice::access
