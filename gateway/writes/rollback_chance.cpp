#include "writes/rollback_chance.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "sql/binding.hpp"
#include "sql/builtin_lists.hpp"

namespace sluice::writes {
namespace {

using sql::Index;
using sql::no_index;
using sql::NodeKind;

/// The clock, chance and the session, as any dialect names them. Some are words, and some are calls.
constexpr std::string_view varying_names =
    "any_value changes connection_id curdate current_date current_role current_setting current_time "
    "current_timestamp current_user curtime found_rows last_insert_id last_insert_rowid lastval localtime "
    "localtimestamp now pg_backend_pid rand random random_bytes randomblob row_count rownum session_user "
    "statement_timestamp sys_guid sysdate system_user total_changes transaction_timestamp user utc_date "
    "utc_time "
    "utc_timestamp uuid uuid_short uuid_v4 uuid_v7";

/// Each reads the clock if it has at most so many arguments.
constexpr std::pair<std::string_view, std::uint32_t> clock_defaults[] = {
    {"date datetime julianday time unix_timestamp unixepoch", 0}, {"age encrypt strftime", 1}};

constexpr std::string_view clock_strings = "'now' 'today' 'tomorrow' 'yesterday'";

/// Window functions that tell rows apart even where ORDER BY does not.
constexpr std::string_view counting_windows = "first_value lag last_value lead nth_value ntile row_number";

bool varies_by_name(const sql::Call& call) {
  const std::string name = to_lower(call.name);
  return sql::lists_word(varying_names, name) || std::ranges::any_of(clock_defaults, [&](const auto& group) {
           return call.arguments <= group.second && sql::lists_word(group.first, name);
         });
}

}  // namespace

Chance::Chance(const access::View& view, const Clauses& clauses,
               std::span<const std::optional<access::VisibleShape>> shapes)
    : clauses_(clauses), write_(clauses.statement()), shapes_(shapes) {
  std::vector<catalog::Namesakes<catalog::Function>> overloads;
  if (view.session().has(SLUICE_LISTS_FUNCTIONS) && !write_.calls.empty()) {
    std::vector<std::string_view> names;
    for (const sql::Call& call : write_.calls) names.push_back(call.name);
    overloads = view.catalog.functions(view.lease, names, view.age);
  }
  for (std::size_t i = 0; i < write_.calls.size(); ++i) {
    const sql::Call& call = write_.calls[i];
    varying_calls_.push_back(
        varies_by_name(call) ||
        (overloads.empty() ? sql::judge_call(write_.syntax, call).kind != sql::FunctionVerdict::Kind::harmless
                           : std::ranges::any_of(*overloads[i], &catalog::Function::is_volatile)));
  }
}

std::optional<std::string> Chance::in(Index node) const {
  if (node == no_index) return std::nullopt;
  for (Index inner = write_.tree[node].first_descendant; inner <= node; ++inner) {
    if (auto found = at(inner)) return found;
  }
  return std::nullopt;
}

std::optional<std::string> Chance::at(Index node) const {
  const sql::Tree& tree = write_.tree;
  const sql::Node& self = tree[node];
  const sql::Token& first = write_.tokens[self.token];
  const auto itself = [&] { return std::string(utf8::prefix(clauses_.text(node), 60)); };
  const auto around = [&](NodeKind kind) {
    Index outer = self.parent;
    while (outer != no_index && tree[outer].kind != kind) outer = tree[outer].parent;
    return outer;
  };
  const auto ties = [&](std::string_view what, Index order_by, Index select) -> std::optional<std::string> {
    if (leaves_no_ties(order_by, select)) return std::nullopt;
    return std::string(what) + " without an ORDER BY that has a unique key";
  };

  switch (self.kind) {
    case NodeKind::variable:
    case NodeKind::assignment:
    case NodeKind::next_value:
      return itself();
    case NodeKind::literal:
    case NodeKind::placeholder:
    case NodeKind::form:
      if (first.kind == sql::TokenKind::word
              ? sql::lists_word(varying_names, to_lower(first.value))
              : self.kind != NodeKind::form && sql::lists_word(clock_strings, to_lower(itself()))) {
        return itself();
      }
      return std::nullopt;
    case NodeKind::call: {
      if (varying_calls_[self.entry]) return itself();
      const std::string name = to_lower(write_.calls[self.entry].name);
      const Index window = tree.child(node, NodeKind::window);
      if (window == no_index || !sql::lists_word(counting_windows, name)) return std::nullopt;
      return ties(name + "()", tree.child(window, NodeKind::order_by), around(NodeKind::select));
    }
    case NodeKind::table:
      if (std::ranges::count(clauses_.tokens(self.span), "tablesample", &sql::Token::value) == 0)
        return std::nullopt;
      return "TABLESAMPLE";
    case NodeKind::distinct:
      if (self.first_child == no_index) return std::nullopt;
      return ties("DISTINCT ON", tree.child(around(NodeKind::query), NodeKind::order_by), self.parent);
    case NodeKind::limit:
    case NodeKind::offset:
      if (self.parent == write_.root) return std::nullopt;
      return ties("a LIMIT", tree.child(self.parent, NodeKind::order_by),
                  tree.child(self.parent, NodeKind::select));
    default:
      return std::nullopt;
  }
}

/// Whether the query reads one table and sorts by all of a key of it.
bool Chance::leaves_no_ties(Index order_by, Index select) const {
  const sql::Tree& tree = write_.tree;
  if (order_by == no_index || select == no_index) return false;
  const Index from = tree.child(select, NodeKind::from);
  if (from == no_index || clauses_.children(from).size() != 1 ||
      tree[tree[from].first_child].kind != NodeKind::table)
    return false;
  const sql::FromItem& item = write_.items[tree[tree[from].first_child].entry];
  if (item.kind != sql::FromItem::Kind::table || item.renames_columns || !shapes_[item.target]) return false;

  const catalog::Shape& shape = *shapes_[item.target];
  const std::vector<Index> sort_keys = clauses_.children(order_by);
  const auto sorts_by = [&](const std::string& name) {
    const auto column = std::ranges::find(shape.columns, name, &catalog::Column::name);
    return column != shape.columns.end() && !column->nullable &&
           std::ranges::any_of(sort_keys, [&](Index key) {
             const sql::Node& value = tree[tree[key].first_child];
             return value.kind == NodeKind::column &&
                    sql::names_column(write_.syntax, write_.columns[value.entry].name, name);
           });
  };
  return std::ranges::any_of(shape.keys, [&](const catalog::Key& key) {
    return key.kind != catalog::Key::Kind::foreign && std::ranges::all_of(key.columns, sorts_by);
  });
}

}  // namespace sluice::writes
