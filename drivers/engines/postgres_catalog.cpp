// These read pg_catalog, because information_schema hides materialized views, and hides keys from a login
// that may only SELECT.
#include "engines/postgres.hpp"

#include <cctype>
#include <sluice/driver.hpp>

namespace sluice::postgres {
namespace {

// Each query continues a WITH clause that defines `chosen`.
constexpr const char* chosen_tables = R"(
  WITH RECURSIVE chosen AS (
    SELECT c.oid, n.nspname, c.relname, c.relkind, c.reltuples, c.relrowsecurity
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

// Domains are followed two deep: with a recursive subquery the estimated cost would set off JIT compilation.
constexpr const char* columns = R"(
  SELECT t.nspname, t.relname, a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod), (NOT a.attnotnull)::int,
         CASE WHEN a.attidentity <> '' THEN 'identity'
              WHEN a.attgenerated <> '' THEN 'generated as ' || pg_catalog.pg_get_expr(d.adbin, d.adrelid)
              ELSE pg_catalog.pg_get_expr(d.adbin, d.adrelid) END,
         pg_catalog.col_description(t.oid, a.attnum),
         CASE WHEN a.attgenerated <> '' THEN 'generated' WHEN a.attidentity = 'a' THEN 'assigned always'
              WHEN a.attidentity = 'd' OR pg_catalog.pg_get_expr(d.adbin, d.adrelid) LIKE 'nextval(%' THEN 'assigned'
         END,
         CASE WHEN 'e' IN (own.typtype, base.typtype) THEN 'enum'
              WHEN base.typtype = 'd' THEN pg_catalog.format_type(base.typbasetype, base.typtypmod)
              ELSE pg_catalog.format_type(base.oid, own.typtypmod) END
  FROM chosen t
  JOIN pg_catalog.pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
  LEFT JOIN pg_catalog.pg_attrdef d ON (d.adrelid, d.adnum) = (t.oid, a.attnum)
  LEFT JOIN pg_catalog.pg_type own ON own.oid = a.atttypid AND own.typtype IN ('d', 'e')
  LEFT JOIN pg_catalog.pg_type base ON base.oid = own.typbasetype
  ORDER BY t.oid, a.attnum)";

// A foreign key to a partitioned table has a hidden copy for each partition.
constexpr const char* own_keys = R"(,
  k AS (
    SELECT t.oid AS owner, i.indexrelid AS id, CASE WHEN i.indisprimary THEN 'primary' ELSE 'unique' END AS kind,
           (i.indkey::int2[])[0:i.indnkeyatts - 1] AS members, NULL::oid AS target, NULL::int2[] AS target_members,
           NULL::text AS on_delete, NULL::text AS on_update
    FROM chosen t JOIN pg_catalog.pg_index i ON i.indrelid = t.oid
    WHERE i.indisunique AND i.indisvalid AND i.indpred IS NULL
    UNION ALL
    SELECT t.oid, f.oid, 'foreign', f.conkey, f.confrelid, f.confkey, f.confdeltype::text, f.confupdtype::text
    FROM chosen t JOIN pg_catalog.pg_constraint f ON f.conrelid = t.oid
    WHERE f.contype = 'f'
      AND NOT EXISTS (SELECT FROM pg_catalog.pg_constraint p WHERE p.oid = f.conparentid AND p.conrelid = t.oid)))";

// A foreign key of a partitioned table has a copy in each partition.
constexpr const char* referring_keys = R"(,
  k(owner, id, kind, members, target, target_members, on_delete, on_update) AS (
    SELECT f.conrelid, f.oid, 'foreign'::text, f.conkey, t.oid, f.confkey, f.confdeltype::text, f.confupdtype::text
    FROM chosen t JOIN pg_catalog.pg_constraint f ON f.confrelid = t.oid
    WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_constraint p WHERE p.oid = f.conparentid AND p.confrelid = t.oid)))";

// It continues one of those two.
constexpr const char* keys = R"(,
  action(code, words) AS (
    VALUES ('a', 'NO ACTION'), ('r', 'RESTRICT'), ('c', 'CASCADE'), ('n', 'SET NULL'), ('d', 'SET DEFAULT'))
  SELECT n.nspname, owner.relname, k.id, k.kind,
         (SELECT attname FROM pg_catalog.pg_attribute WHERE (attrelid, attnum) = (k.owner, member.number)),
         target_schema.nspname, target.relname,
         (SELECT attname FROM pg_catalog.pg_attribute WHERE (attrelid, attnum) = (k.target, k.target_members[place])),
         (SELECT words FROM action WHERE code = k.on_delete), (SELECT words FROM action WHERE code = k.on_update)
  FROM k
  JOIN pg_catalog.pg_class owner ON owner.oid = k.owner
  JOIN pg_catalog.pg_namespace n ON n.oid = owner.relnamespace
  CROSS JOIN LATERAL pg_catalog.unnest(k.members) WITH ORDINALITY member(number, place)
  LEFT JOIN pg_catalog.pg_class target ON target.oid = k.target
  LEFT JOIN pg_catalog.pg_namespace target_schema ON target_schema.oid = target.relnamespace
  ORDER BY k.owner, k.id, place)";

// A table that was never analyzed goes by the count of live rows, which lags, and failing that by its size.
constexpr const char* facts = R"(
  SELECT t.nspname, t.relname,
         (SELECT sum(CASE WHEN c.reltuples > 0 THEN c.reltuples::bigint
                          WHEN pg_catalog.pg_stat_get_live_tuples(c.oid) > 0
                          THEN pg_catalog.pg_stat_get_live_tuples(c.oid)
                          ELSE nullif(pg_catalog.pg_relation_size(c.oid), 8192) / 64 END)
          FROM pg_catalog.pg_class c
          WHERE c.relkind IN ('r', 'm') AND c.oid = ANY (CASE WHEN t.relkind <> 'p' THEN ARRAY[t.oid]
                  ELSE ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree(t.oid)) END)),
         CASE WHEN t.relkind IN ('r', 'p', 'v') THEN 1 END, (t.relkind NOT IN ('v', 'f'))::int, 1, 1
  FROM chosen t)";

constexpr const char* indexes = R"(
  SELECT t.nspname, t.relname, c.relname,
         CASE WHEN i.indisprimary THEN 'primary' WHEN i.indisunique THEN 'unique' ELSE 'plain' END, m.amname,
         (i.indpred IS NOT NULL)::int, pg_catalog.pg_get_expr(i.indpred, t.oid, true), a.attname,
         CASE WHEN member.number = 0 THEN pg_catalog.pg_get_indexdef(c.oid, place::int, true) END,
         i.indoption[place - 1] & 1, 0
  FROM chosen t
  JOIN pg_catalog.pg_index i ON i.indrelid = t.oid AND i.indisvalid
  JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
  JOIN pg_catalog.pg_am m ON m.oid = c.relam
  CROSS JOIN LATERAL pg_catalog.unnest(i.indkey::int2[]) WITH ORDINALITY member(number, place)
  LEFT JOIN pg_catalog.pg_attribute a ON (a.attrelid, a.attnum) = (t.oid, member.number)
  WHERE place <= i.indnkeyatts
  ORDER BY t.oid, c.oid, place)";

// A write to a partitioned table also fires the triggers of its partitions.
constexpr const char* triggers = R"(
  SELECT t.nspname, t.relname, g.tgname, event
  FROM chosen t
  JOIN pg_catalog.pg_trigger g ON g.tgrelid = ANY (CASE WHEN t.relkind <> 'p' THEN ARRAY[t.oid]
         ELSE ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree(t.oid)) END)
  JOIN (VALUES (4, 'INSERT'), (8, 'DELETE'), (16, 'UPDATE'), (32, 'TRUNCATE')) e(flag, event) ON g.tgtype & flag <> 0
  WHERE NOT g.tgisinternal AND g.tgenabled <> 'D'
  UNION
  SELECT t.nspname, t.relname, r.rulename, event
  FROM chosen t
  JOIN pg_catalog.pg_rewrite r ON r.ev_class = t.oid AND r.ev_enabled <> 'D'
  JOIN (VALUES ('2', 'UPDATE'), ('3', 'INSERT'), ('4', 'DELETE')) e(code, event) ON code = r.ev_type::text)";

constexpr const char* checks = R"(,
  typed AS (
    SELECT t.nspname, t.relname, a.attname, a.atttypid AS type
    FROM chosen t JOIN pg_catalog.pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND a.atttypid >= 16384
    UNION ALL
    SELECT nspname, relname, attname, (SELECT typbasetype FROM pg_catalog.pg_type WHERE oid = type)
    FROM typed WHERE type >= 16384)
  SELECT nspname, relname, (
           SELECT 'CHECK (VALUE IN ('
                  || pg_catalog.string_agg(pg_catalog.quote_literal(enumlabel), ',' ORDER BY enumsortorder) || '))'
           FROM pg_catalog.pg_enum WHERE enumtypid = type), attname
  FROM typed
  UNION ALL
  SELECT nspname, relname, pg_catalog.pg_get_constraintdef(k.oid), attname
  FROM typed JOIN pg_catalog.pg_constraint k ON k.contypid = type AND type <> 0 AND k.contype = 'c'
  UNION ALL
  SELECT t.nspname, t.relname, pg_catalog.pg_get_constraintdef(k.oid), NULL
  FROM chosen t JOIN pg_catalog.pg_constraint k ON k.conrelid = t.oid AND k.contype = 'c')";

// Where a view reads a whole row beside single columns, pg_depend lists only the columns.
constexpr const char* origins = R"(
  SELECT t.nspname, t.relname, o.relation, n.nspname, c.relname, o.detail
  FROM chosen t
  CROSS JOIN LATERAL (
    SELECT 'query', NULL::oid, pg_catalog.pg_get_viewdef(t.oid) WHERE t.relkind IN ('v', 'm')
    UNION ALL
    SELECT 'opaque', NULL, NULL WHERE t.relkind = 'f'
    UNION ALL
    SELECT 'filtered', NULL, NULL WHERE t.relrowsecurity
    UNION ALL
    SELECT 'reads', d.refobjid,
           (SELECT attname::text FROM pg_catalog.pg_attribute
            WHERE (attrelid, attnum) = (d.refobjid, d.refobjsubid) AND r.ev_action::text NOT LIKE '%:varattno 0 %')
    FROM pg_catalog.pg_rewrite r
    JOIN pg_catalog.pg_depend d ON (d.classid, d.objid) = ('pg_catalog.pg_rewrite'::regclass, r.oid)
    WHERE t.relkind IN ('v', 'm') AND r.ev_class = t.oid AND r.ev_type = '1'
      AND d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid <> t.oid
    UNION ALL
    SELECT 'parent', inhparent, NULL FROM pg_catalog.pg_inherits WHERE inhrelid = t.oid
    UNION ALL
    SELECT 'child', inhrelid, NULL FROM pg_catalog.pg_inherits WHERE inhparent = t.oid) o(relation, other, detail)
  LEFT JOIN pg_catalog.pg_class c ON c.oid = o.other
  LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace)";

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
      return chosen + own_keys + keys;
    case SLUICE_LOOKUP_REFERRERS:
      return chosen + referring_keys + keys;
    case SLUICE_LOOKUP_FACTS:
      return chosen + facts;
    case SLUICE_LOOKUP_INDEXES:
      return chosen + indexes;
    case SLUICE_LOOKUP_TRIGGERS:
      return chosen + triggers;
    case SLUICE_LOOKUP_CHECKS:
      return chosen + checks;
    case SLUICE_LOOKUP_ORIGINS:
      return chosen + origins;
    case SLUICE_LOOKUP_FUNCTIONS:
      return "WITH chosen(names) AS NOT MATERIALIZED (SELECT " + names + ')' + functions;
    case SLUICE_LOOKUP_EXCESS_RIGHTS:
      return chosen + excess_rights;
    default:
      return chosen + "SELECT WHERE false";
  }
}

}  // namespace sluice::postgres
