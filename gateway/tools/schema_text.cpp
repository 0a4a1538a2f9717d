#include <fmt/core.h>

#include <algorithm>

#include "access/names.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "sql/literals.hpp"
#include "tools/schema_parts.hpp"

namespace sluice::tools {
namespace {

/// The standard's long names for types, and short ones that mean the same.
constexpr std::pair<std::string_view, std::string_view> short_type_names[] = {
    {"character varying", "varchar"}, {" without time zone", ""}};

class TableWriter {
 public:
  TableWriter(const access::View& view, const access::VisibleShape& shape) : view_(view), shape_(shape) {}

  TableText write() && {
    const catalog::Table& table = shape_.table;
    add(fmt::format("{} {}{}{}", table.kind.empty() ? "table" : brief(table.kind),
                    shown_name(view_.session(), table),
                    shape_.rows ? fmt::format(" (~{} rows)", *shape_.rows) : "", remark(table.description)));
    if (shape_.columns.empty())
      add("  -- It shows no columns. If it is a view, what it selects may be gone.");
    for (std::size_t i = 0; i < shape_.columns.size(); ++i) {
      if (!shape_.columns[i].internal) add_column(shape_.columns[i], shape_.sights[i]);
    }
    for (const catalog::Key& key : shape_.keys) {
      if (key.columns.size() > 1 && is_on_columns(key)) add_key(key);
    }
    if (shape_.indexes) {
      for (const catalog::Index& index : *shape_.indexes) add_index(index);
    }
    return std::move(text_);
  }

 private:
  using Kind = catalog::Key::Kind;

  static bool is_on_columns(const catalog::Key& key) { return std::ranges::count(key.columns, "") == 0; }

  void add(std::string line) { text_.lines.push_back(std::move(line)); }

  std::string brief(std::string_view text) {
    constexpr std::size_t longest = 300;
    text_.shortened |= text.size() > longest;
    return sql::comment_text(utf8::prefix(text, longest)) + (text.size() > longest ? "..." : "");
  }

  std::string remark(std::string_view text) { return trim(text).empty() ? "" : " -- " + brief(trim(text)); }

  std::string list_of(std::span<const std::string> names) const {
    std::vector<std::string> shown;
    for (const std::string& name : names) shown.push_back(shown_name(view_.session(), name));
    return '(' + join(shown) + ')';
  }

  std::string target_of(const catalog::Key& key) const {
    if (key.target_table.empty()) return "-> another table";
    const catalog::Table target = {
        key.target_schema, key.target_table, {}, {}, {}, key.target_schema == view_.session().schema};
    return "-> " + shown_name(view_.session(), target) +
           (std::ranges::count(key.target_columns, "") == 0 ? list_of(key.target_columns) : "");
  }

  std::string type_of(const catalog::Column& column) {
    constexpr std::size_t most_values = 40;
    std::string type = column.type;
    if (!column.values.empty()) type.erase(std::min(type.size(), type.find("('")));  // They follow.
    for (const auto& [full, short_name] : short_type_names) {
      if (const std::size_t at = type.find(full); at != type.npos) type.replace(at, full.size(), short_name);
    }
    type = type.empty() ? "" : ' ' + brief(type);
    if (column.values.empty()) return type;

    const bool are_numbers = column.family != catalog::Family::text;
    std::vector<std::string> values;
    for (const std::string& value :
         std::span(column.values).first(std::min(most_values, column.values.size()))) {
      std::string quoted = "'";
      for (const char c : value) quoted.append(c == '\'' ? 2 : 1, c);
      values.push_back(are_numbers && sql::is_number_literal(value) ? value : brief(quoted + '\''));
    }
    if (values.size() < column.values.size())
      values.push_back(fmt::format("and {} more", column.values.size() - values.size()));
    return fmt::format("{} {} ({})", type, column.holds_several ? "of" : "in", join(values));
  }

  void add_column(const catalog::Column& column, access::Sight sight) {
    std::string line = "  " + shown_name(view_.session(), column.name) + type_of(column), targets;
    bool is_primary = false, is_unique = false;
    for (const catalog::Key& key : shape_.keys) {
      if (key.columns.size() != 1 || key.columns[0] != column.name) continue;
      is_primary |= key.kind == Kind::primary;
      is_unique |= key.kind == Kind::unique;
      if (key.kind == Kind::foreign) targets += ' ' + target_of(key);
    }
    line +=
        is_primary ? " PK" : std::string(column.nullable ? "" : " not null") + (is_unique ? " unique" : "");
    if (column.auto_assigned) {
      line += " auto";
    } else if (column.default_value) {
      line += (column.generated ? " " : " default ") +
              (column.default_value->empty() ? "''" : brief(*column.default_value));
    }
    if (column.hidden) line += " invisible";
    if (sight == access::Sight::masked) line += " masked";
    add(line + targets + remark(column.remarks));
  }

  void add_key(const catalog::Key& key) {
    const std::string columns = list_of(key.columns);
    if (key.kind == Kind::foreign) return add("  FK " + columns + ' ' + target_of(key));
    add((key.kind == Kind::primary ? "  PK " : "  unique ") + columns);
  }

  void add_index(const catalog::Index& index) {
    std::vector<std::string> columns, parts;
    for (const catalog::Index::Part& part : index.parts) {
      columns.push_back(part.column);
      const std::string expression = part.expression.empty() ? "an expression" : brief(part.expression);
      parts.push_back((part.column.empty() ? expression : shown_name(view_.session(), part.column)) +
                      (part.prefix ? " prefix" : "") + (part.descending ? " desc" : ""));
    }
    const auto is_its_key = [&](const catalog::Key& key) {
      return key.kind != Kind::foreign && key.columns == columns && is_on_columns(key);
    };
    if (index.unique && !index.partial && std::ranges::any_of(shape_.keys, is_its_key)) return;
    add(fmt::format("  {}index {}{} ({}){}", index.unique ? "unique " : "", sql::comment_text(index.name),
                    index.method.empty() || index.method == "btree" ? "" : " using " + brief(index.method),
                    join(parts),
                    !index.partial            ? ""
                    : index.condition.empty() ? " partial"
                                              : " where " + brief(index.condition)));
  }

  const access::View& view_;
  const access::VisibleShape& shape_;
  TableText text_;
};

}  // namespace

std::string shown_name(const source::Session& session, std::string_view name) {
  return sql::comment_text(access::spelled(session, name));
}

std::string shown_name(const source::Session& session, const catalog::Table& table) {
  return sql::comment_text(access::spelled(session, table));
}

TableText text_of_table(const access::View& view, const access::VisibleShape& shape) {
  return TableWriter(view, shape).write();
}

}  // namespace sluice::tools
