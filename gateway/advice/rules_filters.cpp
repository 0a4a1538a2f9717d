// Filters that are written so that no index can answer them.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "advice/indexing.hpp"
#include "advice/slowness.hpp"
#include "advice/values.hpp"
#include "base/text.hpp"
#include "sql/builtin_lists.hpp"

namespace sluice::advice {
namespace {

using catalog::Family;

/// Calls `visit(block, test)` with each operand of AND and OR in every WHERE and ON.
template <typename Visit>
void for_each_test(const Analysis& analysis, Visit visit) {
  for (const Block& block : analysis.blocks()) {
    for (const Condition& condition : block.conditions) {
      for (const Node test : condition.node.operands({NodeKind::conjunction, NodeKind::disjunction}))
        visit(block, test);
    }
  }
}

/// The one column of which the expression is made, if there is just one.
const Reference* sole_column(const Block& block, Node expression) {
  const std::span<const Reference> columns = block.references_in(expression);
  const auto is_first = [&](const Reference& column) { return column.same_column(columns[0]); };
  return !columns.empty() && std::ranges::all_of(columns, is_first) ? columns.data() : nullptr;
}

/// How much a filter on the item matters that no index can answer; nothing if an index finds its rows anyway.
std::optional<Severity> cost_of_scan(const Paths& paths, Index item) {
  const Analysis& analysis = paths.analysis;
  if (analysis.engine.columnar || (item != no_index && !analysis.is_table(item))) return std::nullopt;
  const Path& path = paths.of(item);
  if (path.indexed) return std::nullopt;
  if (indexes_of(analysis, item)) return weight_of(analysis, item);
  const auto may_be_indexed = [](const Lookup& lookup) { return lookup.pins() && !lookup.joins(); };
  return std::ranges::any_of(path.lookups, may_be_indexed) ? Severity::low : weight_of(analysis, item);
}

std::string so_all_is_read(const Paths& paths, Index item) {
  if (!indexes_of(paths.analysis, item)) return "";
  return fmt::format(", so all of {} is read", sized_name(paths.analysis, item));
}

std::string text_search(const Analysis& analysis, const Reference& column) {
  const std::string name = spelled(analysis, column);
  return fmt::format(fmt::runtime(analysis.engine.text_search), analysis.name_of(column.item), name,
                     index_name(analysis, column.item, name + " trgm"));
}

/// With its column's name bare, as an index must have it.
std::string unqualified(const Analysis& analysis, const Block& block, Node expression) {
  std::string text;
  std::uint32_t from = expression->span.begin;
  for (const Reference& column : block.references_in(expression)) {
    text.append(analysis.statement.text({from, column.node->span.begin})).append(spelled(analysis, column));
    from = column.node->span.end;
  }
  return text.append(analysis.statement.text({from, expression->span.end}));
}

enum class DatePart : std::uint8_t { none, year, day, period };

DatePart date_part_of(const Analysis& analysis, Node expression) {
  const std::string name = expression.function();
  const std::string first = to_lower(expression.first().constant().text);
  if (name == "year" || (name == "extract" && expression.token(2).keyword == "year"_kw) ||
      (name == "date_part" && first == "year") ||
      (name == "strftime" && expression.first().constant().text == "%Y"))
    return DatePart::year;
  const Node type = expression.child(NodeKind::type);
  const bool to_date = type && equal_ignoring_case(analysis.statement.text(type->span), "date");
  if ((name == "date" && !expression.second()) || to_date || (name == "date_trunc" && first == "day"))
    return DatePart::day;
  const std::string format = first + to_lower(expression.second().constant().text);
  const bool starts_with_year = sql::lists_word("date_format strftime to_char", name) &&
                                (format.starts_with("%y") || format.starts_with("yyyy"));
  return starts_with_year || name == "date_trunc" ? DatePart::period : DatePart::none;
}

/// How to filter on the bare column instead, where there is a way.
std::string rewriting(const Analysis& analysis, Node test, Node expression, Node value,
                      const Reference& column) {
  const std::string name = column.node.excerpt();
  const DatePart part = date_part_of(analysis, expression);
  const std::optional<double> year = number_in(value.constant().text);
  constexpr double last_year = 9998;
  if (part == DatePart::year && test.comparison() == equal && year && *year >= 1 && *year <= last_year)
    return fmt::format("Write {0} >= '{1:04.0f}-01-01' AND {0} < '{2:04.0f}-01-01'.", name, *year, *year + 1);
  if (const auto day = date_in(value.constant().text);
      day && day->ok() && part == DatePart::day && test.comparison() == equal) {
    const std::chrono::year_month_day next(std::chrono::sys_days(*day) + std::chrono::days(1));
    return fmt::format("Write {0} >= {1} AND {0} < '{2:04}-{3:02}-{4:02}'.", name, value.excerpt(),
                       static_cast<int>(next.year()), static_cast<unsigned>(next.month()),
                       static_cast<unsigned>(next.day()));
  }
  if (part != DatePart::none)
    return fmt::format("Compare {} itself with the start and the end of the period.", name);
  if (expression.is(NodeKind::infix) && sql::lists_word("+ - * /", expression.token().value))
    return fmt::format("Move the arithmetic to the other side, so that {} stands alone.", name);
  if (sql::lists_word("coalesce ifnull nvl", expression.function()))
    return fmt::format("Compare {0} itself, with OR {0} IS NULL if those rows belong.", name);
  const bool takes_start =
      expression.function() == "left" || (sql::lists_word("substr substring", expression.function()) &&
                                          expression.second().constant().number == 1);
  return takes_start && test.comparison() == equal ? fmt::format("Write {} LIKE 'the start%'.", name) : "";
}

/// Whether the engine sees through it to the column.
bool is_transparent(const Analysis& analysis, Node expression, const Reference& column) {
  if (expression.is(NodeKind::column) || expression.is(NodeKind::collate) || expression.is(NodeKind::row))
    return true;
  const std::string name = expression.function();
  if ((name == "year" || name == "date") &&
      analysis.statement.syntax.server_version >= analysis.engine.date_ranges_since)
    return true;
  const Node type = expression.child(NodeKind::type);
  if (!type || analysis.engine.typing != Typing::strict || !expression.first().bare().is(NodeKind::column))
    return false;
  const std::string target = to_lower(type.text());
  if (!column.column) return target == "text" || target == "varchar";
  return target == column.column->type ||
         ((target == "text" || target == "varchar") && column.column->family == Family::text &&
          column.column->values.empty());
}

/// Whether a generated column, which may be indexed, stands for it.
bool may_be_generated(const Analysis& analysis, const Paths& paths, const Reference& column) {
  const catalog::Shape* shape = analysis.shape(column.item);
  return shape && analysis.engine.matches_generated_columns &&
         std::ranges::any_of(shape->columns, [&](const catalog::Column& other) {
           return other.generated &&
                  other.default_value.value_or("").find(column.name) != std::string::npos &&
                  paths.leads_index({{}, other.name, column.item, &other});
         });
}

void check_wrapped(const Paths& paths, const Block& block, Node test, Node expression, Node value,
                   Report& report) {
  const Analysis& analysis = paths.analysis;
  const Reference* column = sole_column(block, expression);
  if (!column || analysis.block_at(column->node) != &block || is_transparent(analysis, expression, *column))
    return;
  if (sql::lists_word("all any some", expression.function()) || expression.is(NodeKind::subquery)) return;
  // In a join, an index on the other side does as well, if that side is bare.
  const std::span<const Reference> others = block.references_in(value);
  if (block.references_in(test).size() > block.references_in(expression).size() &&
      (others.empty() || value.is(NodeKind::column) || others[0].item == column->item))
    return;
  const std::optional<Severity> cost = cost_of_scan(paths, column->item);
  if (!cost || paths.has_special_index(block, expression) || may_be_generated(analysis, paths, *column))
    return;

  std::string fix = rewriting(analysis, test, expression, value, *column);
  if (fix.empty() && analysis.shape(column->item) && !indexes_of(analysis, column->item)) {
    fix = fmt::format("Compare {} itself, or index the expression in the table that it comes from.",
                      column->node.excerpt());
  } else if (fix.empty()) {
    const std::string indexed = one_line(unqualified(analysis, block, expression), 120);
    fix = fmt::format(
        "Compare {} itself, or {}.", column->node.excerpt(),
        fmt::format(fmt::runtime(analysis.engine.expression_index), analysis.name_of(column->item), indexed,
                    index_name(analysis, column->item, indexed)));
  } else if (indexes_of(analysis, column->item) && !paths.leads_index(*column)) {
    fix += fmt::format(" Then index {}.", column->name);
  }
  report.add(*cost, expression,
             fmt::format("An index on {} cannot answer a filter on {}{}.", column->name, expression.excerpt(),
                         so_all_is_read(paths, column->item)),
             fix);
}

/// Why the engine converts the column rather than the value, or nothing.
std::string_view conversion_of(const Engine& engine, const catalog::Column& column, Node value,
                               const catalog::Column* other) {
  const Constant constant = value.constant();
  const bool to_number = other ? is_number(other->family) : constant.kind == Constant::Kind::number;
  if (column.family == Family::text && column.values.empty() && to_number) {
    if (engine.typing == Typing::strict) return "refuses to compare it with a number";
    if (engine.typing == Typing::coercing || (engine.typing == Typing::affinity && other))
      return "converts each of its values to a number, which no index on it can serve";
  }
  const bool has_fraction = other ? other->family == Family::decimal || other->family == Family::real
                                  : to_number && constant.text.find_first_of(".eE") != std::string::npos;
  if (column.family == Family::integer && has_fraction && engine.typing == Typing::strict)
    return "converts each of its values to compare it with a fraction, which no index on it can serve";
  return {};
}

/// The columns of which every operand of an OR asks something, as in `a > 1 OR (a = 1 AND b > 2)`.
bool shares_a_column(const Block& block, std::span<const Node> choices) {
  constexpr std::size_t most_tried = 8;
  const std::span<const Reference> first = block.references_in(choices[0]);
  return std::ranges::any_of(first.first(std::min(most_tried, first.size())), [&](const Reference& column) {
    return std::ranges::all_of(choices, [&](Node choice) {
      return std::ranges::any_of(block.references_in(choice),
                                 [&](const Reference& other) { return other.same_column(column); });
    });
  });
}

bool is_negative(Node condition) {
  const Node inner = condition.first().bare();
  if (condition.comparison() == unequal) return true;
  return condition.is(NodeKind::negation) && (inner.comparison() == equal || inner.matches_pattern() ||
                                              (inner.is(NodeKind::in) && inner.second().is(NodeKind::row)));
}

}  // namespace

void leading_wildcard(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  for_each_test(analysis, [&](const Block& block, Node test) {
    if (!test.matches_pattern() || start_of_pattern(test) != PatternStart::wildcard) return;
    const Reference* column = sole_column(block, test.first());
    const std::optional<Severity> cost = column ? cost_of_scan(paths, column->item) : std::nullopt;
    if (!cost || test.second().constant().text == "%") return;
    report.add(
        *cost, test.second(),
        fmt::format("The pattern {} starts with a wildcard, which an ordinary index on {} cannot look up{}.",
                    test.second().excerpt(), column->name, so_all_is_read(paths, column->item)),
        fmt::format("Give the start of the text, or {}.", text_search(analysis, *column)));
  });
}

void function_on_column(const Paths& paths, Report& report) {
  for_each_test(paths.analysis, [&](const Block& block, Node test) {
    const bool compares = test.comparison() != none && test.comparison() != unequal;
    const bool has_start = test.matches_pattern() && start_of_pattern(test) != PatternStart::wildcard;
    if (!compares && !has_start && !test.is(NodeKind::in) && !test.is(NodeKind::between)) return;
    const std::optional<Reference> folded =
        test.is(NodeKind::infix, "ilike"_kw) ? paths.analysis.reference(test.first()) : std::nullopt;
    if (const std::optional<Severity> cost = folded ? cost_of_scan(paths, folded->item) : std::nullopt) {
      report.add(*cost, test,
                 fmt::format("ILIKE folds the case of {}, so an ordinary index cannot answer it{}.",
                             folded->name, so_all_is_read(paths, folded->item)),
                 fmt::format("Compare lower({}) and index that, or {}.", folded->name,
                             text_search(paths.analysis, *folded)));
    }
    check_wrapped(paths, block, test, test.first().bare(), test.second().bare(), report);
    if (compares) check_wrapped(paths, block, test, test.second().bare(), test.first().bare(), report);
  });
}

void implicit_conversion(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  const auto flag = [&](Node test, Index item, const catalog::Column& column, std::string_view why,
                        const std::string& fix) {
    report.add(why.starts_with("refuses") ? Severity::high : weight_of(analysis, item), test,
               fmt::format("{} is {}, and {} {}.", label_of(analysis, item, column), column.type,
                           analysis.engine.name, why),
               fix);
  };
  Node last;
  for (const Meeting& meeting : compared_values(analysis)) {
    const catalog::Column* other = analysis.column(meeting.value);
    const std::string_view why = conversion_of(analysis.engine, *meeting.column, meeting.value, other);
    if (why.empty() || std::exchange(last, meeting.comparison) == meeting.comparison) continue;
    // Of two columns in one row, neither is looked up.
    if (other && analysis.reference(meeting.value)->item == meeting.item && !why.starts_with("refuses"))
      continue;
    const std::string value = meeting.value.excerpt();
    flag(meeting.comparison, meeting.item, *meeting.column, why,
         other ? fmt::format("Give both columns one type, or CAST {} to the type of {}.", value,
                             meeting.column->name)
         : meeting.column->family == Family::text
             ? fmt::format("Put the value in quotes: '{}'.", value)
             : fmt::format("Compare {} with a whole number, not {}.", meeting.column->name, value));
  }
  if (analysis.engine.typing != Typing::coercing && analysis.engine.typing != Typing::affinity) return;
  for_each_test(analysis, [&](const Block&, Node test) {
    const std::optional<Reference> column =
        test.matches_pattern() ? analysis.reference(test.first()) : std::nullopt;
    if (!column || !column->column || start_of_pattern(test) == PatternStart::wildcard ||
        paths.of(column->item).single)
      return;
    const Family family = column->column->family;
    if (is_number(family) || (analysis.engine.typing == Typing::coercing &&
                              (family == Family::date || family == Family::timestamp))) {
      flag(test, column->item, *column->column,
           "converts each of its values to text for the pattern, which no index on it can serve",
           fmt::format("Compare {} with a range.", column->name));
    }
  });
}

void or_across_columns(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  for (const Block& block : analysis.blocks()) {
    for (const Condition& condition : block.conditions) {
      std::vector<Node> choices = condition.node.operands({NodeKind::disjunction});
      std::erase_if(choices, [&](Node choice) { return block.references_in(choice).empty(); });
      if (choices.size() < 2 || shares_a_column(block, choices)) continue;

      constexpr std::size_t most_named = 6;
      std::vector<std::string> names, unindexed;
      std::optional<Severity> cost;
      bool one_item = true;
      for (const Node choice : choices) {
        const std::vector<Lookup> lookups =
            paths.lookups_in(block, choice.operands({NodeKind::conjunction})[0]);
        // A test that no index could answer is another rule's matter.
        const Reference& column = lookups.empty() ? block.references_in(choice)[0] : lookups[0].column;
        const std::string name = column.node.excerpt();
        one_item &= column.item == block.references_in(choices[0])[0].item;
        if (lookups.empty() || names.size() == most_named || std::ranges::count(names, name) > 0) continue;
        names.push_back(name);
        const auto leads = [&](const Lookup& lookup) { return paths.leads_index(lookup.column); };
        if (std::ranges::none_of(lookups, leads)) unindexed.push_back(name);
        const std::optional<Severity> own = cost_of_scan(paths, column.item);
        if (own) cost = std::min(*own, cost.value_or(*own));
      }
      const Index item = block.references_in(choices[0])[0].item;
      if (!cost || names.size() < 2 ||
          (one_item && (unindexed.empty() || analysis.known(item).lacks_structure)))
        continue;
      if (!one_item) {
        report.add(
            *cost, condition.node,
            fmt::format("An OR over columns of different tables ({}) is tested only after they are joined.",
                        join(names)),
            "Write a query for each side of the OR, and combine them with UNION.");
      } else if (indexes_of(analysis, item)) {
        report.add(*cost, condition.node,
                   fmt::format("An OR over {} needs an index on each, and there is none on {}{}.",
                               join(names), join(unindexed), so_all_is_read(paths, item)),
                   fmt::format("Give {} an index{}.", join(unindexed, " and "),
                               unindexed.size() > 1 ? " each" : ""));
      } else {
        report.add(Severity::low, condition.node,
                   fmt::format("An OR over {} reads the whole table unless each has an index of its own.",
                               join(names)),
                   fmt::format("Make sure that {} are each indexed.", join(names, " and ")));
      }
    }
  }
}

void only_negative_filters(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  for (const Block& block : analysis.blocks()) {
    const Reference* first = nullptr;
    Node place;
    bool all_negative = true;
    for (const Condition& condition : block.conditions) {
      const std::span<const Reference> columns = block.references_in(condition.node);
      const bool joins = !columns.empty() && columns.front().item != columns.back().item;
      const bool tests_presence = condition.node.is(NodeKind::negation) && condition.node.first().null_test();
      if (condition.join || columns.empty() || joins || tests_presence) continue;
      all_negative &= is_negative(condition.node);
      if (!first && columns.size() == 1 && cost_of_scan(paths, columns[0].item)) {
        first = columns.data();
        place = condition.node;
      }
    }
    // With a LIMIT, enough rows are soon found.
    if (!all_negative || !first || block.limit || block.role == Role::existence) continue;
    report.add(
        std::max(Severity::medium,
                 indexes_of(analysis, first->item) ? weight_of(analysis, first->item) : Severity::low),
        place,
        fmt::format("Every filter only excludes values, as {} does, which narrows nothing down by index{}.",
                    place.excerpt(), so_all_is_read(paths, first->item)),
        fmt::format("If few rows are wanted, say which: {} IN (...), or a range on an indexed column.",
                    first->node.excerpt()));
  }
}

}  // namespace sluice::advice
