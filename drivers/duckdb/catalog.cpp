#include "catalog.hpp"

#include "handles.hpp"

namespace sluice::duck {
namespace {

// Each query ends in a WHERE clause, to which a condition on the schema and a name is added.

constexpr const char* tables = R"(
  SELECT schema_name, name, kind, estimated_size, comment, (schema_name = 'main')::INT
  FROM (SELECT database_name, schema_name, table_name AS name, 'table' AS kind, estimated_size, comment
        FROM system.main.duckdb_tables()
        UNION ALL
        SELECT database_name, schema_name, view_name, 'view', NULL, comment FROM system.main.duckdb_views())
  WHERE database_name NOT IN ('system', 'temp'))";

constexpr const char* columns = R"(
  SELECT schema_name, table_name AS name, column_name, data_type, is_nullable::INT, column_default, comment
  FROM system.main.duckdb_columns() WHERE database_name NOT IN ('system', 'temp'))";

// A foreign key cannot leave its schema, and has no actions.
constexpr const char* keys = R"(
  SELECT schema_name, table_name, constraint_name, lower(split_part(constraint_type, ' ', 1)),
         constraint_column_names[place], schema_name, referenced_table, referenced_column_names[place],
         'NO ACTION', 'NO ACTION'
  FROM system.main.duckdb_constraints(), generate_series(1, len(constraint_column_names)) places(place)
  WHERE database_name NOT IN ('system', 'temp') AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY'))";

// There are no triggers. Indexes go unlisted: the engine plans by scanning, and advice to add one would
// mislead.
constexpr const char* facts = R"(
  SELECT schema_name, table_name AS name, estimated_size, 1, 0, 1, 1
  FROM system.main.duckdb_tables() WHERE database_name NOT IN ('system', 'temp'))";

constexpr const char* checks = R"(
  SELECT schema_name, name, clause, column_name
  FROM (SELECT database_name, schema_name, table_name AS name, constraint_text AS clause, NULL AS column_name
        FROM system.main.duckdb_constraints() WHERE constraint_type = 'CHECK'
        UNION ALL
        SELECT database_name, schema_name, table_name, 'CHECK (VALUE IN ' || data_type[5:] || ')', column_name
        FROM system.main.duckdb_columns() WHERE data_type LIKE 'ENUM(%)')
  WHERE database_name NOT IN ('system', 'temp'))";

constexpr const char* origins = R"sql(
  SELECT schema_name, view_name AS name, 'query', NULL, NULL, regexp_extract(sql, '(?s)^(?:[^"]|"[^"]*")*? AS (.*);', 1)
  FROM system.main.duckdb_views() WHERE database_name NOT IN ('system', 'temp'))sql";

// DuckDB gives a table function no stability, and some act, so each counts as volatile. Arguments are not
// counted, since `x.f()` passes one that the call does not show.
constexpr const char* functions = R"(
  SELECT DISTINCT schema_name, function_name AS name, (schema_name IN ('main', 'pg_catalog'))::INT,
         CASE WHEN internal THEN 'builtin' ELSE 'user' END,
         (function_type IN ('table', 'table_macro') OR stability IS NOT DISTINCT FROM 'VOLATILE')::INT, 0, 65535, 0
  FROM system.main.duckdb_functions() WHERE function_type <> 'pragma')";

std::string condition(const sluice_lookup& lookup, const std::string& name = "name") {
  std::string sql;
  if (lookup.schema.size > 0)
    sql = " AND lower(schema_name) = lower(" + literal(sdk::view(lookup.schema)) + ')';
  if (lookup.name_count == 0) return sql;
  sql += " AND lower(" + name + ") IN (";
  for (const sluice_text one : sdk::names(lookup)) sql += "lower(" + literal(sdk::view(one)) + "),";
  sql.back() = ')';
  return sql;
}

}  // namespace

std::string catalog_query(const sluice_lookup& lookup) {
  switch (lookup.subject) {
    case SLUICE_LOOKUP_TABLES:
      return tables + condition(lookup);
    case SLUICE_LOOKUP_COLUMNS:
      return columns + condition(lookup) + " ORDER BY table_oid, column_index";
    case SLUICE_LOOKUP_KEYS:
    case SLUICE_LOOKUP_REFERRERS:
      return keys +
             condition(lookup, lookup.subject == SLUICE_LOOKUP_KEYS ? "table_name" : "referenced_table") +
             " ORDER BY table_oid, constraint_index, place";
    case SLUICE_LOOKUP_FACTS:
      return facts + condition(lookup);
    case SLUICE_LOOKUP_CHECKS:
      return checks + condition(lookup);
    case SLUICE_LOOKUP_ORIGINS:
      return origins + condition(lookup);
    case SLUICE_LOOKUP_FUNCTIONS:
      return functions + condition(lookup);
    default:
      return "SELECT 1 WHERE false";
  }
}

}  // namespace sluice::duck
