// Writes that reach more rows than their author means.
#include <fmt/core.h>

#include <algorithm>

#include "advice/risks.hpp"
#include "advice/truth.hpp"
#include "base/text.hpp"
#include "sql/grammar.hpp"

namespace sluice::advice {
namespace {

/// No engine joins more tables in a write that may change several.
constexpr std::size_t most_targets = 64;

/// The items whose rows an UPDATE, DELETE or MERGE changes. `no_index` is one that only a catalog could tell.
std::vector<Index> targets_of(const Analysis& analysis, const Block& block) {
  if (block.role != Role::write || block.node.is(NodeKind::insert) || block.items.empty()) return {};
  if (block.items.size() == 1 || !analysis.statement.syntax.dialect->grammar.multi_table_writes)
    return {block.items[0]};
  std::vector<Index> targets;
  const auto add = [&targets](Index item) {
    if (targets.size() < most_targets && std::ranges::find(targets, item) == targets.end())
      targets.push_back(item);
  };
  for (const Node assignment : block.node.child(NodeKind::set).children()) {
    const std::optional<Reference> column = analysis.reference(assignment.first());
    add(column ? column->item : no_index);
  }
  for (const Node name : block.node.child(NodeKind::names).children()) {
    for (const Index item : std::span(block.items).first(std::min(most_targets, block.items.size()))) {
      if (equal_ignoring_case(analysis.statement.items[item].name, name.token().value)) add(item);
    }
  }
  return targets.empty() ? std::vector{block.items[0]} : targets;
}

/// Which conditions in a write choose among the rows of one of its items, or of any if that is `no_index`.
class Choices {
 public:
  Choices(const Analysis& analysis, const Truths& truths, const Block& block, Index item)
      : first_(block.node->first_descendant) {
    for (Index i = first_; i < block.node.index(); ++i) {
      const Node node = analysis.node(i);
      bool any = node.column() && may_mean(analysis, block, node, item), all = true;
      for (Node child = node.first(); child; child = child.next()) {
        // Under OR, NOT or CASE, a part that is never true leaves the choice to the others.
        const bool is_void = truths.of(child) == Truth::never || truths.of(child) == Truth::null;
        const bool unread = child.is(NodeKind::output) && analysis.block_at(child) &&
                            analysis.block_at(child)->role == Role::existence;
        any |= chooses(child) && !unread;
        all &= chooses(child) || is_void;
      }
      chooses_.push_back(truths.of(node) == Truth::open && any && (all || !node.is(NodeKind::disjunction)));
    }
  }

  bool chooses(Node node) const { return chooses_[node.index() - first_]; }

 private:
  static bool may_mean(const Analysis& analysis, const Block& block, Node column, Index item) {
    const sql::Binding& bound = analysis.binding(column);
    if (bound.item == no_index || bound.kind == sql::Binding::Kind::ambiguous)
      return bound.kind != sql::Binding::Kind::star && bound.kind != sql::Binding::Kind::output;
    return item == no_index ? analysis.block_of(bound.item) == &block : bound.item == item;
  }

  Index first_;
  std::vector<bool> chooses_;
};

/// A write that leaves none of a table's rows out.
struct Sweep {
  const Block* block;
  Index item;
  Node condition;  ///< None if there is no WHERE.
  bool always_true;
};

bool is_restricted(const Analysis& analysis, const Truths& truths, const Block& block, Index target) {
  const Choices choices(analysis, truths, block, target);
  const auto restricts = [&](Node join) {
    return target == no_index ? !block.has_outer_joins : analysis.restricts(join, target);
  };
  bool tied = false;  // To other items, by an outer join.
  for (const Node join : block.joins) {
    const bool by_names = join.child(NodeKind::names) || join.token().keyword == "natural"_kw;
    if (!by_names || (target != no_index && !join.holds(analysis.statement.items[target].node))) continue;
    if (restricts(join)) return true;
    tied = true;
  }
  for (const Condition& condition : block.conditions) {
    const Truth truth = truths.of(condition.node);
    const bool chooses = choices.chooses(condition.node);
    if ((chooses || truth == Truth::never || truth == Truth::null) &&
        (!condition.join || restricts(condition.join)))
      return true;
    tied |= chooses;
  }
  if (tied && block.where) return Choices(analysis, truths, block, no_index).chooses(block.where);
  if (!block.node.is(NodeKind::merge)) return false;
  return std::ranges::all_of(block.node.children(NodeKind::merge_action), [&](Node action) {
    const Node condition = action.child(NodeKind::where);
    const bool changes = action.token().keyword == "update"_kw || action.token().keyword == "delete"_kw;
    return !changes || (condition && choices.chooses(condition));
  });
}

std::vector<Sweep> sweeps_of(const Analysis& analysis, bool with_condition) {
  std::vector<Sweep> sweeps;
  for (const Block& block : analysis.blocks()) {
    const Node condition = block.where ? block.where : block.node.child(NodeKind::on);
    const std::vector<Index> targets = targets_of(analysis, block);
    if (targets.empty() || static_cast<bool>(condition) != with_condition) continue;
    const Truths truths(analysis, block.node);
    for (const Index target : targets) {
      if (is_restricted(analysis, truths, block, target)) continue;
      sweeps.push_back({&block, target == no_index ? block.items[0] : target, condition,
                        condition && truths.of(condition) == Truth::always});
    }
  }
  return sweeps;
}

/// "deletes every row of t"
std::string effect_of(const Analysis& analysis, const Sweep& sweep) {
  return fmt::format("{} {} of {}", sweep.block->node.is(NodeKind::delete_) ? "deletes" : "changes",
                     sweep.block->limit ? "any rows, up to its LIMIT," : "every row",
                     analysis.name_of(sweep.item));
}

/// ", such as id = ?", or nothing.
std::string example_filter(const Analysis& analysis, Index item) {
  if (const catalog::Shape* shape = analysis.shape(item)) {
    for (const catalog::Key& key : shape->keys) {
      if (key.kind == catalog::Key::Kind::primary)
        return fmt::format(", such as {} = ?", join(key.columns, " = ? AND "));
    }
  }
  return "";
}

bool is_bare_outer_column(const Analysis& analysis, Node node) {
  node = node.bare();
  if (!node.column() || !node.column()->table.empty()) return false;
  return analysis.binding(node).kind == sql::Binding::Kind::column && analysis.binding(node).outer;
}

}  // namespace

void no_where(const Analysis& analysis, Report& report) {
  for (const Sweep& sweep : sweeps_of(analysis, false)) {
    report.add(Severity::high, sweep.block->node.token().span,
               fmt::format("The statement has no WHERE{}, so it {}.",
                           sweep.block->items.size() > 1 ? " and no join leaves rows out" : "",
                           effect_of(analysis, sweep)),
               fmt::format("Add a WHERE that picks the rows of {}{}.", analysis.name_of(sweep.item),
                           example_filter(analysis, sweep.item)));
  }
}

void always_true_where(const Analysis& analysis, Report& report) {
  for (const Sweep& sweep : sweeps_of(analysis, true)) {
    const std::string table = analysis.name_of(sweep.item), condition = sweep.condition.first().excerpt();
    report.add(
        sweep.condition.first(),
        sweep.always_true
            ? fmt::format("{} leaves no rows out, so the statement {}.", condition,
                          effect_of(analysis, sweep))
            : fmt::format("{} can be true without regard to the columns of {}, and then the statement {}.",
                          condition, table, effect_of(analysis, sweep)),
        fmt::format("Write a condition that picks the rows of {}{}.", table,
                    example_filter(analysis, sweep.item)));
  }
}

void outer_column(const Analysis& analysis, Report& report) {
  for (const Block& block : analysis.blocks()) {
    if (block.items.empty() ||
        (block.role != Role::membership && block.role != Role::scalar && block.role != Role::existence))
      continue;
    const auto flag = [&](Node column, std::string_view effect) {
      const Index outer = analysis.binding(column).item;
      const std::string inner = analysis.name_of(block.items[0]);
      report.add(
          column,
          fmt::format("{0} has no column {1}, so the subquery takes {1} from the outer {2}, and {3}.", inner,
                      column.excerpt(), analysis.name_of(outer), effect),
          fmt::format("Name a column of {}, with its table's name before it; if the outer one is meant, "
                      "write {}.{}.",
                      inner, analysis.statement.items[outer].name, column.excerpt()));
    };
    for (const Node output : block.outputs) {
      if (block.role != Role::existence && is_bare_outer_column(analysis, output))
        flag(output.bare(), "gives each row its own value back");
    }
    // To compare an outer column with an inner one is the usual way to correlate.
    for (const Condition& condition : block.conditions) {
      const Node operand = condition.node.first();
      if (is_bare_outer_column(analysis, operand) && block.references_in(condition.node).empty() &&
          !operand.next().is(NodeKind::subquery))
        flag(operand.bare(), "does not filter its own rows by it");
    }
  }
}

}  // namespace sluice::advice
