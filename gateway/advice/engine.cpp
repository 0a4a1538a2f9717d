#include "advice/engine.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace sluice::advice {
namespace {

constexpr std::string_view index_on_expression = "index the expression: CREATE INDEX {2} ON {0} (({1}))";

constexpr Engine mysql_engine{
    .dialect = "mysql",
    .name = "MySQL",
    .typing = Typing::coercing,
    .loose_enums = true,
    .matches_generated_columns = true,
    .longest_indexed_text = 255,
    .unlisted_tables = "information_schema.*",
    .expression_index = index_on_expression,
    .text_search = "search for words with MATCH ({1}) AGAINST (...) and a FULLTEXT index on {0} ({1})"};

constexpr Engine mariadb_engine = [] {
  Engine engine = mysql_engine;
  engine.dialect = "mariadb";
  engine.name = "MariaDB";
  engine.matches_generated_columns = false;
  engine.date_ranges_since = 110100;
  engine.expression_index = Engine{}.expression_index;
  return engine;
}();

constexpr std::array engines{
    Engine{
        .dialect = "postgres",
        .name = "PostgreSQL",
        .typing = Typing::strict,
        .refuses_bad_strings = true,
        .short_inserts = true,
        .plans_not_in = false,
        .prefix_index = " text_pattern_ops",
        .expression_index = index_on_expression,
        .text_search = "add a trigram index (pg_trgm): CREATE INDEX {2} ON {0} USING gin ({1} gin_trgm_ops)",
        .sampling = "{0} TABLESAMPLE SYSTEM (1)"},
    mysql_engine,
    mariadb_engine,
    Engine{.dialect = "sqlite",
           .name = "SQLite",
           .typing = Typing::affinity,
           .inserts_skip_generated = true,
           .indexes_bare_table = true,
           .unlisted_tables = "*.sqlite_*",
           .prefix_index = " COLLATE NOCASE",
           .expression_index = index_on_expression,
           .text_search = "search {1} through an FTS5 table with the trigram tokenizer"},
    Engine{.dialect = "duckdb",
           .name = "DuckDB",
           .refuses_bad_strings = true,
           .inserts_skip_generated = true,
           .columnar = true,
           .unlisted_tables = "information_schema.* pg_catalog.* .duckdb_* .pg_* .pragma_* .sqlite_*",
           .sampling = "{0} USING SAMPLE 100"},
};

}  // namespace

const Engine& engine_of(const sql::Syntax& syntax) {
  static constexpr Engine unfamiliar{};
  const auto* found = std::ranges::find(engines, syntax.dialect->name, &Engine::dialect);
  return found == engines.end() ? unfamiliar : *found;
}

bool may_be_unlisted(const sql::Syntax& syntax, const sql::TableRef& table) {
  const std::string name = std::string(table.schema).append(".").append(table.name);
  for (std::string_view patterns = engine_of(syntax).unlisted_tables; !patterns.empty();) {
    const std::string_view pattern = patterns.substr(0, patterns.find(' '));
    if (matches(pattern, name)) return true;
    patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
  }
  return false;
}

}  // namespace sluice::advice
