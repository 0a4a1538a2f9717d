#include "advice/indexes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "advice/indexing.hpp"
#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/grammar.hpp"

namespace sluice::advice {
namespace {

using catalog::Family;

constexpr std::size_t most_index_columns = 4;

struct IndexColumn {
  enum class Use : std::uint8_t { pinned, range, prefix, ascending, descending };

  Reference column;
  Use use;
};

using IndexColumns = std::vector<IndexColumn>;

bool is_indexable(const Reference& reference) {
  return reference.column && reference.column->family != Family::json;
}

/// Whether an index can hold only the start of each value, which gives no order.
bool is_indexed_in_part(const Engine& engine, const catalog::Column& column) {
  const bool is_string =
      (column.family == Family::text && column.values.empty()) || column.family == Family::binary;
  const bool is_long = column.length.value_or(UINT32_MAX) > engine.longest_indexed_text ||
                       column.type.ends_with("text") || column.type.ends_with("blob");
  return is_string && is_long && engine.longest_indexed_text != UINT32_MAX;
}

/// The column that a key of ORDER BY or GROUP BY is, if an index on the item can keep its order.
std::optional<Reference> ordered_column(const Analysis& analysis, const Block& block, Index item, Node key) {
  const std::optional<Reference> column = analysis.reference(analysis.selected(block, key));
  const bool fits = column && column->item == item && is_indexable(*column) &&
                    !is_indexed_in_part(analysis.engine, *column->column);
  return fits ? column : std::nullopt;
}

bool has_column(const IndexColumns& columns, const Reference& wanted) {
  return std::ranges::any_of(columns,
                             [&](const IndexColumn& entry) { return entry.column.same_column(wanted); });
}

/// The keys of ORDER BY, if an index on the item could hand its rows over in that order.
IndexColumns sort_columns(const Analysis& analysis, const Block& block, Index item) {
  IndexColumns columns;
  if (block.aggregates > 0 || block.group_by || block.distinct || block.has_windows) return columns;
  for (Node key = block.order_by.first(); key && columns.size() < most_index_columns; key = key.next()) {
    const std::optional<Reference> column = ordered_column(analysis, block, item, key.first());
    if (!column) return {};
    const bool descends = key.token().keyword == "desc"_kw;
    columns.push_back({*column, descends ? IndexColumn::Use::descending : IndexColumn::Use::ascending});
  }
  return columns;
}

/// The keys of GROUP BY, if all of the item is read for it and an index could hand its rows over in groups.
IndexColumns group_columns(const Analysis& analysis, const Block& block, Index item) {
  IndexColumns columns;
  if (block.items.size() > 1 || block.where) return columns;
  for (Node key = block.group_by.first(); key; key = key.next()) {
    const std::optional<Reference> column = ordered_column(analysis, block, item, key);
    if (!column || columns.size() == most_index_columns) return {};
    if (!has_column(columns, *column)) columns.push_back({*column, IndexColumn::Use::ascending});
  }
  return columns;
}

/// `start`, then the other columns that are compared for equality, and then a range's or the sort's.
IndexColumns columns_for(const Paths& paths, Index item, IndexColumns start) {
  IndexColumns columns = std::move(start);
  const bool joins = !columns.empty();
  const auto add = [&columns](const IndexColumn& entry) {
    if (columns.size() < most_index_columns && !has_column(columns, entry.column)) columns.push_back(entry);
  };
  const Lookup* range = nullptr;
  bool has_list = false;
  // A flag or a test for NULL leaves many rows, so it comes after the rest.
  for (const bool weak : {false, true}) {
    for (const Lookup& lookup : paths.of(item).lookups) {
      if (lookup.joins() || !is_indexable(lookup.column)) continue;
      if (weak != (lookup.kind == Lookup::Kind::null || is_flag(*lookup.column.column))) continue;
      if (lookup.pins()) add({lookup.column, IndexColumn::Use::pinned});
      if (!lookup.pins() && !range &&
          (lookup.kind == Lookup::Kind::range || lookup.column.column->family == Family::text))
        range = &lookup;
      has_list |= lookup.kind == Lookup::Kind::list;
    }
  }
  if (range) {
    add({range->column,
         range->kind == Lookup::Kind::prefix ? IndexColumn::Use::prefix : IndexColumn::Use::range});
  } else if (!joins && !has_list) {
    for (const IndexColumn& key : sort_columns(paths.analysis, *paths.analysis.block_of(item), item))
      add(key);
  }
  return columns;
}

bool covers(const catalog::Index& index, const IndexColumns& wanted) {
  const auto pinned =
      static_cast<std::size_t>(std::ranges::count(wanted, IndexColumn::Use::pinned, &IndexColumn::use));
  if (index.parts.empty() || (!is_ordered(index) && (index.method != "hash" || pinned < wanted.size())))
    return false;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (i == index.parts.size()) return index.unique && i <= pinned;
    const auto candidates = i < pinned ? std::span(wanted).first(pinned) : std::span(wanted).subspan(i, 1);
    const auto is_it = [&](const IndexColumn& entry) { return entry.column.name == index.parts[i].column; };
    if (std::ranges::none_of(candidates, is_it)) return false;
  }
  return true;
}

std::string create_index(const Analysis& analysis, Index item, const IndexColumns& columns) {
  using Use = IndexColumn::Use;
  const Engine& engine = analysis.engine;
  // An index is read in either direction.
  const bool mixed = std::ranges::count(columns, Use::ascending, &IndexColumn::use) > 0;
  std::vector<std::string> names, parts;
  for (const auto& [reference, use] : columns) {
    const catalog::Column& column = *reference.column;
    std::string part = spelled(analysis, reference);
    if (is_indexed_in_part(engine, column)) part += "(191)";
    if (use == Use::prefix) part += engine.prefix_index;
    if (use == Use::descending && mixed) part += " DESC";
    names.push_back(column.name);
    parts.push_back(std::move(part));
  }
  const sql::Statement& statement = analysis.statement;
  const sql::TableRef& table = statement.tables[statement.items[item].target];
  std::string_view table_name = statement.text(table.span);
  if (engine.indexes_bare_table && !table.schema.empty()) table_name.remove_prefix(table_name.find('.') + 1);
  return fmt::format("CREATE INDEX {} ON {} ({});", index_name(analysis, item, join(names, "_")), table_name,
                     join(parts));
}

IndexAdvice advice_for(const Paths& paths, Index item, IndexAdvice::Purpose purpose,
                       const IndexColumns& columns) {
  IndexAdvice advice{item, purpose, columns[0].column.node->span, {}, {}, {}};
  for (const IndexColumn& entry : columns) advice.columns.emplace_back(entry.column.name);
  for (const catalog::Index& index : *indexes_of(paths.analysis, item)) {
    if (!covers(index, columns) || !paths.applies(index, item)) continue;
    advice.covered_by = index.name.empty() ? "the primary key" : index.name;
    return advice;
  }
  advice.create = create_index(paths.analysis, item, columns);
  return advice;
}

}  // namespace

std::string spelled(const Analysis& analysis, const Reference& column) {
  // After a dot, engines take even reserved words for names. These are likely names that the parser lets
  // pass.
  constexpr std::string_view reserved_somewhere =
      "add change column condition foreign function groups index int key lag lead lines long option out "
      "primary "
      "range rank read references release rows show signal system trigger usage window write";
  const sql::Statement& statement = analysis.statement;
  const sql::Token& token = column.node.token();
  const std::string_view written = statement.text(token.span);
  const bool is_qualified = column.node.column() && !column.node.column()->table.empty();
  if (!is_qualified || token.kind != sql::TokenKind::word ||
      (!sql::is_reserved(*statement.syntax.dialect, written) &&
       !sql::lists_word(reserved_somewhere, to_lower(written))))
    return std::string(written);
  const char quote = statement.syntax.dialect->grammar.lexicon.backtick_names ? '`' : '"';
  return quote + std::string(column.name) + quote;
}

std::string index_name(const Analysis& analysis, Index item, std::string_view words) {
  constexpr std::size_t longest_stem = 55;
  const sql::Statement& statement = analysis.statement;
  const std::string_view table =
      analysis.is_table(item) ? statement.tables[statement.items[item].target].name : "";
  std::string stem;
  for (const char c : fmt::format("{}_{}", table, words)) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      stem += to_lower(c);
    } else if (!stem.empty() && !stem.ends_with('_')) {
      stem += '_';
    }
  }
  if (stem.empty() || std::isdigit(static_cast<unsigned char>(stem[0])) != 0) stem.insert(0, "t_");
  stem.resize(std::min(stem.size(), longest_stem));
  if (!stem.ends_with('_')) stem += '_';

  const std::vector<catalog::Index>* indexes = indexes_of(analysis, item);
  std::string name = stem + "idx";
  const auto is_taken = [&name](const catalog::Index& index) {
    return equal_ignoring_case(index.name, name);
  };
  for (int count = 2; indexes && std::ranges::any_of(*indexes, is_taken); ++count)
    name = fmt::format("{}idx{}", stem, count);
  return name;
}

std::vector<IndexAdvice> index_advice(const Paths& paths, Index item) {
  using Purpose = IndexAdvice::Purpose;
  using Use = IndexColumn::Use;
  std::vector<IndexAdvice> advice;
  if (!indexes_of(paths.analysis, item) || !paths.analysis.block_of(item)) return advice;
  const std::vector<Lookup>& lookups = paths.of(item).lookups;
  if (const IndexColumns own = columns_for(paths, item, {}); !own.empty()) {
    const bool sorts = own[0].use == Use::ascending || own[0].use == Use::descending;
    const bool correlates = std::ranges::any_of(lookups, [&](const Lookup& lookup) {
      return lookup.source == Lookup::Source::outer_query && lookup.column.same_column(own[0].column);
    });
    advice.push_back(advice_for(paths, item,
                                sorts        ? Purpose::sort
                                : correlates ? Purpose::join
                                             : Purpose::filter,
                                own));
  } else if (const IndexColumns keys = group_columns(paths.analysis, *paths.analysis.block_of(item), item);
             !keys.empty()) {
    advice.push_back(advice_for(paths, item, Purpose::grouping, keys));
  }

  // The join that is likeliest to drive the item: one from an item with few rows, or else with a filter.
  const auto pull = [&](const Lookup& lookup) {
    if (!lookup.joins() || lookup.kind != Lookup::Kind::equal || !is_indexable(lookup.column)) return 0;
    return paths.is_selective(lookup.partner) ? 3 : paths.of(lookup.partner).filtered ? 2 : 1;
  };
  const auto driver = std::ranges::max_element(lookups, {}, pull);
  if (driver == lookups.end() || pull(*driver) == 0) return advice;
  IndexColumns joined;
  for (const Lookup& lookup : lookups) {
    if (pull(lookup) > 0 && lookup.partner == driver->partner && joined.size() < most_index_columns &&
        !has_column(joined, lookup.column))
      joined.push_back({lookup.column, Use::pinned});
  }
  // An index on the join's columns alone does most of the job.
  IndexAdvice by_join = advice_for(paths, item, Purpose::join, joined);
  if (by_join.covered_by.empty())
    by_join = advice_for(paths, item, Purpose::join, columns_for(paths, item, joined));
  advice.push_back(std::move(by_join));
  return advice;
}

std::vector<IndexAdvice> index_advice(const sql::Statement& statement, const Shapes& shapes) {
  const Analysis analysis(statement, shapes);
  const Paths paths(analysis);
  std::vector<IndexAdvice> all;
  for (Index item = 0; item < statement.items.size(); ++item) {
    for (IndexAdvice& advice : index_advice(paths, item)) all.push_back(std::move(advice));
  }
  return all;
}

}  // namespace sluice::advice
