#include <algorithm>
#include <sluice/driver.hpp>

#include "engines/sqlite.hpp"
#include "engines/sqlite_definition.hpp"

namespace sluice::sqlite {
namespace {

// Each query continues a WITH clause that defines `shadows` and `chosen`.

// A shadow table holds the insides of a virtual one, and is named after it.
constexpr const char* chosen_tables = R"(
  WITH shadows(name, owner) AS (
    SELECT v.name || '_' || part.column2, v.name
    FROM sqlite_schema v CROSS JOIN
         (VALUES ('fts', 'content'), ('fts', 'docsize'), ('fts5', 'config'), ('fts5', 'data'), ('fts5', 'idx'),
                 ('fts[34]', 'segdir'), ('fts[34]', 'segments'), ('fts[34]', 'stat'),
                 ('rtree', 'node'), ('rtree', 'parent'), ('rtree', 'rowid')) part
    WHERE v.type = 'table' AND v.rootpage = 0 AND lower(v.sql) GLOB '*using*' || part.column1 || '*'
      AND NOT (part.column2 = 'content' AND replace(v.sql, ' ', '') LIKE '%content=%')),
  chosen AS (
    SELECT name, type, sql, rootpage > 0 AS is_stored FROM sqlite_schema WHERE type IN ('table', 'view') AND )";

constexpr const char* users_tables =
    R"(name NOT LIKE 'sqlite\_%' ESCAPE '\' AND name NOT IN (SELECT name FROM shadows))";

constexpr const char* tables = "SELECT 'main', name, type, NULL, NULL, 1 FROM chosen";

constexpr const char* tables_with_estimates = R"(
  SELECT 'main', name, type, estimate, NULL, 1
  FROM chosen
  LEFT JOIN (SELECT tbl, max(CAST(stat AS INTEGER)) AS estimate FROM sqlite_stat1 GROUP BY tbl) ON tbl = name)";

// A primary key with no index of its own is the rowid, which is never NULL.
constexpr const char* column_facts = R"(
  SELECT 'main', owner, name, type, NOT ("notnull" OR is_rowid),
         CASE WHEN hidden < 2 THEN dflt_value
              ELSE 'generated' || coalesce((SELECT ' as ' || formula FROM formulas
                                            WHERE of_table = owner AND of_column = name), '') END, NULL,
         'loose ' || CASE WHEN hidden > 1 THEN 'generated' WHEN hidden THEN 'hidden internal'
                          WHEN is_rowid THEN 'assigned' ELSE '' END
  FROM (SELECT t.name AS owner, c.*,
               c.pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name) WHERE origin = 'pk') AS is_rowid
        FROM chosen t, pragma_table_xinfo(t.name) c)
  ORDER BY owner, cid)";

// A foreign key may spell its target in another letter case. One that names no columns points to the primary
// key.
constexpr const char* foreign_keys = R"(
  SELECT t.name AS owner, f.id AS name, 'foreign' AS kind, f."from" AS member, f."table" AS target,
         coalesce((SELECT name FROM pragma_table_xinfo(f."table")
                   WHERE CASE WHEN f."to" IS NULL THEN pk = f.seq + 1 ELSE name = f."to" COLLATE NOCASE END),
                  f."to") AS target_member,
         f.on_delete, f.on_update, f.seq AS place
  FROM )";

constexpr const char* own_keys = R"(
  chosen t, pragma_foreign_key_list(t.name) f WHERE t.is_stored
  UNION ALL
  SELECT t.name, '', 'primary', c.name, NULL, NULL, NULL, NULL, c.pk
  FROM chosen t, pragma_table_info(t.name) c WHERE t.is_stored AND c.pk
  UNION ALL
  SELECT t.name, i.name, 'unique', c.name, NULL, NULL, NULL, NULL, c.seqno
  FROM chosen t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
  WHERE t.is_stored AND i."unique" AND NOT i.partial AND i.origin <> 'pk')";

constexpr const char* referring_keys = R"(
  sqlite_schema t, pragma_foreign_key_list(t.name) f
  WHERE t.type = 'table' AND t.sql LIKE '%references%' AND f."table" COLLATE NOCASE IN (SELECT name FROM chosen))";

std::string keys(const char* which) {
  return std::string(
             "SELECT 'main', owner, name, kind, member, 'main', target, target_member, on_delete, on_update "
             "FROM (") +
         foreign_keys + which + ") ORDER BY owner, kind, name, place";
}

constexpr const char* index_parts = R"(
  SELECT t.name, i.name, CASE WHEN i.origin = 'pk' THEN 'primary' WHEN i."unique" THEN 'unique' ELSE 'plain' END,
         i.partial, c.name, c."desc", c.seqno,
         CASE WHEN i.partial OR c.name IS NULL
              THEN (SELECT sql FROM sqlite_schema WHERE type = 'index' AND name = i.name) END
  FROM chosen t, pragma_index_list(t.name) i, pragma_index_xinfo(i.name) c WHERE t.is_stored AND c."key"
  UNION ALL
  SELECT t.name, 'rowid', 'primary', 0, c.name, 0, 0, NULL FROM chosen t, pragma_table_info(t.name) c
  WHERE t.is_stored AND c.pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name) WHERE origin = 'pk')
  ORDER BY 1, 2, 7)";

constexpr const char* trigger_texts = R"(
  SELECT t.name, g.name, g.sql FROM sqlite_schema g, chosen t
  WHERE g.type = 'trigger' AND g.tbl_name = t.name COLLATE NOCASE)";

constexpr const char* checks = "SELECT 'main', name, sql FROM chosen WHERE is_stored AND sql LIKE '%check%'";

std::string enclosed(char quote, std::string_view text) {
  std::string sql(1, quote);
  for (const char c : text) sql.append(c == quote ? 2 : 1, c);
  return sql + quote;
}

std::string literal(std::string_view text) {
  return text.empty() ? "NULL" : enclosed('\'', text);
}

/// A query of rows that are worked out here. Each starts with the schema.
class Answer {
 public:
  void add(std::initializer_list<std::string_view> texts) {
    std::string cells;
    for (const std::string_view text : texts) cells += ',' + literal(text);
    add_sql(cells);
  }

  void add_sql(const std::string& cells) { rows_ += (rows_.empty() ? "('main'" : ",('main'") + cells + ')'; }

  std::string query() const { return rows_.empty() ? "SELECT 1 WHERE 0" : "VALUES " + rows_; }

 private:
  std::string rows_;
};

bool has_statistics(const Ask& ask) {
  return !ask("SELECT 1 FROM pragma_table_info('sqlite_stat1')").empty();
}

/// A view of something that is gone, or a virtual table whose module is, would fail the query of all the
/// others.
bool is_broken(const std::string& table, const Ask& ask) {
  try {
    ask("SELECT 1 FROM pragma_table_xinfo(" + literal(table) + ") LIMIT 1");
    return false;
  } catch (const sdk::Failure& failure) {
    if (failure.kind == SLUICE_ERROR_BROKEN || failure.message.starts_with("interrupted")) throw;
    return true;
  }
}

/// `open` is the WITH clause without its last parenthesis.
std::string columns(const std::string& open, const Ask& ask) {
  std::string broken = "''", formulas = "(NULL, NULL, NULL)";
  for (const auto& row : ask(open + R"()
         SELECT name, CASE WHEN is_stored THEN sql END FROM chosen t
         WHERE CASE WHEN is_stored THEN EXISTS (SELECT 1 FROM pragma_table_xinfo(t.name) WHERE hidden) ELSE 1 END)")) {
    if (row[1].empty() && is_broken(row[0], ask)) broken += ',' + literal(row[0]);
    for (const auto& [column, formula] : formulas_of(row[1]))
      formulas += ",(" + literal(row[0]) + ',' + literal(column) + ',' + literal(formula) + ')';
  }
  return open + " AND name NOT IN (" + broken + ")), formulas(of_table, of_column, formula) AS (VALUES " +
         formulas + ')' + column_facts;
}

/// A small table is counted. A larger one goes by ANALYZE, or else by the span of its rowids and how densely
/// the first of them lie.
std::string estimate(const std::string& table, bool has_rowid, bool is_analyzed) {
  const std::string from = " FROM main." + enclosed('"', table), most = "10000";
  std::string larger;
  if (is_analyzed) {
    larger += "(SELECT max(CAST(stat AS INTEGER)) FROM sqlite_stat1 WHERE tbl = " + literal(table) +
              " AND CAST(stat AS INTEGER) >= " + most + "), ";
  }
  if (has_rowid) {
    const std::string first = "(SELECT min(_rowid_)" + from + ')';
    larger += "CAST(((SELECT max(_rowid_)" + from + ") - " + first + " + 1.0) * " + most +
              " / ((SELECT _rowid_" + from + " ORDER BY 1 LIMIT 1 OFFSET " + most + " - 1) - " + first +
              " + 1) AS INTEGER), ";
  }
  return "(SELECT CASE WHEN count(*) < " + most + " THEN count(*) ELSE max(" + most + ", coalesce(" + larger +
         "0, 0)) END FROM (SELECT 1" + from + " LIMIT " + most + "))";
}

// Only a table without rowids is an index too.
std::string facts(const std::string& chosen, const Ask& ask) {
  const bool is_analyzed = has_statistics(ask);
  Answer answer;
  for (const auto& row :
       ask(chosen +
           "SELECT name, is_stored, NOT EXISTS (SELECT 1 FROM pragma_index_info(t.name)) FROM chosen t")) {
    answer.add_sql(',' + literal(row[0]) + ',' +
                   (row[1] == "1" ? estimate(row[0], row[2] == "1", is_analyzed) : "NULL") + ",1," + row[1] +
                   ",1,1");
  }
  return answer.query();
}

std::string indexes(const std::string& chosen, const Ask& ask) {
  enum { table, name, kind, partial, column, descending, place, create };
  Answer answer;
  for (const auto& row : ask(chosen + index_parts)) {
    const IndexText text = text_of_index(row[create]);
    const std::size_t part = std::stoul(row[place]);
    answer.add({row[table], row[name], row[kind], "btree", row[partial], text.condition, row[column],
                row[column].empty() && part < text.parts.size() ? text.parts[part] : "", row[descending],
                "0"});
  }
  return answer.query();
}

std::string triggers(const std::string& chosen, const Ask& ask) {
  Answer answer;
  for (const auto& row : ask(chosen + trigger_texts)) answer.add({row[0], row[1], event_of_trigger(row[2])});
  for (const auto& row : ask(chosen + "SELECT name, sql FROM chosen WHERE is_stored")) {
    if (!resolves_conflicts(row[1])) continue;
    for (const char* event : {"INSERT", "UPDATE"}) answer.add({row[0], "ON CONFLICT", event});
  }
  return answer.query();
}

std::string origins(const std::string& chosen, const Ask& ask) {
  constexpr std::array familiar = {"fts3",      "fts4",    "fts4aux", "fts5",
                                   "fts5vocab", "geopoly", "rtree",   "rtree_i32"};
  Answer answer;
  for (const auto& row : ask(chosen + R"(
         SELECT name, type, sql FROM chosen WHERE NOT is_stored
         UNION ALL SELECT name, 'shadow', owner FROM chosen JOIN shadows USING (name))")) {
    if (row[1] == "view") {
      answer.add({row[0], "query", "", "", query_of_view(row[2])});
    } else if (row[1] == "shadow") {
      answer.add({row[0], "reads", "main", row[2], ""});
    } else if (const VirtualTable table = virtual_table(row[2]);
               std::ranges::count(familiar, table.module) == 0) {
      answer.add({row[0], "opaque", "", "", ""});
    } else if (!table.content.empty()) {
      answer.add({row[0], "reads", "main", table.content, ""});
    }
  }
  return answer.query();
}

}  // namespace

std::string catalog_query(const sluice_lookup& lookup, const Ask& ask) {
  std::string names;
  for (const sluice_text name : sdk::names(lookup))
    names += (names.empty() ? "" : ",") + literal(sdk::view(name));
  const std::string open =
      chosen_tables + (names.empty() ? users_tables : "name COLLATE NOCASE IN (" + names + ')');
  const std::string chosen = open + ") ";
  switch (lookup.subject) {
    case SLUICE_LOOKUP_TABLES:
      return chosen + (has_statistics(ask) ? tables_with_estimates : tables);
    case SLUICE_LOOKUP_COLUMNS:
      return columns(open, ask);
    case SLUICE_LOOKUP_KEYS:
      return chosen + keys(own_keys);
    case SLUICE_LOOKUP_REFERRERS:
      return chosen + keys(referring_keys);
    case SLUICE_LOOKUP_FACTS:
      return facts(chosen, ask);
    case SLUICE_LOOKUP_INDEXES:
      return indexes(chosen, ask);
    case SLUICE_LOOKUP_TRIGGERS:
      return triggers(chosen, ask);
    case SLUICE_LOOKUP_CHECKS:
      return chosen + checks;
    case SLUICE_LOOKUP_ORIGINS:
      return origins(chosen, ask);
    default:
      return Answer().query();
  }
}

}  // namespace sluice::sqlite
