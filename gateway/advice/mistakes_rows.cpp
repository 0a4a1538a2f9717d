// Rows that do not fit their table, or each other.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "advice/mistakes.hpp"
#include "advice/values.hpp"
#include "base/text.hpp"

namespace sluice::advice {
namespace {

/// The number of columns of each SELECT, VALUES and set operation, where that is certain.
class Widths {
 public:
  explicit Widths(const Analysis& analysis) : widths_(analysis.statement.tree.nodes.size()) {
    const auto lacks_columns = [&](Index item) { return analysis.known(item).lacks_columns; };
    for (Index item = 0; item < analysis.statement.items.size(); ++item)
      stars_are_whole_ &= !lacks_columns(item);
    for (Index i = 0; i < widths_.size(); ++i) {
      const Node node = analysis.node(i);
      if (node.is(NodeKind::select)) widths_[i] = of_select(analysis, *analysis.block_at(node));
      if (node.is(NodeKind::values)) widths_[i] = node.first().children().size();
      if (node.is(NodeKind::set_operation) && !matches_by_name(node)) widths_[i] = of_query(node.first());
    }
  }

  /// 0 if it is not certain.
  std::size_t of_query(Node query) const { return query.body() ? widths_[query.body().index()] : 0; }

  /// Of an operand of a comparison.
  std::size_t of_operand(Node operand) const {
    operand = operand.bare();
    if (operand.is(NodeKind::subquery)) return of_query(operand);
    if (operand.is(NodeKind::row)) return operand.children().size();
    return operand.is(NodeKind::literal) && operand.constant().kind == Constant::Kind::number ? 1 : 0;
  }

  static bool matches_by_name(Node operation) {
    return operation.token(1).keyword == "by"_kw || operation.token(2).keyword == "by"_kw;
  }

 private:
  std::size_t of_select(const Analysis& analysis, const Block& block) const {
    std::size_t width = 0;
    for (const Node output : block.outputs) {
      const bool is_star = output.column() && output.column()->star;
      // DuckDB's EXCLUDE and COLUMNS, and PostgreSQL's `(x).*`.
      if ((is_star && output.next()) || output.is(NodeKind::form, "columns"_kw) || output.is(NodeKind::field))
        return 0;
      if (!is_star) {
        ++width;
        continue;
      }
      const std::vector<sql::ItemColumn>& columns = analysis.binding(output).expansion;
      if (!stars_are_whole_ || columns.empty() || std::ranges::any_of(columns, &sql::ItemColumn::rest))
        return 0;
      width += columns.size();
    }
    return width;
  }

  std::vector<std::size_t> widths_;
  bool stars_are_whole_ = true;
};

void check_insertion(const Analysis& analysis, const Widths& widths, const Insertion& insertion,
                     Report& report) {
  const std::size_t wanted = insertion.columns.size();
  const auto check = [&](Node source, std::size_t given) {
    if (wanted == 0 || given == 0 || given == wanted) return;
    if (given < wanted && !insertion.names && analysis.engine.short_inserts) return;
    report.add(
        source,
        fmt::format("The INSERT gives {} for {}{}.", counted(given, "value"),
                    insertion.names ? counted(wanted, "named column") : "the " + counted(wanted, "column"),
                    insertion.names ? "" : " of " + analysis.name_of(insertion.item)),
        insertion.names ? fmt::format("Give one value for each of {}.", insertion.names.excerpt())
                        : "Name the columns, and give one value for each.");
  };
  if (!insertion.rows.is(NodeKind::values)) return check(insertion.rows, widths.of_query(insertion.rows));
  for (const Node row : insertion.rows.children()) check(row, row.children().size());
}

void check_subquery(const Analysis& analysis, const Widths& widths, Node subquery, Report& report) {
  const std::size_t given = widths.of_query(subquery);
  Node user = subquery.wrapped().parent();
  const Block* block = analysis.block_at(subquery.body());
  if (given == 0 || user.is(NodeKind::form, "exists"_kw) || user.is(NodeKind::negation)) return;
  if (user.is(NodeKind::form) && block && block->role == Role::membership) user = user.parent();
  std::size_t wanted = user.is(NodeKind::output) || user.is(NodeKind::call) ? 1 : 0;
  if (user.is(NodeKind::in) || user.is(NodeKind::set_item) || user.comparison() != none) {
    const Node other = (user.first().holds(subquery.index()) ? user.second() : user.first()).bare();
    if (user.is(NodeKind::in) && other.is(NodeKind::row) && user.second() == other) return;
    const bool is_plain = other.column() && analysis.binding(other).kind != sql::Binding::Kind::whole_row;
    wanted = is_plain ? 1 : widths.of_operand(other);
  }
  if (wanted == 0 || wanted == given) return;
  report.add(subquery,
             fmt::format("The subquery gives {} where {} wanted.", counted(given, "column"),
                         wanted == 1 ? "1 is" : fmt::format("{} are", wanted)),
             fmt::format("Select exactly {} in {}.", counted(wanted, "column"), subquery.excerpt()));
}

bool needs_value(const Analysis& analysis, const catalog::Column& column) {
  return !column.nullable && !column.default_value && !column.generated && !column.auto_assigned &&
         !column.internal && !(analysis.engine.loose_enums && column.type.starts_with("enum"));
}

/// The columns to which it gives a value; nothing if that cannot be told.
std::optional<std::unordered_set<const catalog::Column*>> given_columns(const Analysis& analysis,
                                                                        const Insertion& insertion) {
  std::span<const catalog::Column* const> columns = insertion.columns;
  if (insertion.names) return std::unordered_set(columns.begin(), columns.end());
  std::unordered_set<const catalog::Column*> given;
  for (const Node assignment : insertion.node.child(NodeKind::set).children())
    given.insert(analysis.column(assignment.first()));
  if (!insertion.rows) return given;
  const std::size_t count = insertion.rows.first().children().size();
  if (!insertion.rows.is(NodeKind::values) || columns.empty() ||
      (count > 0 && !analysis.engine.short_inserts))
    return std::nullopt;
  columns = columns.first(std::min(count, columns.size()));
  return std::unordered_set(columns.begin(), columns.end());
}

}  // namespace

void count_mismatch(const Analysis& analysis, Report& report) {
  const Widths widths(analysis);
  std::unordered_set<Index> matched;
  for (const Insertion& insertion : insertions_of(analysis)) {
    check_insertion(analysis, widths, insertion, report);
    if (insertion.names) matched.insert(insertion.rows.index());
  }
  for (const Node values : analysis.nodes(NodeKind::values)) {
    if (matched.contains(values.index())) continue;
    for (const Node row : values.children()) {
      if (const std::size_t count = row.children().size(); count != widths.of_query(values)) {
        report.add(row,
                   fmt::format("This row has {}, and the first has {}.", counted(count, "value"),
                               widths.of_query(values)),
                   "Give every row the same number of values.");
      }
    }
  }
  for (const Node operation : analysis.nodes(NodeKind::set_operation)) {
    const std::size_t left = widths.of_query(operation.first()), right = widths.of_query(operation.second());
    if (left == 0 || right == 0 || left == right || Widths::matches_by_name(operation)) continue;
    report.add(operation.second(),
               fmt::format("The query before {} gives {}, and this one {}.",
                           analysis.statement.text(operation.token().span), counted(left, "column"), right),
               "Select the same number of columns in each, with NULL for one that is missing.");
  }
  for (const Node subquery : analysis.nodes(NodeKind::subquery))
    check_subquery(analysis, widths, subquery, report);
  for (const Node assignment : analysis.nodes(NodeKind::set_item)) {
    const Node targets = assignment.first(), values = assignment.second();
    if (!targets.is(NodeKind::row) || !values.is(NodeKind::row) || values.bare().is(NodeKind::subquery))
      continue;
    if (targets.children().size() == values.children().size()) continue;
    report.add(values,
               fmt::format("SET gives {} for {}.", counted(values.children().size(), "value"),
                           counted(targets.children().size(), "column")),
               fmt::format("Give one value for each of {}.", targets.excerpt()));
  }
}

void not_null(const Analysis& analysis, Report& report) {
  for (const Insertion& insertion : insertions_of(analysis)) {
    const catalog::Shape* shape = analysis.shape(insertion.item);
    const auto given =
        shape && shape->table.kind != "view" ? given_columns(analysis, insertion) : std::nullopt;
    // A name that is not known is likely to be meant for the missing column.
    if (!given || given->contains(nullptr)) continue;
    std::vector<std::string> missing;
    for (const catalog::Column& column : shape->columns) {
      if (needs_value(analysis, column) && !given->contains(&column)) missing.push_back(column.name);
    }
    if (missing.empty()) continue;
    report.add(
        insertion.names ? insertion.names : insertion.node,
        fmt::format("The INSERT gives no value for {} of {}, which {} NOT NULL with no default.",
                    join(missing), analysis.name_of(insertion.item), missing.size() == 1 ? "is" : "are"),
        fmt::format("Add {} to the INSERT, unless a trigger sets {}.", join(missing),
                    missing.size() == 1 ? "it" : "them"));
  }
  for (const Meeting& meeting : stored_values(analysis)) {
    const catalog::Column& column = *meeting.column;
    const bool no_default =
        meeting.value.is(NodeKind::literal, "default"_kw) && needs_value(analysis, column);
    if (column.nullable || column.generated ||
        (meeting.value.constant().kind != Constant::Kind::null && !no_default))
      continue;
    // These engines take NULL as a request for the next number, and some for the time.
    const bool is_filled = analysis.engine.typing != Typing::strict &&
                           ((column.auto_assigned && meeting.inserted) || column.changes_on_update);
    if (is_filled) continue;
    const std::string label = label_of(analysis, meeting.item, column);
    report.add(
        meeting.value,
        fmt::format("{} is NOT NULL{}.", label, no_default ? " and has no default" : ", and is given NULL"),
        fmt::format("Give {} a value{}.", column.name, column.default_value ? ", or leave it out" : ""));
  }
}

void generated_column(const Analysis& analysis, Report& report) {
  const bool overrides =
      std::ranges::count(analysis.statement.tokens, "overriding"_kw, &sql::Token::keyword) > 0;
  for (const Meeting& meeting : stored_values(analysis)) {
    const catalog::Column& column = *meeting.column;
    if (!column.generated && (!column.always_assigned || (overrides && meeting.inserted))) continue;
    if (meeting.value.is(NodeKind::literal, "default"_kw) ||
        meeting.value.constant().kind == Constant::Kind::null)
      continue;
    report.add(meeting.value,
               fmt::format("{} is always generated, so it takes no value.",
                           label_of(analysis, meeting.item, column)),
               fmt::format("Leave {} out.", column.name));
  }
}

void and_in_set(const Analysis& analysis, Report& report) {
  for (const Node assignment : analysis.nodes(NodeKind::set_item)) {
    const Node value = assignment.second(), meant = value.first(), rest = value.second();
    if (!value.is(NodeKind::conjunction) || rest.comparison() != equal || !rest.first().column()) continue;
    if (!meant.is(NodeKind::literal) && !meant.is(NodeKind::placeholder)) continue;
    const std::string target = assignment.first().excerpt();
    report.add(value,
               fmt::format("AND makes one condition of {}, so {} is set to its truth, and {} is not set.",
                           value.excerpt(), target, rest.first().excerpt()),
               fmt::format("Use a comma: SET {} = {}, {}.", target, meant.excerpt(), rest.excerpt()));
  }
}

void equals_null(const Analysis& analysis, Report& report) {
  for (const Node null : analysis.nodes(NodeKind::literal)) {
    if (null.token().keyword != "null"_kw) continue;
    const Node value = null.wrapped(), user = value.parent();
    const Node list =
        null.parent().is(NodeKind::row) && null.parent().parent().is(NodeKind::in) ? null.parent() : Node();
    if (list && list.parent().second() == list) {
      const std::string operand = list.parent().first().excerpt();
      if (list.parent().parent().is(NodeKind::negation)) {
        report.add(null, fmt::format("With NULL in its list, {} NOT IN (...) is true for no row.", operand),
                   "Take NULL out of the list; rows with NULL are left out anyway.");
      } else if (list.second()) {
        // ORMs write `IN (NULL)` for an empty list.
        report.add(Severity::medium, null,
                   fmt::format("NULL in the list matches no row, not even where {} is NULL.", operand),
                   fmt::format("Write {0} IN (...) OR {0} IS NULL.", operand));
      }
    } else if (user.comparison() != none && !user.token().is_symbol("<=>")) {
      const std::string operand = (user.first() == value ? user.second() : user.first()).excerpt();
      report.add(user, fmt::format("{} is true for no row, as is any comparison with NULL.", user.excerpt()),
                 fmt::format("Write {} IS {}NULL.", operand, user.comparison() == equal ? "" : "NOT "));
    } else if (user.is(NodeKind::when) && user.first() == value &&
               !user.parent().first().is(NodeKind::when)) {
      const std::string operand = user.parent().first().excerpt();
      report.add(user, fmt::format("CASE {} WHEN NULL never matches.", operand),
                 fmt::format("Write CASE WHEN {} IS NULL.", operand));
    }
  }
}

}  // namespace sluice::advice
