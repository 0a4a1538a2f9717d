#include "mybatis/crud.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "mybatis/entity.hpp"
#include "mybatis/names.hpp"
#include "mybatis/parameter_literals.hpp"
#include "mybatis/sample_values.hpp"
#include "sql/grammar.hpp"

namespace sluice::mybatis {
namespace {

const JavaClass& find_entity_class(Project& project, const std::string& path, const std::string& name) {
  if (path.empty() && name.empty()) throw Error(ErrorCode::invalid_argument, "Give filePath or className.");
  std::vector<const JavaClass*> found;
  std::string advice = "Give the .java file of an entity.";
  if (path.empty()) {
    found = project.classes(name, "", Need::vital);
    const auto close =
        found.empty() ? close_names(simple_name(name), project.class_names()) : std::vector<std::string>();
    if (!close.empty()) advice = "Close names: " + join(close) + '.';
  } else if (const std::string located = project.workspace().locate(path); is_java(located)) {
    for (const JavaClass& one : project.java(located).classes) {
      if (name.empty() ? one.outer == nullptr || one.annotation("TableName") != nullptr
                       : one.name == simple_name(name))
        found.push_back(&one);
    }
  }
  std::erase_if(found, [](const JavaClass* one) { return one->kind != JavaClass::Kind::class_; });
  if (found.empty()) {
    throw Error(ErrorCode::source_not_found,
                fmt::format("There is no class {}in {}. {}", name.empty() ? "" : "'" + excerpt(name) + "' ",
                            path.empty() ? "the workspace" : excerpt(path, 300), advice));
  }
  std::stable_partition(found.begin(), found.end(),
                        [](const JavaClass* one) { return one->annotation("TableName") != nullptr; });
  if (found.size() > 1) {
    std::vector<std::string> names;
    names.reserve(found.size());
    for (const JavaClass* one : found) names.push_back(one->qualified_name);
    project.notes.add("Several classes fit, and the first is taken: " + excerpt(join(names), 500) + '.');
  }
  return *found.front();
}

class CrudWriter {
  using Field = Entity::Field;

 public:
  CrudWriter(Project& project, Entity entity)
      : project_(project), syntax_(project.syntax()), entity_(std::move(entity)) {}

  std::vector<Produced> statements() {
    const JavaClass& type = *entity_.type;
    if (entity_.fields.empty())
      throw Error(ErrorCode::source_not_found, type.name + " has no field that maps to a column.");
    add_notes();
    const auto made = [&](std::string_view method, std::string sql) {
      return Produced{std::move(sql), fmt::format("{}.{}", type.name, method), type.file->path, type.line};
    };
    return {made("insert", insert()), made("updateById", update()), made("selectById", select()),
            made("deleteById", remove())};
  }

 private:
  const Field& key() const { return entity_.fields.front(); }

  const Field* marked(bool Field::*mark) const {
    const auto found = std::ranges::find(entity_.fields, true, mark);
    return found == entity_.fields.end() ? nullptr : &*found;
  }

  void add_notes() {
    Notes& notes = project_.notes;
    notes.add("The values are samples. MyBatis-Plus's global settings, such as table-prefix, are not read.");
    if (!entity_.names_table) notes.add("No @TableName names the table, so its name comes from the class's.");
    if (!key().is_key)
      notes.add("There is no @TableId and no field id, so " + key().name + " is taken as the key.");
    if (key().generated) notes.add(key().column + " is IdType.AUTO, so the INSERT leaves it out.");
    if (marked(&Field::is_logic) != nullptr)
      notes.add("With @TableLogic, the DELETE is an UPDATE, and the others pass over deleted rows.");
    if (!entity_.unknown.empty())
      notes.add("Not in the workspace, so columns or names may be missing: " + join(entity_.unknown) + '.');
  }

  /// In the dialect's quotes, if it has quotes or needs them.
  std::string name(std::string_view written) {
    std::vector<std::string> parts;
    for (const std::string_view part : split(written, '.')) {
      const std::string_view bare = without_quotes(part);
      const bool needs_quotes = bare.empty() || sql::is_reserved(*syntax_.dialect, bare) ||
                                leading_name(bare) != bare || is_digit(bare[0]);
      if (bare == part && needs_quotes)
        project_.notes.add(excerpt(bare) +
                           " needs quotes in SQL, which MyBatis-Plus adds only if the annotation has them.");
      const char quote = syntax_.dialect->grammar.lexicon.double_quoted_strings ? '`' : '"';
      std::string quoted(1, quote);
      for (const char c : bare) quoted.append(c == quote ? 2 : 1, c);
      parts.push_back(bare == part && !needs_quotes ? std::string(bare) : quoted + quote);
    }
    return join(parts, ".");
  }

  std::string sample(const Field& field, int ordinal) {
    ValueType type = type_named(field.type.type.name);
    if (field.type.type.name == "[]" && is_among(field.type.element().type.name, "byte"))
      return sql::binary_literal(syntax_, "sample");
    if (type == ValueType::unknown && (field.type.is_list() || field.type.is_map()))
      return field.type.is_list() ? "'[]'" : "'{}'";
    const JavaClass* own = type == ValueType::unknown ? class_of(project_, field.type) : nullptr;
    if (own != nullptr && own->constants.empty()) return "'{}'";
    if (own != nullptr) {
      const auto stored = std::ranges::find_if(
          own->fields, [](const JavaField& one) { return one.annotation("EnumValue") != nullptr; });
      if (stored == own->fields.end()) return sql::string_literal(syntax_, own->constants.front().name);
      type = type_named(stored->type.name);
    }
    return literal_of(sample_value(type, field.name, ordinal), syntax_);
  }

  /// What the logic column holds in a live or a deleted row.
  std::string flag(const Field& field, bool deleted) const {
    const std::string& given = deleted ? field.deleted_value : field.live_value;
    const ValueType type = type_named(field.type.type.name);
    if (is_among(given, "null")) return "NULL";
    if (given.empty() && type >= ValueType::date && type <= ValueType::timestamp)
      return deleted ? "CURRENT_TIMESTAMP" : "NULL";
    std::string value = given.empty() ? std::to_string(deleted ? 1 : 0) : given;
    if (type == ValueType::boolean && is_among(value, "0 1"))
      return std::string(sql::boolean_literal(syntax_, value == "1"));
    return type == ValueType::text ? sql::string_literal(syntax_, value) : value;
  }

  std::string where(const Field* version = nullptr) {
    std::string text = fmt::format("WHERE {} = {}", name(key().column), sample(key(), 0));
    if (version != nullptr) text += fmt::format(" AND {} = {}", name(version->column), sample(*version, 0));
    if (const Field* logic = marked(&Field::is_logic)) {
      const std::string live = flag(*logic, false);
      text += fmt::format(" AND {} {} {}", name(logic->column), live == "NULL" ? "IS" : "=", live);
    }
    return text;
  }

  std::string insert() {
    std::vector<std::string> columns, values;
    for (const Field& field : entity_.fields) {
      if (!field.inserted || (field.generated && entity_.fields.size() > 1)) continue;
      columns.push_back(name(field.column));
      values.push_back(field.is_logic ? flag(field, false) : sample(field, 0));
    }
    return fmt::format("INSERT INTO {} ({})\nVALUES ({})", name(entity_.table), join(columns), join(values));
  }

  std::string update() {
    std::vector<std::string> changes;
    for (const Field& field : std::span(entity_.fields).subspan(1)) {
      if (!field.updated || field.is_logic) continue;
      const std::string column = name(field.column);
      std::string value = field.update;
      if (value.empty())
        value = field.is_version && type_named(field.type.type.name) == ValueType::integer ? "%s + 1" : "";
      if (const std::size_t at = value.find("%s"); at != std::string::npos) value.replace(at, 2, column);
      changes.push_back(column + " = " + (value.empty() ? sample(field, 1) : value));
    }
    if (changes.empty()) changes.push_back(fmt::format("{0} = {0}", name(key().column)));
    return fmt::format("UPDATE {}\nSET {}\n{}", name(entity_.table), join(changes),
                       where(marked(&Field::is_version)));
  }

  std::string select() {
    std::vector<std::string> columns;
    for (const Field& field : entity_.fields) {
      if (field.selected) columns.push_back(name(field.column));
    }
    return fmt::format("SELECT {}\nFROM {}\n{}", join(columns), name(entity_.table), where());
  }

  std::string remove() {
    const Field* logic = marked(&Field::is_logic);
    if (logic == nullptr) return fmt::format("DELETE FROM {}\n{}", name(entity_.table), where());
    return fmt::format("UPDATE {}\nSET {} = {}\n{}", name(entity_.table), name(logic->column),
                       flag(*logic, true), where());
  }

  Project& project_;
  const sql::Syntax& syntax_;
  Entity entity_;
};

}  // namespace

std::vector<Produced> crud_statements(Project& project, const std::string& path,
                                      const std::string& class_name) {
  return CrudWriter(project, entity_of(project, find_entity_class(project, path, class_name), Need::vital))
      .statements();
}

}  // namespace sluice::mybatis
