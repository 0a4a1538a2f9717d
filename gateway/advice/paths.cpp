#include "advice/paths.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.hpp"

namespace sluice::advice {
namespace {

/// More would change no advice.
constexpr std::size_t most_lookups = 64;

/// Whether `word` stands in `text` by itself, in any letter case.
bool mentions(std::string_view text, std::string_view word) {
  const auto in_word = [text](std::size_t at) {
    return at < text.size() && (text[at] == '_' || std::isalnum(static_cast<unsigned char>(text[at])) != 0);
  };
  for (std::size_t at = 0; at + word.size() <= text.size(); ++at) {
    if (!in_word(at - 1) && !in_word(at + word.size()) &&
        equal_ignoring_case(text.substr(at, word.size()), word))
      return true;
  }
  return false;
}

/// Engines print an index's expression in their own way, so it is only searched for the parts of this one.
bool spells(const Analysis& analysis, std::string_view indexed, Node expression) {
  constexpr Index most_nodes = 64;
  if (expression.index() - expression->first_descendant > most_nodes) return false;
  for (Index i = expression->first_descendant; i <= expression.index(); ++i) {
    const Node node = analysis.node(i);
    const std::string part = node.column()                ? std::string(node.column()->name)
                             : node.is(NodeKind::call)    ? node.function()
                             : node.is(NodeKind::literal) ? node.constant().text
                                                          : "";
    if (!part.empty() && !mentions(indexed, part)) return false;
  }
  return true;
}

/// The lists of columns in which no two rows agree, unless in a NULL.
std::vector<std::vector<std::string>> unique_keys(const catalog::Shape& shape) {
  std::vector<std::vector<std::string>> keys;
  for (const catalog::Key& key : shape.keys) {
    if (key.kind != catalog::Key::Kind::foreign) keys.push_back(key.columns);
  }
  if (!shape.indexes) return keys;
  for (const catalog::Index& index : *shape.indexes) {
    if (!index.unique || index.partial) continue;
    std::vector<std::string>& key = keys.emplace_back();
    for (const catalog::Index::Part& part : index.parts) key.push_back(part.column);
  }
  return keys;
}

std::optional<Lookup::Kind> lookup_kind(Node condition) {
  using Kind = Lookup::Kind;
  if (const Outcomes outcomes = condition.comparison(); outcomes == equal) {
    const Node value = condition.second();
    return value.is(NodeKind::form, "any"_kw) || value.is(NodeKind::form, "some"_kw) ? Kind::list
                                                                                     : Kind::equal;
  } else if (outcomes != none && outcomes != unequal) {
    return Kind::range;
  }
  if (condition.is(NodeKind::in))
    return condition.second().bare().is(NodeKind::literal) ? Kind::equal : Kind::list;
  if (condition.is(NodeKind::between)) return Kind::range;
  if (condition.null_test() == true) return Kind::null;
  if (condition.matches_pattern() && !condition.is(NodeKind::infix, "ilike"_kw) &&
      start_of_pattern(condition) != PatternStart::wildcard)
    return Kind::prefix;
  return std::nullopt;
}

bool names_outer_column(const Analysis& analysis, const Block& block, Node value) {
  const std::optional<Reference> column = analysis.reference(value);
  return column && analysis.block_of(column->item) != &block;
}

}  // namespace

const std::vector<catalog::Index>* indexes_of(const Analysis& analysis, Index item) {
  const catalog::Shape* shape = analysis.shape(item);
  if (!shape || !shape->indexes || analysis.engine.columnar) return nullptr;
  const std::string& kind = shape->table.kind;
  return kind == "view" || kind.starts_with("foreign") || kind.starts_with("virtual") ? nullptr
                                                                                      : &*shape->indexes;
}

bool is_ordered(const catalog::Index& index) {
  return index.method.empty() || index.method == "btree";
}

bool is_flag(const catalog::Column& column) {
  return column.family == catalog::Family::boolean || column.type == "tinyint(1)" || column.type == "bit(1)";
}

bool is_small(const Analysis& analysis, Index item) {
  constexpr std::uint64_t few_rows = 1000;
  const catalog::Shape* shape = analysis.shape(item);
  return shape && shape->rows && *shape->rows < few_rows;
}

PatternStart start_of_pattern(Node match) {
  Node start = match.second().bare();
  // MySQL reads `||` as OR, and has CONCAT for it.
  while (start.function() == "concat" || start.function() == "lower" || start.function() == "upper" ||
         start.is(NodeKind::cast) || (start.is(NodeKind::infix) && start.token().is_symbol("||")))
    start = start.first().bare();
  const std::string text = start.constant().text;
  if (text.empty()) return PatternStart::unknown;
  const std::string_view wildcards = match.is(NodeKind::infix, "glob"_kw) ? "*?[" : "%_";
  return wildcards.find(text[0]) == std::string_view::npos ? PatternStart::text : PatternStart::wildcard;
}

Paths::Paths(const Analysis& analysed) : analysis(analysed), paths_(analysed.statement.items.size()) {
  for (const Block& block : analysis.blocks()) {
    if (block.items.size() > most_items) continue;
    find_lookups(block);
    const std::vector<bool> single = determined(block, {});
    for (std::size_t i = 0; i < single.size(); ++i) paths_[block.items[i]].single = single[i];
    find_indexed(block);
  }
}

const Path& Paths::of(Index item) const {
  static const Path unknown;
  return item == no_index ? unknown : paths_[item];
}

std::vector<Lookup> Paths::lookups_in(const Block& block, Node condition) const {
  std::vector<Lookup> found;
  const std::optional<Lookup::Kind> kind = lookup_kind(condition);
  if (!kind) return found;
  const auto offer = [&](Node operand, Node value) {
    Lookup like{{}, *kind};
    if (names_outer_column(analysis, block, value)) like.source = Lookup::Source::outer_query;
    // Of `(a, b) > (1, 2)`, only the first column has a range.
    std::vector<Node> columns =
        operand.bare().is(NodeKind::row) ? operand.bare().children() : std::vector{operand};
    columns.resize(std::min(columns.size(), like.pins() ? std::size_t{16} : 1));
    for (const Node node : columns) {
      const std::optional<Reference> column = analysis.reference(node);
      if (!column || analysis.block_of(column->item) != &block) continue;
      Lookup lookup = like;
      lookup.column = *column;
      bool usable = true;
      for (const Reference& other : block.references_in(condition)) {
        if (operand.holds(other.node.index())) continue;
        usable &= other.item != column->item;
        lookup.partner = lookup.joins() && lookup.partner != other.item ? no_index : other.item;
        lookup.source = Lookup::Source::other_item;
      }
      if (usable) found.push_back(lookup);
    }
  };
  offer(condition.first(), condition.second());
  if (condition.comparison() != none) offer(condition.second(), condition.first());
  return found;
}

void Paths::add(const Lookup& lookup, Node join) {
  if (!analysis.restricts(join, lookup.column.item) && !of(lookup.partner).required) return;
  Path& path = paths_[lookup.column.item];
  path.required = path.required || (!join && lookup.kind != Lookup::Kind::null);
  if (path.lookups.size() < most_lookups) path.lookups.push_back(lookup);
}

void Paths::find_lookups(const Block& block) {
  for (const Condition& condition : block.conditions) {
    // `a = 1 OR a = 2` is a list.
    const std::vector<Node> choices = condition.node.operands({NodeKind::disjunction});
    std::vector<Lookup> lookups = lookups_in(block, choices[0]);
    for (const Node choice : std::span(choices).subspan(1)) {
      const std::vector<Lookup> more = lookups_in(block, choice);
      if (lookups.size() != 1 || more.size() != 1 || !more[0].column.same_column(lookups[0].column)) {
        lookups.clear();
        break;
      }
      lookups[0].kind = lookups[0].pins() && more[0].pins() ? Lookup::Kind::list : Lookup::Kind::range;
    }
    for (const Lookup& lookup : lookups) add(lookup, condition.join);
    const std::span<const Reference> columns = block.references_in(condition.node);
    const Index item = columns.empty() ? no_index : columns[0].item;
    const auto is_own = [item](const Reference& column) { return column.item == item; };
    if (item == no_index || !std::ranges::all_of(columns, is_own) ||
        !analysis.restricts(condition.join, item))
      continue;
    paths_[item].filtered = true;
    paths_[item].indexed = paths_[item].indexed || answers(block, item, condition.node);
  }
  for (const Node join : block.joins) find_using(block, join);
}

void Paths::find_using(const Block& block, Node join) {
  for (const Node name : join.child(NodeKind::names).children()) {
    const auto column_in = [&](Node side) {
      for (const Index item : block.items) {
        const catalog::Column* column = side.holds(analysis.statement.items[item].node)
                                            ? analysis.find_column(item, name.token().value)
                                            : nullptr;
        if (column) return Reference{name, column->name, item, column};
      }
      return Reference{};
    };
    const Reference left = column_in(join.first()), right = column_in(join.second());
    if (left.column) add({left, Lookup::Kind::equal, Lookup::Source::other_item, right.item}, join);
    if (right.column) add({right, Lookup::Kind::equal, Lookup::Source::other_item, left.item}, join);
  }
}

void Paths::find_indexed(const Block& block) {
  for (const Index item : block.items) {
    Path& path = paths_[item];
    const std::vector<catalog::Index>* indexes = indexes_of(analysis, item);
    const auto holds_few = [&](const catalog::Index& index) {
      return index.partial && !index.condition.empty() && applies(index, item);
    };
    path.indexed = path.indexed || path.single || (indexes && std::ranges::any_of(*indexes, holds_few));
  }
  for (bool grew = true; std::exchange(grew, false);) {
    for (const Index item : block.items) {
      const auto reaches = [&](const Lookup& lookup) {
        return lookup.joins() && is_selective(lookup.partner) && of(lookup.partner).driver != item &&
               leads_index(lookup.column);
      };
      Path& path = paths_[item];
      const auto way = path.indexed ? path.lookups.end() : std::ranges::find_if(path.lookups, reaches);
      if (way == path.lookups.end()) continue;
      path.driver = way->partner;
      path.indexed = grew = true;
    }
  }
}

bool Paths::is_selective(Index item) const {
  if (item == no_index) return false;
  if (analysis.is_table(item)) return of(item).indexed || (of(item).filtered && is_small(analysis, item));
  const Block* inner = analysis.select_of(analysis.definition(item));
  return !inner || inner->where || inner->limit || of(item).filtered || of(item).single;
}

bool Paths::answers(const Block& block, Index item, Node condition) const {
  const auto is_answered = [&](Node part) {
    for (const Lookup& lookup : lookups_in(block, part)) {
      // A column that the catalog does not list is the engine's own, such as rowid.
      const bool is_system = !lookup.column.column && analysis.shape(item) && lookup.pins();
      if (lookup.column.item == item && !lookup.joins() && (is_system || leads_index(lookup.column)))
        return true;
    }
    return !part.is(NodeKind::negation) && part.comparison() != unequal &&
           (has_special_index(block, part.first()) || has_special_index(block, part.second()));
  };
  return std::ranges::all_of(condition.operands({NodeKind::disjunction}), [&](Node choice) {
    return std::ranges::any_of(choice.operands({NodeKind::conjunction}), is_answered);
  });
}

bool Paths::applies(const catalog::Index& index, Index item) const {
  if (!index.partial) return true;
  const Block& block = *analysis.block_of(item);
  constexpr std::size_t most_read = 256;
  const std::span<const Reference> filtered = block.references_in(block.where);
  return std::ranges::all_of(analysis.shape(item)->columns, [&](const catalog::Column& column) {
    const auto is_it = [&](const Reference& other) { return other.item == item && other.column == &column; };
    return !mentions(index.condition, column.name) ||
           std::ranges::any_of(filtered.first(std::min(most_read, filtered.size())), is_it) ||
           std::ranges::any_of(of(item).lookups, is_it, &Lookup::column);
  });
}

bool Paths::leads_index(const Reference& column) const {
  const std::vector<catalog::Index>* indexes = indexes_of(analysis, column.item);
  return indexes && std::ranges::any_of(*indexes, [&](const catalog::Index& index) {
           return !index.parts.empty() && index.parts[0].column == column.name &&
                  (is_ordered(index) || index.method == "hash" || index.method == "brin") &&
                  applies(index, column.item);
         });
}

bool Paths::has_special_index(const Block& block, Node expression) const {
  const std::span<const Reference> columns = block.references_in(expression);
  const std::vector<catalog::Index>* indexes =
      columns.empty() ? nullptr : indexes_of(analysis, columns[0].item);
  if (!indexes) return false;
  const Reference& column = columns[0];
  const bool is_plain = expression.bare().is(NodeKind::column);
  // MySQL's full-text index serves MATCH alone, whose columns stand in a row.
  const bool is_searched = expression.parent().is(NodeKind::form, "match"_kw);
  return std::ranges::any_of(*indexes, [&](const catalog::Index& index) {
    const bool is_special = !is_ordered(index) && index.method != "hash" && index.method != "brin";
    return std::ranges::any_of(index.parts, [&](const catalog::Index::Part& part) {
      if (part.column.empty())
        return !is_plain && (part.expression.empty() || spells(analysis, part.expression, expression));
      return is_special && part.column == column.name &&
             (index.method == "fulltext" ? is_searched : is_plain);
    });
  });
}

bool Paths::has_one_row(Index item) const {
  const Node body = analysis.definition(item).body();
  if (body.is(NodeKind::values)) return !body.second();
  return body.is(NodeKind::select) && is_single(*analysis.block_at(body));
}

std::vector<bool> Paths::determined(const Block& block, std::span<const Reference> given) const {
  std::vector<bool> known(block.items.size());
  std::vector<std::vector<std::vector<std::string>>> keys(block.items.size());
  for (std::size_t i = 0; i < known.size(); ++i) {
    known[i] = has_one_row(block.items[i]);
    if (const catalog::Shape* shape = analysis.shape(block.items[i])) keys[i] = unique_keys(*shape);
  }
  const auto is_known = [&](Index item) {
    return item != no_index &&
           known[static_cast<std::size_t>(std::ranges::find(block.items, item) - block.items.begin())];
  };
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t i = 0; i < known.size(); ++i) {
      const Index item = block.items[i];
      const auto is_fixed = [&](const std::string& name) {
        const auto is_given = [&](const Reference& column) {
          return column.item == item && column.column && column.name == name && !column.column->nullable;
        };
        const auto is_equated = [&](const Lookup& lookup) {
          return lookup.kind == Lookup::Kind::equal && lookup.column.name == name &&
                 (!lookup.joins() || is_known(lookup.partner));
        };
        return std::ranges::any_of(given, is_given) || std::ranges::any_of(of(item).lookups, is_equated);
      };
      const auto is_whole = [&](const std::vector<std::string>& key) {
        return !key.empty() && std::ranges::all_of(key, is_fixed);
      };
      if (!known[i] && std::ranges::any_of(keys[i], is_whole)) known[i] = grew = true;
    }
  }
  return known;
}

bool Paths::is_single(const Block& block) const {
  return block.is_one_aggregate_row() || block.row_limit().value_or(2) <= 1 ||
         std::ranges::all_of(block.items, [this](Index item) { return of(item).single; });
}

bool Paths::is_unique_by(const Block& block, std::span<const Reference> columns) const {
  return block.items.size() <= most_items && std::ranges::all_of(determined(block, columns), std::identity());
}

}  // namespace sluice::advice
