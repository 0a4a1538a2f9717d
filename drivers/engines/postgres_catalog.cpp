// These read pg_catalog, because information_schema hides materialized views, and hides keys from a login
// that may only SELECT.
#include "engines/postgres.hpp"

#include <cctype>
#include <sluice/driver.hpp>

namespace sluice::postgres {
namespace {

// Each query continues a WITH clause that defines `chosen`.
constexpr const char* chosen_tables = R"(
  WITH chosen AS (
    SELECT c.oid, n.nspname, c.relname, c.relkind, c.reltuples
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE )";

constexpr const char* users_tables = R"(
  c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
  AND pg_catalog.has_schema_privilege(n.oid, 'USAGE') AND pg_catalog.has_any_column_privilege(c.oid, 'SELECT'))";

constexpr const char* tables = R"(
  SELECT t.nspname, t.relname,
         CASE t.relkind WHEN 'r' THEN 'table' WHEN 'p' THEN 'partitioned table' WHEN 'v' THEN 'view'
                        WHEN 'm' THEN 'materialized view' WHEN 'f' THEN 'foreign table' WHEN 'S' THEN 'sequence'
                        ELSE 'other' END,
         CASE WHEN t.relkind = 'p' THEN (
                SELECT sum(leaf.reltuples::bigint)
                FROM pg_catalog.pg_inherits i JOIN pg_catalog.pg_class leaf ON leaf.oid = i.inhrelid
                WHERE i.inhparent = t.oid HAVING min(leaf.reltuples) >= 0)
              WHEN t.relkind <> 'v' AND t.reltuples >= 0 THEN t.reltuples::bigint END,
         d.description, pg_catalog.pg_table_is_visible(t.oid)::int
  FROM chosen t
  LEFT JOIN pg_catalog.pg_description d
         ON (d.objoid, d.classoid, d.objsubid) = (t.oid, 'pg_catalog.pg_class'::regclass, 0))";

constexpr const char* columns = R"(
  SELECT t.nspname, t.relname, a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod), (NOT a.attnotnull)::int,
         CASE WHEN a.attidentity <> '' THEN 'identity'
              WHEN a.attgenerated <> '' THEN 'generated as ' || pg_catalog.pg_get_expr(d.adbin, d.adrelid)
              ELSE pg_catalog.pg_get_expr(d.adbin, d.adrelid) END,
         pg_catalog.col_description(t.oid, a.attnum)
  FROM chosen t
  JOIN pg_catalog.pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
  LEFT JOIN pg_catalog.pg_attrdef d ON (d.adrelid, d.adnum) = (t.oid, a.attnum)
  ORDER BY t.oid, a.attnum)";

// A foreign key to a partitioned table has a hidden copy for each partition.
constexpr const char* keys = R"(
  SELECT t.nspname, t.relname, k.id, k.kind, a.attname, target_schema.nspname, target.relname, b.attname
  FROM chosen t
  CROSS JOIN LATERAL (
    SELECT i.indexrelid AS id, CASE WHEN i.indisprimary THEN 'primary' ELSE 'unique' END AS kind,
           (i.indkey::int2[])[0:i.indnkeyatts - 1] AS members, NULL::oid AS target, NULL::int2[] AS target_members
    FROM pg_catalog.pg_index i WHERE i.indrelid = t.oid AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
    UNION ALL
    SELECT f.oid, 'foreign', f.conkey, f.confrelid, f.confkey
    FROM pg_catalog.pg_constraint f
    WHERE f.conrelid = t.oid AND f.contype = 'f'
      AND NOT EXISTS (SELECT FROM pg_catalog.pg_constraint p WHERE p.oid = f.conparentid AND p.conrelid = t.oid)) k
  CROSS JOIN LATERAL pg_catalog.generate_subscripts(k.members, 1) place
  LEFT JOIN pg_catalog.pg_attribute a ON (a.attrelid, a.attnum) = (t.oid, k.members[place])
  LEFT JOIN pg_catalog.pg_attribute b ON (b.attrelid, b.attnum) = (k.target, k.target_members[place])
  LEFT JOIN pg_catalog.pg_class target ON target.oid = k.target
  LEFT JOIN pg_catalog.pg_namespace target_schema ON target_schema.oid = target.relnamespace
  ORDER BY t.oid, k.id, place)";

// What initdb makes has an OID under 16384, which a function put into pg_catalog later does not.
constexpr const char* functions = R"(
  SELECT n.nspname, f.name, f.visible::int,
         CASE WHEN p.oid < 16384 THEN 'builtin'
              WHEN EXISTS (SELECT FROM pg_catalog.pg_depend d
                           WHERE (d.classid, d.objid, d.deptype) = ('pg_catalog.pg_proc'::regclass, p.oid, 'e'))
              THEN 'extension' ELSE 'user' END,
         (p.provolatile = 'v')::int, p.pronargs - p.pronargdefaults,
         CASE WHEN p.provariadic = 0 THEN p.pronargs END,
         (SELECT (t.typtype IN ('c', 'd', 'p') AND t.typname NOT IN ('internal', 'cstring'))::int
          FROM pg_catalog.pg_type t
          WHERE t.oid = CASE WHEN p.pronargs = 1 AND p.provariadic <> 0 THEN p.provariadic ELSE p.proargtypes[0] END)
  FROM (SELECT pronamespace, proname, pg_catalog.pg_function_is_visible(oid), oid
        FROM pg_catalog.pg_proc, chosen WHERE proname = ANY (names) AND prokind <> 'p'
        UNION ALL
        SELECT oprnamespace, oprname, pg_catalog.pg_operator_is_visible(oid), oprcode
        FROM pg_catalog.pg_operator, chosen WHERE oprname = ANY (names)) f(schema, name, visible, code)
  JOIN pg_catalog.pg_proc p ON p.oid = f.code
  JOIN pg_catalog.pg_namespace n ON n.oid = f.schema)";

constexpr const char* excess_rights = R"(
  SELECT phrase
  FROM pg_catalog.pg_roles r, LATERAL (VALUES
    ('is a superuser', r.rolsuper),
    ('can create roles', r.rolcreaterole AND NOT r.rolsuper),
    ('can create databases', r.rolcreatedb AND NOT r.rolsuper),
    ('can start replication', r.rolreplication AND NOT r.rolsuper),
    ('bypasses row security', r.rolbypassrls AND NOT r.rolsuper),
    ('can reach the server''s files or programs', NOT r.rolsuper AND EXISTS (
      SELECT FROM pg_catalog.pg_roles g
      WHERE g.rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program')
        AND pg_catalog.pg_has_role(g.oid, 'USAGE'))),
    ('can write to tables', NOT r.rolsuper AND EXISTS (
      SELECT FROM chosen t
      WHERE pg_catalog.has_table_privilege(t.oid, 'DELETE, TRUNCATE')
         OR pg_catalog.has_any_column_privilege(t.oid, 'INSERT, UPDATE')))) rights(phrase, held)
  WHERE r.rolname = current_user AND held)";

/// A constant that means the same whatever standard_conforming_strings is, and holds no punctuation that a
/// client library could take for its own.
std::string name_literal(sluice_text name) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string constant = "E'";
  for (const unsigned char byte : sdk::view(name)) {
    if (std::isalnum(byte) || byte == '_' || byte >= 0x80) {
      constant += static_cast<char>(byte);
    } else {
      constant += {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
    }
  }
  return constant + '\'';
}

}  // namespace

std::string catalog_query(const sluice_lookup& lookup) {
  std::string names;
  for (const sluice_text name : sdk::names(lookup)) names += (names.empty() ? "" : ",") + name_literal(name);
  names = "ARRAY[" + names + "]::name[]";

  std::string chosen = chosen_tables;
  if (lookup.schema.size > 0) chosen += "n.nspname = " + name_literal(lookup.schema) + " AND ";
  chosen += (lookup.name_count > 0 ? "c.relname = ANY (" + names + ')' : users_tables) + ')';
  switch (lookup.subject) {
    case SLUICE_LOOKUP_TABLES:
      return chosen + tables;
    case SLUICE_LOOKUP_COLUMNS:
      return chosen + columns;
    case SLUICE_LOOKUP_KEYS:
      return chosen + keys;
    case SLUICE_LOOKUP_FUNCTIONS:
      return "WITH chosen(names) AS NOT MATERIALIZED (SELECT " + names + ')' + functions;
    case SLUICE_LOOKUP_EXCESS_RIGHTS:
      return chosen + excess_rights;
    default:
      return chosen + "SELECT WHERE false";
  }
}

}  // namespace sluice::postgres
