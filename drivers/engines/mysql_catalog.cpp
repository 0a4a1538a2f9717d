// Each query reads one table of information_schema with a constant condition: MariaDB opens every table that
// such a condition does not rule out, and learns nothing from a join.
#include "engines/mysql.hpp"

#include <sluice/driver.hpp>

namespace sluice::mysql {
namespace {

constexpr const char* tables = R"(
  SELECT table_schema, table_name,
         CASE WHEN table_type LIKE '%VIEW' THEN 'view' WHEN table_type = 'SEQUENCE' THEN 'sequence'
              WHEN table_type = 'SYSTEM VERSIONED' THEN 'versioned table' ELSE 'table' END,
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
         column_comment,
         CONCAT_WS(' ', IF(generation_expression <> '', 'generated', NULL),
                   IF(extra LIKE '%auto_increment%', 'assigned', NULL), IF(extra LIKE '%on update%', 'touched', NULL),
                   IF(extra LIKE '%INVISIBLE%', 'hidden', NULL))
  FROM information_schema.columns WHERE )";

// DISTINCT keeps a subquery apart, so that its condition counts. MariaDB hides the actions from a login that
// may only SELECT.
std::string keys(const std::string& of_columns, const std::string& of_actions) {
  return R"(
    SELECT table_schema, table_name, constraint_name, kind, column_name,
           referenced_table_schema, referenced_table_name, referenced_column_name, delete_rule, update_rule
    FROM (SELECT DISTINCT table_schema, table_name, constraint_name, ordinal_position, column_name,
                 CASE WHEN referenced_table_name IS NOT NULL THEN 'foreign'
                      WHEN constraint_name = 'PRIMARY' THEN 'primary' ELSE 'unique' END AS kind,
                 referenced_table_schema, referenced_table_name, referenced_column_name
          FROM information_schema.key_column_usage WHERE )" +
         of_columns + R"() k
    LEFT JOIN (SELECT DISTINCT constraint_schema AS owner_schema, table_name AS owner, constraint_name AS name,
                      delete_rule, update_rule
               FROM information_schema.referential_constraints WHERE )" +
         of_actions + R"() r
           ON (owner_schema, owner, name) = (table_schema, table_name, constraint_name) AND kind = 'foreign'
    ORDER BY table_schema, table_name, kind, constraint_name, ordinal_position)";
}

// Triggers are hidden from a login without one of these rights.
constexpr const char* facts = R"(
  SELECT table_schema, table_name, IF(table_type LIKE '%VIEW', NULL, table_rows),
         (SELECT transactions = 'YES' FROM information_schema.engines e WHERE e.engine = t.engine),
         table_type NOT LIKE '%VIEW',
         EXISTS (SELECT 1
                 FROM (SELECT grantee, privilege_type, '%' AS on_schema, NULL AS on_table
                       FROM information_schema.user_privileges
                       UNION SELECT grantee, privilege_type, table_schema, NULL FROM information_schema.schema_privileges
                       UNION SELECT grantee, privilege_type, table_schema, table_name
                       FROM information_schema.table_privileges) rights
                 WHERE CAST(REPLACE(grantee, _utf8mb4 X'27', '') AS BINARY) = CAST(CURRENT_USER() AS BINARY)
                   AND privilege_type IN ('TRIGGER' /*M!101100 , 'INSERT', 'UPDATE', 'DELETE' */)
                   AND CAST(t.table_schema AS BINARY) LIKE CAST(on_schema AS BINARY)
                   AND (on_table IS NULL OR CAST(on_table AS BINARY) = CAST(t.table_name AS BINARY))),
         1
  FROM information_schema.tables t WHERE )";

constexpr const char* indexes = R"(
  SELECT table_schema, table_name, index_name,
         CASE WHEN index_name = 'PRIMARY' THEN 'primary' WHEN non_unique = 0 THEN 'unique' ELSE 'plain' END,
         LOWER(index_type), 0, NULL, column_name, COALESCE(/*!80013 CAST(expression AS CHAR), */ NULL),
         collation = 'D', sub_part IS NOT NULL
  FROM information_schema.statistics WHERE /*!80000 is_visible = 'YES' AND */ /*M!100600 ignored = 'NO' AND */ )";

constexpr const char* triggers = R"(
  SELECT event_object_schema, event_object_table, trigger_name, event_manipulation, CAST(action_statement AS CHAR)
  FROM information_schema.triggers WHERE )";

// MariaDB shows a character beyond three bytes as a question mark (3F). MySQL escapes the text of a CHECK
// once too often, and garbles what is not ASCII.
std::string checks(const std::string& of_columns, const std::string& of_constraints) {
  return R"(
    SELECT table_schema, table_name,
           CONCAT('CHECK (VALUE IN ', SUBSTRING(CAST(column_type AS CHAR), LENGTH(data_type) + 1), ')'), column_name
    FROM information_schema.columns
    WHERE data_type IN ('enum', 'set') AND INSTR(CAST(column_type AS BINARY), X'3F') = 0 AND )" +
         of_columns + R"(
    /*M!100310 UNION ALL
    SELECT constraint_schema, table_name, CONCAT('CHECK (', check_clause, ')'), NULL
    FROM information_schema.check_constraints WHERE )" +
         of_constraints + R"( */
    /*!80016 UNION ALL
    SELECT constraint_schema, table_name,
           CONCAT('CHECK (', REPLACE(REPLACE(CAST(check_clause AS CHAR), _utf8mb4 X'5C27', _utf8mb4 X'27'),
                                     _utf8mb4 X'5C5C', _utf8mb4 X'5C'), ')'), NULL
    FROM information_schema.table_constraints NATURAL JOIN information_schema.check_constraints
    WHERE enforced = 'YES' AND LENGTH(check_clause) = CHAR_LENGTH(check_clause) AND )" +
         of_constraints + " */";
}

// A view's text is empty for a login without SHOW VIEW.
std::string origins(const std::string& condition) {
  return R"(
    SELECT table_schema, table_name, 'query', NULL, NULL, CAST(view_definition AS CHAR)
    FROM information_schema.views WHERE )" +
         condition + R"(
    UNION ALL
    SELECT table_schema, table_name, 'opaque', NULL, NULL, NULL FROM information_schema.tables
    WHERE UPPER(engine) IN ('MRG_MYISAM', 'FEDERATED', 'CONNECT', 'SPIDER', 'OQGRAPH', 'SPHINX') AND )" +
         condition;
}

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

std::string outside_the_system(const std::string& schema) {
  return schema + " NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')";
}

std::string condition(const sluice_lookup& lookup, const std::string& schema = "table_schema",
                      const std::string& table = "table_name") {
  std::string sql = lookup.schema.size > 0 ? schema + " = " + literal(sdk::view(lookup.schema)) : "TRUE";
  if (lookup.name_count == 0) return sql + " AND " + outside_the_system(schema);
  sql += " AND " + table + " IN (";
  for (const sluice_text name : sdk::names(lookup)) sql += literal(sdk::view(name)) + ',';
  // MariaDB makes one name of a list whose names differ only in letter case, and then looks for that file.
  if (lookup.name_count > 1) sql += "'',";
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
      return keys(condition(lookup), condition(lookup, "constraint_schema"));
    case SLUICE_LOOKUP_REFERRERS:
      return keys(outside_the_system("table_schema") + " AND " +
                      condition(lookup, "referenced_table_schema", "referenced_table_name"),
                  outside_the_system("constraint_schema") + " AND " +
                      condition(lookup, "unique_constraint_schema", "referenced_table_name"));
    case SLUICE_LOOKUP_FACTS:
      return facts + condition(lookup);
    case SLUICE_LOOKUP_INDEXES:
      return indexes + condition(lookup) + " ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index";
    case SLUICE_LOOKUP_TRIGGERS:
      return triggers + condition(lookup, "event_object_schema", "event_object_table");
    case SLUICE_LOOKUP_CHECKS:
      return checks(condition(lookup), condition(lookup, "constraint_schema"));
    case SLUICE_LOOKUP_ORIGINS:
      return origins(condition(lookup));
    case SLUICE_LOOKUP_EXCESS_RIGHTS:
      return excess_rights;
    default:
      return "SELECT 1 FROM DUAL WHERE FALSE";
  }
}

}  // namespace sluice::mysql
