#include "sql/dialect.hpp"

#include <array>

#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/grammar.hpp"

namespace sluice::sql {
namespace {

constexpr KeywordSet always_reserved(
    "all and as case check collate constraint create default distinct else except from group having in "
    "intersect into is join limit not null on or order select table then to union unique using when where");
constexpr std::string_view join_words = "cross full inner left natural outer right";
constexpr KeywordSet always_constant("current_date current_time current_timestamp default false null true");

constexpr Grammar postgres_grammar = [] {
  Grammar g;
  g.lexicon = {.folding = Folding::bare_names,
               .longest_name = 63,
               .nested_comments = true,
               .return_ends_comment = true,
               .dollar_quotes = true,
               .escape_strings = true,
               .custom_operators = true};
  g.reserved = always_reserved + join_words +
               "analyse analyze any array asc asymmetric binary both cast collation current_catalog "
               "current_date current_role current_schema current_time current_timestamp current_user desc do "
               "end false fetch for grant ilike isnull lateral leading like localtime localtimestamp notnull "
               "offset only overlaps placing returning session_user similar some symmetric tablesample "
               "trailing true user variadic verbose window with";
  g.not_table_alias = g.reserved;
  g.not_column_alias = KeywordSet(
      "array as create except fetch for from grant group having intersect into limit offset on order "
      "returning to union where window with");
  g.callable = KeywordSet(join_words) +
               "binary cast collation ilike is isnull like notnull overlaps similar tablesample verbose";
  g.constants = always_constant +
                "current_catalog current_role current_schema current_user localtime localtimestamp "
                "session_user user";
  g.infix = KeywordSet("ilike isnull like notnull operator overlaps similar");
  g.forms = {{
      {0, KeywordSet("cast coalesce current_time current_timestamp extract greatest grouping least localtime "
                     "localtimestamp normalize nullif position row treat trim xmlattributes xmlconcat "
                     "xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize "
                     "xmltable")},
      {160000, KeywordSet("json_array json_arrayagg json_object json_objectagg")},
      {170000, KeywordSet("json json_exists json_query json_scalar json_serialize json_table json_value "
                          "merge_action")},
  }};
  g.grouping_sets_since = 0;
  g.system_columns = "cmax cmin ctid tableoid xmax xmin";
  g.whole_rows = g.field_calls = g.typed_literals = g.empty_select_list = true;
  return g;
}();

constexpr Grammar mysql_family = [] {
  Grammar g;
  g.lexicon = {.hash_comments = true,
               .dashes_need_space = true,
               .double_quoted_strings = true,
               .backtick_names = true,
               .nul_in_strings = true,
               .loose_names = true,
               .variables = true};
  g.reserved =
      always_reserved +
      "alter analyze asc between binary both by cross delete desc describe distinctrow div drop dual "
      "exists explain false fetch for force grant ignore index inner insert interval key keys "
      "leading left like lock match mod natural outer partition procedure regexp rename replace "
      "revoke right rlike separator set straight_join trailing true update use values with xor";
  g.callable = KeywordSet("default insert left mod replace right values");
  g.constants = always_constant + "current_user localtime localtimestamp utc_date utc_time utc_timestamp";
  g.infix = KeywordSet("div like member mod regexp rlike sounds xor");
  g.select_options = KeywordSet(
      "distinctrow high_priority sql_big_result sql_buffer_result sql_calc_found_rows sql_no_cache "
      "sql_small_result straight_join");
  g.tight_forms = KeywordSet("cast extract position trim");
  g.forms[0].words =
      g.tight_forms +
      "convert current_date current_time current_timestamp current_user default get_format "
      "localtime localtimestamp row timestampadd timestampdiff utc_date utc_time utc_timestamp "
      "values";
  g.table_forms = KeywordSet("json_table");
  g.merged_columns = MergedColumns::first_by_table;
  g.system_columns = "_rowid row_end row_start rownum sysdate";
  g.double_bar = Precedence::disjunction;
  g.double_ampersand = Precedence::conjunction;
  g.interval_operands = g.string_aliases = g.multi_table_writes = true;
  g.cross_join_conditions = g.stored_function_fallback = g.describes_tables = true;
  return g;
}();

constexpr Grammar mysql_grammar = [] {
  Grammar g = mysql_family;
  g.lexicon.versioned_comments = VersionedComments::mysql;
  g.reserved = g.reserved + "lateral";
  g.not_table_alias = g.not_column_alias = g.reserved;
  g.grouping_sets_since = 80400;
  g.nested_with = NestedWith::replaces_adjacent;
  g.ctes_are_macros = true;
  g.recursive_cte_reach = CteReach::earlier_and_itself;
  return g;
}();

constexpr Grammar mariadb_grammar = [] {
  Grammar g = mysql_family;
  g.lexicon.versioned_comments = VersionedComments::mariadb;
  g.reserved = g.reserved + "returning";
  g.not_table_alias = g.not_column_alias = g.reserved + "offset";
  g.constants = g.constants + "current_role";
  g.select_options = g.select_options + "sql_cache unique";
  g.forms[0].words = g.forms[0].words + "current_role";
  g.nested_with = NestedWith::hides_from_bodies;
  g.cte_names_ignore_case = g.analyze_explains = g.grants_show_passwords = true;
  return g;
}();

constexpr Grammar sqlite_grammar = [] {
  Grammar g;
  g.lexicon = {.folding = Folding::all_names,
               .end_closes_comment = true,
               .byte_order_mark_is_space = true,
               .backtick_names = true,
               .bracket_names = true,
               .named_parameters = true};
  g.reserved = always_reserved +
               "alter between commit delete drop escape exists index insert isnull nothing notnull returning "
               "set transaction update values";
  g.not_table_alias = g.not_column_alias = g.reserved + join_words + "indexed";
  g.constants = always_constant;
  g.infix = KeywordSet("glob isnull like match notnull regexp");
  g.forms[0].words = KeywordSet("cast");
  g.merged_columns = MergedColumns::in_place;
  g.system_columns = "_rowid_ oid rowid";
  g.double_bar = Precedence::power;
  g.plain_cte_reach = CteReach::all;
  g.string_aliases = g.string_names = g.in_table = g.is_any_operand = true;
  g.cross_join_conditions = g.from_is_one_scope = g.virtual_tables = g.pragmas = g.untyped_expressions =
      g.set_operators_are_equal = true;
  return g;
}();

constexpr Grammar duckdb_grammar = [] {
  Grammar g;
  g.lexicon = {.folding = Folding::all_names,
               .nested_comments = true,
               .return_ends_comment = true,
               .dollar_quotes = true,
               .escape_strings = true,
               .custom_operators = true,
               .unicode_spaces = true};
  g.reserved =
      always_reserved + join_words +
      "analyse analyze anti any array asc asof asymmetric both cast desc describe do end false fetch for "
      "ilike isnull lambda lateral leading like notnull offset only overlaps pivot pivot_longer "
      "pivot_wider placing positional qualify returning semi show similar some summarize symmetric "
      "tablesample trailing true unpivot variadic verbose window with";
  g.not_table_alias = g.not_column_alias = g.reserved;
  g.callable = KeywordSet("cast left right");
  g.constants = always_constant;
  g.infix = KeywordSet("glob ilike isnull like notnull overlaps similar");
  g.query_starts = KeywordSet("desc describe from pivot pivot_longer pivot_wider show summarize unpivot");
  g.join_kinds = KeywordSet("anti asof positional semi");
  g.forms[0].words = KeywordSet("cast coalesce columns extract grouping position trim try_cast");
  g.grouping_sets_since = 0;
  g.recursive_cte_reach = CteReach::earlier_and_itself;
  g.merged_columns = MergedColumns::in_place;
  g.system_columns = "rowid";
  g.whole_rows = g.recursion_needs_union = g.typed_literals = g.interval_operands = g.string_aliases = true;
  g.method_calls = g.nested_values = g.star_operands = g.shorthands = g.samples = g.pivots = g.file_tables =
      true;
  return g;
}();

constexpr Grammar standard_grammar = [] {
  Grammar g;
  g.lexicon = {.folding = Folding::bare_names, .cautious = true};
  // Some engines need no semicolon between statements, so no word that starts one is taken for a name.
  g.reserved =
      always_reserved + join_words +
      "alter any asc backup begin between both call checkpoint commit declare delete desc drop end "
      "exec execute exists fetch for grant insert kill lateral leading like merge offset reconfigure "
      "returning revert revoke rollback set setuser shutdown some tablesample trailing truncate "
      "update use values with bulk dbcc deny if print raiserror readtext restore save updatetext waitfor "
      "while writetext qualify";
  g.not_table_alias = g.not_column_alias = g.reserved;
  g.callable = KeywordSet("if left right truncate");
  g.constants = always_constant + "current_user localtime localtimestamp session_user system_user";
  g.infix = KeywordSet("ilike like overlaps regexp similar");
  g.forms[0].words = KeywordSet(
      "cast coalesce current_time current_timestamp extract grouping localtime localtimestamp nullif "
      "position row trim try_cast");
  g.recursive_cte_reach = CteReach::earlier_and_itself;
  g.grouping_sets_since = 0;
  g.system_columns = "_rowid_ rowid";
  g.whole_rows = g.interval_operands = g.pivots = g.vendor_clauses = true;
  return g;
}();

}  // namespace

const Dialect* find_dialect(std::string_view name) {
  static const std::array<Dialect, 6> dialects{{
      // The name; catalog_lists_builtins, numbered_parameters, default_backslash_escapes; default_version.
      {"postgres", true, true, false, 180000, postgres_grammar, postgres_builtins()},
      {"mysql", false, false, true, 80400, mysql_grammar, mysql_builtins()},
      {"mariadb", false, false, true, 101100, mariadb_grammar, mariadb_builtins()},
      {"sqlite", false, false, false, 3040000, sqlite_grammar, sqlite_builtins()},
      {"duckdb", true, false, false, 0, duckdb_grammar, duckdb_builtins()},
      {"standard", false, false, false, 0, standard_grammar, standard_builtins()},
  }};
  for (const Dialect& dialect : dialects) {
    if (equal_ignoring_case(dialect.name, name)) return &dialect;
  }
  return nullptr;
}

const Dialect& dialect_or_standard(std::string_view name) {
  const Dialect* dialect = find_dialect(name);
  return dialect ? *dialect : *find_dialect("standard");
}

bool is_reserved(const Dialect& dialect, std::string_view word) {
  return dialect.grammar.reserved.has(find_keyword(word));
}

}  // namespace sluice::sql
