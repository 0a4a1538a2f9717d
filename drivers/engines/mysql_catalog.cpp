// Each query reads one table of information_schema with a constant condition: MariaDB opens every table that
// such a condition does not rule out, and learns nothing from a join.
#include "engines/mysql.hpp"

#include <sluice/driver.hpp>

namespace sluice::mysql {
namespace {

constexpr const char* tables = R"(
  SELECT table_schema, table_name,
         CASE WHEN table_type LIKE '%VIEW' THEN 'view' WHEN table_type = 'SEQUENCE' THEN 'sequence' ELSE 'table' END,
         IF(table_type LIKE '%VIEW', NULL, table_rows), IF(table_type LIKE '%VIEW', NULL, table_comment),
         CAST(table_schema AS BINARY) <=> CAST(DATABASE() AS BINARY)
  FROM information_schema.tables WHERE )";

constexpr const char* table_names = R"(
  SELECT table_schema, table_name, NULL, NULL, NULL, CAST(table_schema AS BINARY) <=> CAST(DATABASE() AS BINARY)
  FROM information_schema.tables WHERE )";

// For a column with no default MariaDB gives the word NULL.
constexpr const char* columns = R"(
  SELECT table_schema, table_name, column_name, CAST(column_type AS CHAR), is_nullable = 'YES',
         CASE WHEN extra LIKE '%auto_increment%' THEN 'auto_increment'
              WHEN generation_expression <> '' THEN CONCAT('generated as ', CAST(generation_expression AS CHAR))
              WHEN CAST(column_default AS BINARY) <> 'NULL' THEN CAST(column_default AS CHAR) END,
         column_comment
  FROM information_schema.columns WHERE )";

constexpr const char* keys = R"(
  SELECT table_schema, table_name, constraint_name,
         CASE WHEN referenced_table_name IS NOT NULL THEN 'foreign' WHEN constraint_name = 'PRIMARY' THEN 'primary'
              ELSE 'unique' END AS kind,
         column_name, referenced_table_schema, referenced_table_name, referenced_column_name
  FROM information_schema.key_column_usage WHERE )";

constexpr const char* excess_rights = R"(
  SELECT DISTINCT CASE WHEN privilege_type IN ('INSERT', 'UPDATE', 'DELETE') THEN 'can write to tables'
                       WHEN privilege_type IN ('CREATE', 'ALTER', 'DROP') THEN 'can change the schema'
                       WHEN privilege_type = 'FILE' THEN 'can reach the files of the server'
                       ELSE 'can administer the server' END
  FROM (SELECT grantee, privilege_type FROM information_schema.user_privileges
        UNION ALL SELECT grantee, privilege_type FROM information_schema.schema_privileges
        UNION ALL SELECT grantee, privilege_type FROM information_schema.table_privileges
        UNION ALL SELECT grantee, privilege_type FROM information_schema.column_privileges) rights
  WHERE CAST(REPLACE(grantee, '''', '') AS BINARY) = CAST(CURRENT_USER() AS BINARY)
    AND privilege_type IN ('INSERT', 'UPDATE', 'DELETE', 'CREATE', 'ALTER', 'DROP', 'FILE', 'SUPER', 'SHUTDOWN',
                           'RELOAD', 'CREATE USER')
  UNION ALL
  SELECT 'has a role, whose rights cannot be seen from here' FROM information_schema.enabled_roles
  WHERE role_name IS NOT NULL HAVING COUNT(*) > 0)";

std::string condition(const sluice_lookup& lookup) {
  std::string sql = lookup.schema.size > 0 ? "table_schema = " + literal(sdk::view(lookup.schema)) : "TRUE";
  if (lookup.name_count == 0) {
    return sql + " AND table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')";
  }
  sql += " AND table_name IN (";
  for (const sluice_text name : sdk::names(lookup)) sql += literal(sdk::view(name)) + ',';
  sql.back() = ')';
  return sql;
}

}  // namespace

std::string catalog_query(const sluice_lookup& lookup) {
  switch (lookup.subject) {
    case SLUICE_LOOKUP_TABLES:
      return tables + condition(lookup);
    case SLUICE_LOOKUP_TABLE_NAMES:
      return table_names + condition(lookup);
    case SLUICE_LOOKUP_COLUMNS:
      return columns + condition(lookup) + " ORDER BY ordinal_position";
    case SLUICE_LOOKUP_KEYS:
      return keys + condition(lookup) + " ORDER BY kind, constraint_name, ordinal_position";
    case SLUICE_LOOKUP_EXCESS_RIGHTS:
      return excess_rights;
    default:
      return "SELECT 1 FROM DUAL WHERE FALSE";
  }
}

}  // namespace sluice::mysql
