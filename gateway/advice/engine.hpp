#pragma once

#include <cstdint>
#include <string_view>

#include "sql/statement.hpp"

namespace sluice::advice {

/// What an engine does when a value meets a column of another type.
enum class Typing : std::uint8_t {
  unknown,
  strict,    ///< It reads a string as the column's type, and refuses other mixtures.
  coercing,  ///< It compares text with a number by converting the text, whatever that holds.
  affinity,  ///< It converts the value if it can, and else takes it as it is.
};

/// What advice knows of an engine. In the texts, `{0}` is a table, `{1}` a column or an expression, and `{2}`
/// an index's name.
struct Engine {
  std::string_view dialect;
  std::string_view name = "The engine";
  Typing typing = Typing::unknown;

  /// It refuses a string that is no value of the column's type, also in a comparison.
  bool refuses_bad_strings = false;
  /// An INSERT that names no columns may give values for the first few.
  bool short_inserts = false;
  /// An INSERT that names no columns passes over the generated ones.
  bool inserts_skip_generated = false;
  /// An ENUM takes its values in any letter case, and its first is its default.
  bool loose_enums = false;
  /// It plans NOT IN as well as NOT EXISTS.
  bool plans_not_in = true;
  /// It scans columns rather than look rows up, so advice about indexes is beside the point.
  bool columnar = false;
  /// An index is created on a bare table name.
  bool indexes_bare_table = false;
  /// For an expression, it uses the index on a generated column that holds the same.
  bool matches_generated_columns = false;
  /// From this version it uses a plain index for `YEAR(x) = ...` and `DATE(x) = ...`.
  std::uint32_t date_ranges_since = UINT32_MAX;
  /// Longer text, and text of no stated length, is indexed only by its start.
  std::uint32_t longest_indexed_text = UINT32_MAX;

  /// Its own tables that the catalog does not list by every name they have: patterns for `schema.table`.
  std::string_view unlisted_tables = {};

  /// What follows a column in an index that serves `LIKE 'abc%'`.
  std::string_view prefix_index = {};
  std::string_view expression_index = "store {1} in a generated column of {0}, index that and filter on it";
  std::string_view text_search = "search {1} through a full-text index";
  std::string_view sampling = {};
};

const Engine& engine_of(const sql::Syntax& syntax);

/// Whether the table may exist although the catalog lacks it.
bool may_be_unlisted(const sql::Syntax& syntax, const sql::TableRef& table);

}  // namespace sluice::advice
