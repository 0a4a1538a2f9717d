#include "engines/sqlite.hpp"

#include <sluice/driver.hpp>

namespace sluice::sqlite {
namespace {

// Each query continues a WITH clause that defines `chosen`.

// A shadow table holds the insides of a virtual one, and is named after it.
constexpr const char* users_tables = R"(
  name NOT LIKE 'sqlite\_%' ESCAPE '\' AND name NOT IN (
    SELECT v.name || '_' || part.column2
    FROM sqlite_schema v,
         (VALUES ('fts', 'content'), ('fts', 'docsize'), ('fts5', 'config'), ('fts5', 'data'), ('fts5', 'idx'),
                 ('fts[34]', 'segdir'), ('fts[34]', 'segments'), ('fts[34]', 'stat'),
                 ('rtree', 'node'), ('rtree', 'parent'), ('rtree', 'rowid')) part
    WHERE v.type = 'table' AND v.rootpage = 0 AND lower(v.sql) GLOB '*using*' || part.column1 || '*'
      AND NOT (part.column2 = 'content' AND replace(v.sql, ' ', '') LIKE '%content=%')))";

constexpr const char* tables = "SELECT 'main', name, type, NULL, NULL, 1 FROM chosen";

constexpr const char* tables_with_estimates = R"(
  SELECT 'main', name, type, estimate, NULL, 1
  FROM chosen
  LEFT JOIN (SELECT tbl, max(CAST(stat AS INTEGER)) AS estimate FROM sqlite_stat1 GROUP BY tbl) ON tbl = name)";

// A primary key with no index of its own is the rowid, which is never NULL.
constexpr const char* columns = R"(
  SELECT 'main', t.name, c.name, c.type,
         NOT (c."notnull" OR (c.pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name) WHERE origin = 'pk'))),
         CASE WHEN c.hidden > 1 THEN 'generated' ELSE c.dflt_value END, NULL
  FROM chosen t, pragma_table_xinfo(t.name) c
  WHERE c.hidden <> 1
  ORDER BY t.name, c.cid)";

// A foreign key that names no columns points to the primary key.
constexpr const char* keys = R"(
  SELECT 'main', owner, name, kind, member, 'main', target, target_member FROM (
    SELECT t.name AS owner, '' AS name, 'primary' AS kind, c.name AS member, NULL AS target,
           NULL AS target_member, c.pk AS place
    FROM chosen t, pragma_table_info(t.name) c WHERE c.pk
    UNION ALL
    SELECT t.name, i.name, 'unique', c.name, NULL, NULL, c.seqno
    FROM chosen t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
    WHERE i."unique" AND NOT i.partial AND i.origin <> 'pk'
    UNION ALL
    SELECT t.name, f.id, 'foreign', f."from", f."table",
           coalesce(f."to", (SELECT name FROM pragma_table_info(f."table") WHERE pk = f.seq + 1)), f.seq
    FROM chosen t, pragma_foreign_key_list(t.name) f)
  ORDER BY owner, kind, name, place)";

}  // namespace

std::string catalog_query(const sluice_lookup& lookup, bool has_statistics) {
  std::string sql =
      "WITH chosen AS (SELECT name, type FROM sqlite_schema WHERE type IN ('table', 'view') AND ";
  if (lookup.name_count == 0) {
    sql += users_tables;
  } else {
    sql += "name COLLATE NOCASE IN (";
    for (const sluice_text name : sdk::names(lookup)) {
      sql += '\'';
      for (const char c : sdk::view(name)) sql.append(c == '\'' ? 2 : 1, c);
      sql += "',";
    }
    sql.back() = ')';
  }
  sql += ") ";
  switch (lookup.subject) {
    case SLUICE_LOOKUP_TABLES:
      return sql + (has_statistics ? tables_with_estimates : tables);
    case SLUICE_LOOKUP_COLUMNS:
      return sql + columns;
    case SLUICE_LOOKUP_KEYS:
      return sql + keys;
    default:
      return sql + "SELECT 1 FROM chosen WHERE 0";
  }
}

}  // namespace sluice::sqlite
