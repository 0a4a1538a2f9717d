#include "mybatis/reverse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "mybatis/names.hpp"
#include "mybatis/surroundings.hpp"
#include "mybatis/value.hpp"
#include "mybatis/wrapper_conditions.hpp"

namespace sluice::mybatis {
namespace {

using advice::Node;
using sql::NodeKind;
using sql::operator""_kw;

constexpr std::array<std::pair<NodeKind, std::string_view>, 14> beyond_wrappers{{
    {NodeKind::with, "a WITH clause"},
    {NodeKind::set_operation, "UNION, INTERSECT or EXCEPT"},
    {NodeKind::join, "a join"},
    {NodeKind::derived_table, "a subquery"},
    {NodeKind::subquery, "a subquery"},
    {NodeKind::table_function, "a table function"},
    {NodeKind::window, "a window function"},
    {NodeKind::lock, "a locking read"},
    {NodeKind::into, "INTO"},
    {NodeKind::on_conflict, "an upsert"},
    {NodeKind::returning, "RETURNING"},
    {NodeKind::merge, "MERGE"},
    {NodeKind::explain, "EXPLAIN"},
    {NodeKind::show, "SHOW"},
}};

std::string chained(const Calls& calls) {
  std::string text;
  for (const std::string& call : calls) text += "\n    " + call;
  return text;
}

class WrapperWriter {
 public:
  WrapperWriter(const sql::Statement& statement, JavaTarget& target, Notes& notes)
      : statement_(statement), root_(statement, statement.root), target_(target), notes_(notes) {}

  std::string java() {
    refuse_what_is_beyond();
    if (root_.is(NodeKind::insert)) return insert();
    if (const auto& entity = target_.entity();
        entity && std::ranges::count(entity->fields, true, &Entity::Field::is_logic) > 0) {
      notes_.add(target_.type() +
                 " has @TableLogic, so MyBatis-Plus also passes over deleted rows, and deletes by UPDATE.");
    }
    return root_.is(NodeKind::query) ? select() : change();
  }

 private:
  void refuse_what_is_beyond() const {
    if (!statement_.analysed) throw Inexpressible("this kind of statement");
    for (const auto& row : beyond_wrappers) {
      if (std::ranges::count(statement_.tree.nodes, row.first, &sql::Node::kind) > 0)
        throw Inexpressible(std::string(row.second));
    }
    if (statement_.items.size() > 1)
      throw Inexpressible(root_.is(NodeKind::insert) ? "INSERT ... SELECT" : "a join");
    if (statement_.tables.empty()) throw Inexpressible("a statement without a table");
    // The tree has no node for options such as IGNORE, FORCE INDEX or WITH ROLLUP.
    static constexpr sql::KeywordSet options(
        "ignore force use only rollup ties percent nulls tablesample partition indexed "
        "sql_calc_found_rows straight_join low_priority overriding");
    std::set<std::uint32_t> name_ends;
    for (const sql::Node& node : statement_.tree.nodes) {
      if (node.kind == NodeKind::column || node.kind == NodeKind::name) name_ends.insert(node.span.end);
    }
    for (const sql::Token& token : statement_.tokens) {
      if (options.has(token.keyword) && !name_ends.contains(token.span.end))
        throw Inexpressible(std::string(statement_.text(token.span)));
    }
    if (statement_.tokens[0].keyword == "replace"_kw || statement_.tokens[1].keyword == "or"_kw)
      throw Inexpressible("an upsert");
  }

  void add_where(Calls& calls, Node owner) {
    const Node where = owner.child(NodeKind::where);
    if (!where && !root_.is(NodeKind::query)) notes_.add("There is no WHERE, so this changes every row.");
    if (!where) return;
    for (std::string& call : condition_calls(where.first(), target_)) calls.push_back(std::move(call));
  }

  std::string getters(const std::vector<Node>& columns) {
    std::vector<std::string> all;
    all.reserve(columns.size());
    for (const Node column : columns) all.push_back(target_.getter(column));
    return join(all);
  }

  static bool is_plain_column(Node node) { return node.column() != nullptr && !node.column()->star; }

  /// A wrapper's own SELECT has no alias for the table.
  static std::string column_or_sql(Node node) {
    return node.column() != nullptr ? java_string(simple_name(node.text())) : sql_argument(node);
  }

  static std::optional<std::int64_t> row_count(Node clause) {
    if (!clause) return std::nullopt;
    const Value count = Value::number(clause.first().constant().text);
    if (!count.is(Value::Kind::integer) || count.whole() < 0 || count.whole() > INT32_MAX)
      throw Inexpressible("a row limit that is not a plain number");
    return count.whole();
  }

  /// Columns and aliases that are no properties go to a QueryWrapper, before it becomes a lambda one.
  struct Query {
    Calls by_text, by_lambda;
    std::set<std::string> aliases;
    bool counts = false, maps = false;
  };

  void add_outputs(Query& query, Node select) {
    const std::vector<Node> outputs = select.children(NodeKind::output);
    const Node distinct = select.child(NodeKind::distinct);
    if (outputs.empty() || distinct.first()) throw Inexpressible("this list of columns");
    const bool is_distinct = distinct || select.token(1).keyword == "distinct"_kw;
    const Node first = outputs[0].first();
    if (outputs.size() == 1 && !is_distinct) {
      query.counts = is_among(first.text(), "count(*) count(1)") && !select.child(NodeKind::group_by) &&
                     !root_.child(NodeKind::limit);
      if (query.counts || (first.column() != nullptr && first.column()->star)) return;
    }
    std::vector<Node> columns;
    for (const Node output : outputs) {
      if (is_plain_column(output.first()) && !output.second()) columns.push_back(output.first());
      if (output.second()) query.aliases.insert(to_lower(without_quotes(output.second().text())));
    }
    query.maps = columns.size() < outputs.size();
    if (!query.maps && !is_distinct) return query.by_lambda.push_back(".select(" + getters(columns) + ')');
    std::vector<std::string> texts;
    for (const Node output : outputs) {
      std::string& text = texts.emplace_back(column_or_sql(output.first()));
      if (output.second())
        text.replace(text.size() - 1, 1, " AS " + java_string(output.second().text()).substr(1));
    }
    if (is_distinct) texts[0].insert(1, "DISTINCT ");
    query.by_text.push_back(".select(" + join(texts) + ')');
  }

  void add_grouping_and_order(Query& query, Node select) {
    const auto is_property = [&](Node key) {
      return is_plain_column(key) && !query.aliases.contains(to_lower(key.column()->name));
    };
    if (const std::vector<Node> keys = select.child(NodeKind::group_by).children();
        std::ranges::all_of(keys, is_property)) {
      if (!keys.empty()) query.by_lambda.push_back(".groupBy(" + getters(keys) + ')');
    } else {
      for (const Node key : keys) query.by_text.push_back(".groupBy(" + column_or_sql(key) + ')');
    }
    if (const Node having = select.child(NodeKind::having)) {
      if (!select.child(NodeKind::group_by)) throw Inexpressible("HAVING without GROUP BY");
      query.by_lambda.push_back(".having(" + sql_argument(having.first()) + ')');
    }
    const std::vector<Node> keys = root_.child(NodeKind::order_by).children();
    const bool typed = std::ranges::all_of(keys, [&](Node key) { return is_property(key.first()); });
    for (const Node key : keys) {
      if (key.token().keyword == "using"_kw) throw Inexpressible("ORDER BY ... USING");
      (typed ? query.by_lambda : query.by_text)
          .push_back(fmt::format(".orderBy{}({})", key.token().keyword == "desc"_kw ? "Desc" : "Asc",
                                 typed ? target_.getter(key.first()) : column_or_sql(key.first())));
    }
  }

  std::string select() {
    const Node select = root_.first();
    if (!select.is(NodeKind::select)) throw Inexpressible("this form of query");
    Query query;
    add_outputs(query, select);
    add_where(query.by_lambda, select);
    add_grouping_and_order(query, select);

    const std::string& type = target_.type();
    const std::string row = query.maps ? "Map<String, Object>" : type;
    std::string use = query.counts ? fmt::format("Long count = {}.selectCount(wrapper);", target_.mapper())
                                   : fmt::format("List<{}> rows = {}.select{}(wrapper);", row,
                                                 target_.mapper(), query.maps ? "Maps" : "List");
    const auto limit = row_count(root_.child(NodeKind::limit)),
               offset = row_count(root_.child(NodeKind::offset));
    if (limit > 0 && offset && *offset % *limit == 0) {
      use = fmt::format("Page<{}> page = {}.select{}Page(new Page<>({}, {}), wrapper);", row,
                        target_.mapper(), query.maps ? "Maps" : "", *offset / *limit + 1, *limit);
      notes_.add("Paging needs the PaginationInnerInterceptor, which also runs a count.");
    } else if (limit || offset) {
      query.by_lambda.push_back(".last(" + java_string(paging_text()) + ')');
    }
    if (!query.by_text.empty()) query.by_text.emplace_back(".lambda()");
    return fmt::format("LambdaQueryWrapper<{0}> wrapper = new {1}QueryWrapper<{0}>(){2}{3};\n{4}\n", type,
                       query.by_text.empty() ? "Lambda" : "", chained(query.by_text),
                       chained(query.by_lambda), use);
  }

  /// From LIMIT, OFFSET or FETCH on; for a write, from ORDER BY on.
  std::string_view paging_text() const {
    std::uint32_t begin = statement_.span.end;
    for (const Node clause : root_.children()) {
      const bool sorts_write = clause.is(NodeKind::order_by) && !root_.is(NodeKind::query);
      if (!sorts_write && !clause.is(NodeKind::limit) && !clause.is(NodeKind::offset)) continue;
      sql_argument(clause);
      begin = std::min(begin, clause->span.begin);
    }
    return statement_.text({begin, std::max(begin, root_->span.end)});
  }

  std::string change() {
    const bool updates = root_.is(NodeKind::update);
    Calls calls;
    for (const Node item : root_.child(NodeKind::set).children()) {
      if (!is_plain_column(item.first())) throw Inexpressible("setting several columns at once");
      const auto value = target_.value(item.second(), item.first());
      calls.push_back(value ? fmt::format(".set({}, {})", target_.getter(item.first()), *value)
                            : ".setSql(" + sql_argument(item) + ')');
    }
    add_where(calls, root_);
    if (root_.child(NodeKind::limit)) calls.push_back(".last(" + java_string(paging_text()) + ')');
    return fmt::format(
        "Lambda{0}Wrapper<{1}> wrapper = new Lambda{0}Wrapper<{1}>(){2};\nint changed = {3}.{4}wrapper);\n",
        updates ? "Update" : "Query", target_.type(), chained(calls), target_.mapper(),
        updates ? "update(null, " : "delete(");
  }

  std::string insert() {
    std::vector<Node> columns = root_.child(NodeKind::names).children();
    const Node values = root_.body();
    if (columns.empty()) throw Inexpressible("an INSERT without a list of columns");
    if (!values.is(NodeKind::values)) throw Inexpressible("INSERT ... SELECT");
    const std::vector<Node> rows = values.children();
    std::string text;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::vector<Node> row = rows[i].children();
      if (row.size() != columns.size())
        throw Error(ErrorCode::invalid_argument, "The INSERT's columns and values differ in number.");
      const std::string variable = rows.size() == 1 ? "entity" : fmt::format("entity{}", i + 1);
      text += fmt::format("{0} {1} = new {0}();\n", target_.type(), variable);
      for (std::size_t k = 0; k < row.size(); ++k) {
        const auto value = target_.value(row[k], columns[k]);
        if (!value && !is_among(row[k].text(), "default"))
          throw Inexpressible(fmt::format("the value {} for {}", row[k].excerpt(), columns[k].excerpt()));
        if (value == "null")
          notes_.add("MyBatis-Plus leaves out a null property, so the column gets its default.");
        if (value && *value != "null")
          text += fmt::format("{}.{}({});\n", variable, target_.setter(columns[k]), *value);
      }
      text += fmt::format("{}.insert({});\n", target_.mapper(), variable);
    }
    return text;
  }

  const sql::Statement& statement_;
  Node root_;
  JavaTarget& target_;
  Notes& notes_;
};

/// So that MyBatis does not take a part of it for a parameter.
std::string without_tokens(std::string_view sql) {
  std::string out;
  for (std::size_t at = 0; at < sql.size(); ++at) {
    if (sql.substr(at, 2) == "#{" || sql.substr(at, 2) == "${") out += '\\';
    out += sql[at];
  }
  return out;
}

std::string mapper_method(const sql::Statement& statement, JavaTarget& target) {
  std::string sql;
  std::vector<std::string> parameters;
  std::set<std::string> declared;
  std::uint32_t at = statement.span.begin;
  for (const sql::Placeholder& placeholder : statement.placeholders) {
    if (placeholder.span.begin < at) continue;
    sql += without_tokens(statement.text({at, placeholder.span.begin}));
    const std::uint32_t near = placeholder.span.begin - std::min<std::uint32_t>(placeholder.span.begin, 100);
    const std::string column =
        camel_case(compared_with(statement.text({near, placeholder.span.begin})).column);
    const std::string name =
        target.variable(placeholder, !column.empty() && is_digit(column[0]) ? "" : column);
    if (declared.insert(name).second) parameters.push_back(fmt::format("@Param(\"{0}\") Object {0}", name));
    sql += "#{" + name + '}';
    at = placeholder.span.end;
  }
  sql += without_tokens(statement.text({at, statement.span.end}));

  std::vector<std::string> lines;
  for (const std::string_view line : split(trim(sql), '\n'))
    lines.push_back(java_string(std::string(line) + '\n'));
  lines.back().erase(lines.back().size() - 3, 2);
  using Kind = sql::StatementKind;
  const Kind kind = statement.kind;
  const bool reads = kind <= Kind::show || Node(statement, statement.root).child(NodeKind::returning);
  const std::string_view verb = kind <= Kind::show      ? "select"
                                : kind == Kind::insert  ? "insert"
                                : kind == Kind::delete_ ? "delete"
                                                        : "update";
  return fmt::format("@{}({})\n{} {}{}({});\n", reads ? "Select" : capitalized(verb), join(lines, "\n    + "),
                     reads ? "List<Map<String, Object>>" : "int", verb,
                     target.type().empty() ? "Rows" : target.type() + "Rows", join(parameters));
}

}  // namespace

std::string java_for(Project& project, std::string_view sql) {
  const sql::Statement statement = [&] {
    try {
      return sql::parse(sql, project.syntax(), true);
    } catch (const Error& fault) {
      throw Error(ErrorCode::invalid_argument, fault.what());
    }
  }();
  if (std::ranges::count(statement.tree.nodes, NodeKind::further_statement, &sql::Node::kind) > 0) {
    throw Error(ErrorCode::invalid_argument, "Give one statement at a time.");
  }
  JavaTarget target(project, statement);
  try {
    return WrapperWriter(statement, target, project.notes).java();
  } catch (const Inexpressible& obstacle) {
    project.notes.add(fmt::format(
        "A wrapper cannot express {}, so this is a method for the mapper interface.", obstacle.what()));
    return mapper_method(statement, target);
  }
}

}  // namespace sluice::mybatis
