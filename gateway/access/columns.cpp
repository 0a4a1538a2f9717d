#include "access/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "access/guarded.hpp"
#include "access/names.hpp"
#include "access/unknown_engine.hpp"
#include "base/text.hpp"
#include "sql/binding.hpp"
#include "sql/grammar.hpp"

namespace sluice::access {
namespace {

using sql::Binding;
using sql::Index;
using sql::no_index;
using sql::NodeKind;
using sql::operator""_kw;

constexpr std::string_view mask = "'***'";

/// What a node's place in the tree means for the names in it.
struct Place {
  /// The query's outputs are compared or stored, and not just shown.
  bool used = false;
  /// An engine may pass over the block's own tables here, or see more than those.
  bool strays = false;
};

std::vector<Place> places_in(const sql::Statement& statement) {
  const sql::Tree& tree = statement.tree;
  const bool loose_writes = statement.syntax.dialect->grammar.multi_table_writes;
  std::vector<Place> places(tree.nodes.size());
  for (auto index = static_cast<Index>(tree.nodes.size()); index-- > 0;) {
    const sql::Node& node = tree[index];
    if (node.parent == no_index) continue;
    const sql::Node& parent = tree[node.parent];
    Place& place = places[index] = places[node.parent];
    if (node.kind == NodeKind::subquery) {
      const bool tests_existence =
          parent.kind == NodeKind::form && statement.tokens[parent.token].keyword == "exists"_kw;
      place.used = !tests_existence && (place.used || parent.kind != NodeKind::output);
    } else if (node.kind == NodeKind::derived_table || node.kind == NodeKind::cte) {
      place.used = false;
    } else if (node.kind == NodeKind::query) {
      place.used |= parent.kind == NodeKind::insert;
      place.strays = false;
    } else if (node.kind == NodeKind::order_by && parent.kind == NodeKind::query) {
      place.strays = tree.child(node.parent, NodeKind::select) == no_index;
    } else {
      place.strays |=
          node.kind == NodeKind::having ||
          (loose_writes && (node.kind == NodeKind::on_conflict || node.kind == NodeKind::returning));
    }
  }
  return places;
}

std::vector<sql::TableColumns> visible_columns(std::span<const SharedStanding> standings) {
  std::vector<sql::TableColumns> tables(standings.size());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const Sights& sights = standings[i]->sights;
    if (!sights.of_columns.empty()) tables[i] = sights.visible;
  }
  return tables;
}

/// The statement is bound as if denied columns did not exist. The engine knows better, so wherever it could
/// come to another meaning, the text is made to leave it no choice.
class ColumnCheck {
 public:
  ColumnCheck(const source::Session& session, const sql::Statement& statement,
              std::span<const SharedStanding> standings, const Guarded& guarded)
      : session_(session),
        statement_(statement),
        tree_(statement.tree),
        grammar_(statement.syntax.dialect->grammar),
        standings_(standings),
        guarded_(guarded),
        bindings_(sql::bind(statement, visible_columns(standings))),
        places_(places_in(statement)) {}

  std::vector<sql::Edit> run() {
    // Unknown names come first, so that no other refusal depends on whether one is a denied column's.
    for (const Binding& binding : bindings_.columns) require_known(binding);
    if (!bindings_.missing_in_using.empty()) throw UnknownColumn(name_at(bindings_.missing_in_using.front()));
    for (Index node = 0; node < tree_.nodes.size(); ++node) {
      if (tree_[node].kind == NodeKind::insert || tree_[node].kind == NodeKind::merge_action)
        check_insert(node);
    }

    std::vector<Index> judged;
    for (const Binding& binding : bindings_.columns) {
      reference_of(binding).star ? check_star(binding) : check_name(binding);
      judged.push_back(tree_[binding.node].token);
    }
    for (Index node = 0; node < tree_.nodes.size(); ++node) {
      if (tree_[node].kind == NodeKind::names && tree_[tree_[node].parent].kind == NodeKind::join)
        check_using(node);
    }
    for (const sql::NaturalJoin& join : bindings_.natural_joins) spell_out(join);
    check_tokens(statement_, guarded_, judged);
    std::ranges::move(fence_tables(session_, statement_, guarded_), std::back_inserter(edits_));
    return std::move(edits_);
  }

 private:
  using Item = Guarded::Item;

  const sql::ColumnRef& reference_of(const Binding& binding) const {
    return statement_.columns[tree_[binding.node].entry];
  }
  std::string_view name_at(Index node) const { return sql::name_of(statement_, tree_[node].token); }

  bool is_masked(sql::Origin origin) const {
    return origin && standings_[origin.table]->sights.of_visible[origin.column] == Sight::masked;
  }

  const Item* first_item(auto is_sought) const {
    const auto found = std::ranges::find_if(guarded_.items(), is_sought);
    return found == guarded_.items().end() ? nullptr : &*found;
  }

  Error misuse(std::string_view column, sql::Span span) const {
    return {
        ErrorCode::access_denied,
        fmt::format(
            "Column {} is masked for your roles, and is used at {}. It can only be selected as it is, and "
            "then reads ***. Filter, join, group, sort, compute and write with other columns.",
            dotted({}, column), statement_.position(span))};
  }

  void replace(sql::Span span, const std::string& text) {
    // To take away one end of a comment that the server runs would change how it reads all that follows.
    const std::string_view old = statement_.text(span);
    if (old.find("/*") != std::string_view::npos || old.find("*/") != std::string_view::npos)
      throw Guarded::refusal(guarded_.items().front(), "A comment inside a name", "Leave it out");
    edits_.push_back({span, ' ' + text + ' '});
  }

  /// SQLite reads "USA" as a string if it is no column's name.
  bool is_string(const Binding& binding) const {
    const sql::ColumnRef& reference = reference_of(binding);
    return grammar_.string_names && binding.kind == Binding::Kind::unknown && reference.table.empty() &&
           statement_.text(reference.span).starts_with('"');
  }

  /// After an operator, or in the list of IN, it is meant as one.
  bool is_compared_string(const Binding& binding) const {
    if (!is_string(binding)) return false;
    Index operand = binding.node;
    if (tree_[tree_[operand].parent].kind == NodeKind::row) operand = tree_[operand].parent;
    const sql::Node& parent = tree_[tree_[operand].parent];
    return parent.first_child != operand && (parent.kind == NodeKind::infix ||
                                             parent.kind == NodeKind::between || parent.kind == NodeKind::in);
  }

  void put_string(sql::Span span) {
    const std::string_view name = statement_.text(span);
    std::string text = "'";
    for (std::size_t i = 1; i + 1 < name.size(); i += name[i] == '"' ? 2U : 1U)
      text.append(name[i] == '\'' ? 2 : 1, name[i]);
    replace(span, text + '\'');
  }

  void require_known(const Binding& binding) const {
    const sql::ColumnRef& reference = reference_of(binding);
    if (binding.kind != Binding::Kind::unknown || is_compared_string(binding)) return;
    if (is_string(binding) && std::ranges::all_of(reference.name, is_ascii) && !guarded_.denies_any() &&
        !rival_of(binding, {})) {
      return;
    }
    if (binding.item != no_index || reference.table.empty()) throw UnknownColumn(reference.name);
    throw Error(ErrorCode::query_failed,
                fmt::format("Nothing in FROM is called {} at {}.", dotted({}, reference.table),
                            statement_.position(reference.span)));
  }

  /// A column's schema is not compared with that of a table that was named without one.
  bool may_be_outer(const Binding& binding) const {
    return binding.outer || !reference_of(binding).schema.empty();
  }

  /// A guarded item that the engine could take the name to be of, if it had this qualifier.
  const Item* rival_of(const Binding& binding, std::string_view qualifier) const {
    const sql::ColumnRef& reference = reference_of(binding);
    const bool stays = binding.kind == Binding::Kind::column && !may_be_outer(binding) &&
                       !places_[binding.node].strays &&
                       statement_.scopes[reference.scope].kind == sql::Scope::Kind::block;
    return first_item([&](const Item& item) {
      if (stays && item.from.scope != reference.scope) return false;
      if ((qualifier.empty() || binding.item == no_index) && guarded_.is_row_of(item, reference.name))
        return true;
      return (qualifier.empty() || Guarded::answers_to(item, qualifier)) &&
             guarded_.guards(item, reference.name);
    });
  }

  void check_name(const Binding& binding) {
    const sql::ColumnRef& reference = reference_of(binding);
    const Item* own = guarded_.find(binding.item);
    if (own && binding.kind == Binding::Kind::whole_row)
      throw Guarded::refusal(*own, "A whole row as a value", "Name the columns");
    // A UNION's other operands may give its column something to sort by.
    const bool sorts_union = binding.kind == Binding::Kind::output && places_[binding.node].strays &&
                             sql::whole_key(statement_, binding.node) != no_index;
    if (binding.kind != Binding::Kind::ambiguous && !sorts_union && is_masked(binding.origin)) {
      if (!is_shown(binding) || binding.kind != Binding::Kind::column)
        throw misuse(reference.name, reference.span);
      if (own) return put_mask(binding, *own);
    }
    if (binding.kind == Binding::Kind::column && !grammar_.multi_table_writes &&
        sql::is_assigned(statement_, binding.node))
      return;
    if (const Item* rival = rival_of(binding, reference.table)) return leave_no_choice(binding, *rival);
    if (own && !reference.schema.empty() && is_fenced(statement_, *own))
      replace(reference.span, quoted(session_, reference.table) + '.' + quoted(session_, reference.name));
  }

  bool is_shown(const Binding& binding) const {
    return tree_[tree_[binding.node].parent].kind == NodeKind::output && !places_[binding.node].used;
  }

  void put_mask(const Binding& binding, const Item& item) {
    const sql::ColumnRef& reference = reference_of(binding);
    const sql::Node& node = tree_[binding.node];
    if (node.next_sibling != no_index) {
      const bool has_as = statement_.tokens[node.token + 1].keyword == "as"_kw;
      return replace(reference.span, std::string(mask) + (has_as ? "" : " AS"));
    }
    const bool as_written = sql::folding_of(statement_.syntax) == sql::Folding::none;
    replace(reference.span,
            masked(as_written ? reference.name : item.sights.visible[binding.origin.column].name));
  }

  std::string masked(std::string_view name) const {
    return std::string(mask).append(" AS ").append(quoted(session_, name));
  }

  void leave_no_choice(const Binding& binding, const Item& rival) {
    const sql::ColumnRef& reference = reference_of(binding);
    switch (binding.kind) {
      case Binding::Kind::output:
        if (binding.position == 0 || sql::whole_key(statement_, binding.node) == no_index) break;
        return replace(reference.span, std::to_string(binding.position));
      case Binding::Kind::column:
        if (const std::string_view name = name_of_item(binding.item);
            reference.table.empty() && !rival_of(binding, name))
          return replace(reference.span, quoted(session_, name) + '.' + quoted(session_, reference.name));
        break;
      case Binding::Kind::ambiguous:
        throw Error(ErrorCode::query_failed,
                    fmt::format("Column {} at {} is ambiguous. Put its table before it.",
                                dotted({}, reference.name), statement_.position(reference.span)));
      default:
        if (is_compared_string(binding)) return put_string(reference.span);
        if (rival.sights.of(reference.name) == Sight::denied) throw UnknownColumn(reference.name);
    }
    throw Guarded::refusal(
        rival, fmt::format("The name at {}", statement_.position(reference.span)),
        "Give each table an alias of its own and put it before each column, and give outputs new names");
  }

  /// A subquery without an alias is given one.
  std::string_view name_of_item(Index index) {
    const sql::FromItem& item = statement_.items[index];
    if (!item.name.empty()) return item.name;
    const auto [alias, is_new] = new_aliases_.try_emplace(index, fmt::format("subquery {}", index + 1));
    if (is_new)
      replace({tree_[item.node].span.end, tree_[item.node].span.end},
              "AS " + quoted(session_, alias->second));
    return alias->second;
  }

  void check_star(const Binding& binding) {
    const sql::ColumnRef& reference = reference_of(binding);
    const sql::Node& node = tree_[binding.node];
    const Index block = statement_.scopes[reference.scope].owner;
    const Item* covered = first_item([&](const Item& item) {
      if (reference.table.empty()) return item.from.scope == block;
      return (may_be_outer(binding) || item.from.scope == block) &&
             Guarded::answers_to(item, reference.table);
    });
    for (const sql::ItemColumn& column : binding.expansion) {
      if (is_masked(column.origin) && !is_shown(binding)) throw misuse(column.name, reference.span);
    }
    if (!covered && !(covered = guarded_.find(binding.item))) return;

    const sql::Node& output = tree_[node.parent];
    if (output.kind != NodeKind::output || output.span != node.span || binding.expansion.empty() ||
        (!reference.table.empty() && !guarded_.find(binding.item))) {
      throw Guarded::refusal(*covered, fmt::format("The * at {}", statement_.position(reference.span)),
                             "Name the columns");
    }
    // SQLite's RETURNING knows the table by no alias.
    const bool bare = tree_[output.parent].kind == NodeKind::returning && grammar_.string_names;
    std::string list;
    for (std::size_t i = 0; i < binding.expansion.size();) {
      const sql::ItemColumn& column = binding.expansion[i];
      const std::string table =
          bare
              ? ""
              : quoted(session_, reference.table.empty() ? name_of_item(column.item) : reference.table) + '.';
      const std::size_t run = whole_run(binding.expansion, i);
      if (run == 0 && column.name.empty())
        throw Guarded::refusal(*covered, "A * over columns without names", "Name the columns");
      list.append(i == 0 ? "" : ", ").append(run > 0 ? table + '*' : text_for(column, table));
      i += std::max<std::size_t>(run, 1);
    }
    const bool is_table_statement = statement_.tokens[node.token].keyword == "table"_kw;
    replace(reference.span, is_table_statement ? "SELECT " + list + " FROM" : list);
  }

  /// How many columns from `first` on can stay `item.*`: all of an unguarded item's, if no join has merged
  /// any.
  std::size_t whole_run(std::span<const sql::ItemColumn> columns, std::size_t first) const {
    const Index item = columns[first].item;
    if (guarded_.find(item) || std::ranges::binary_search(bindings_.merging_items, item)) return 0;
    const auto rest = columns.subspan(first);
    return static_cast<std::size_t>(
        std::ranges::find_if(rest, [item](const sql::ItemColumn& c) { return c.item != item; }) -
        rest.begin());
  }

  std::string text_for(const sql::ItemColumn& column, const std::string& table) {
    if (is_masked(column.origin)) return masked(column.name);
    const std::string name = quoted(session_, column.name);
    if (column.merged.empty()) return table + name;
    std::string text = "coalesce(" + table + name;
    for (const Index other : column.merged) text += ", " + quoted(session_, name_of_item(other)) + '.' + name;
    return text + ") AS " + name;
  }

  bool lies_in(const Item& item, Index join) const {
    if (item.from.node < tree_[join].first_descendant || item.from.node > join) return false;
    Index right = join;
    while (tree_[right].entry == no_index) {
      const Index first = tree_[right].first_child;
      right = tree_[right].kind == NodeKind::join ? tree_[first].next_sibling : first;
    }
    return statement_.items[tree_[right].entry].scope == item.from.scope;
  }

  void check_joined_name(Index join, std::string_view name, sql::Span span) const {
    const Item* item =
        first_item([&](const Item& each) { return guarded_.guards(each, name) && lies_in(each, join); });
    if (!item) return;
    if (item->sights.of(name) == Sight::masked) throw misuse(name, span);
    throw Guarded::refusal(*item, "This join by column names", "Join with ON");
  }

  void check_using(Index list) const {
    for (Index name = tree_[list].first_child; name != no_index; name = tree_[name].next_sibling) {
      if (statement_.tokens[tree_[name].token].kind == sql::TokenKind::string)
        throw Guarded::refusal(guarded_.items().front(), "A string in USING", "Write the column's name");
      check_joined_name(tree_[list].parent, name_at(name), tree_[name].span);
    }
  }

  /// The engine would also join on columns that the caller cannot see.
  void spell_out(const sql::NaturalJoin& join) {
    const Item* item = first_item([&](const Item& each) { return lies_in(each, join.node); });
    if (!item) return;
    if (!join.names) throw Guarded::refusal(*item, "This NATURAL JOIN", "Join with ON");
    const sql::Token* word = &statement_.tokens[tree_[join.node].token];
    while (word->keyword != "natural"_kw) ++word;
    std::vector<std::string> names;
    for (const std::string_view name : *join.names) {
      check_joined_name(join.node, name, word->span);
      names.push_back(quoted(session_, name));
    }
    replace(word->span, "");
    const std::uint32_t end = tree_[join.node].span.end;
    replace({end, end}, names.empty() ? "ON 1 = 1" : "USING (" + sluice::join(names) + ')');
  }

  void check_insert(Index node) const {
    const Index statement = tree_[node].kind == NodeKind::insert ? node : tree_[node].parent;
    const Item* item = guarded_.find(tree_[tree_.child(statement, NodeKind::table)].entry);
    const Index rows = std::min(tree_.child(node, NodeKind::query), tree_.child(node, NodeKind::values));
    if (!item || rows == no_index) return;
    const Index list = tree_.child(node, NodeKind::names);
    if (list > rows) throw Guarded::refusal(*item, "An INSERT without a column list", "Name the columns");
    for (Index name = tree_[list].first_child; name != no_index; name = tree_[name].next_sibling) {
      const auto is_named = [&](const sql::TableColumn& column) {
        return sql::names_column(statement_.syntax, name_at(name), column.name);
      };
      if (std::ranges::none_of(item->sights.visible, is_named)) throw UnknownColumn(name_at(name));
      if (guarded_.guards(*item, name_at(name))) throw misuse(name_at(name), tree_[name].span);
    }
  }

  const source::Session& session_;
  const sql::Statement& statement_;
  const sql::Tree& tree_;
  const sql::Grammar& grammar_;
  std::span<const SharedStanding> standings_;
  const Guarded& guarded_;
  const sql::Bindings bindings_;
  const std::vector<Place> places_;
  std::vector<sql::Edit> edits_;
  std::map<Index, std::string> new_aliases_;
};

}  // namespace

UnknownColumn::UnknownColumn(std::string_view name)
    : Error(ErrorCode::query_failed, fmt::format("Column \"{}\" does not exist.", dotted({}, name))),
      name_(name) {}

std::vector<sql::Edit> check_columns(const source::Session& session, const sql::Statement& statement,
                                     std::span<const SharedStanding> standings, bool current) {
  const Guarded guarded(statement, standings, current);
  if (guarded.items().empty()) return {};
  check_forms(statement, guarded);
  return ColumnCheck(session, statement, standings, guarded).run();
}

}  // namespace sluice::access
