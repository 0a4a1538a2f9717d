#include "mybatis/java_target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "mybatis/names.hpp"
#include "mybatis/value.hpp"
#include "sql/literals.hpp"

namespace sluice::mybatis {
namespace {

using advice::Constant;

constexpr std::string_view java_keywords =
    "abstract assert boolean break byte case catch char class const continue default do double else enum "
    "extends false "
    "final finally float for goto if implements import instanceof int interface long native new null package "
    "private "
    "protected public return short static strictfp super switch synchronized this throw throws transient "
    "true try void "
    "volatile while wrapper page rows count entity sql w";

enum class Source : std::uint8_t { whole, number, day, moment, text };

/// How a value becomes one of a property's type.
struct Conversion {
  std::string_view types;
  Source source;
  std::string_view form;
};

constexpr std::array<Conversion, 16> conversions{{
    {"Integer int", Source::whole, "{}"},
    {"Long", Source::whole, "{}L"},
    {"Short", Source::whole, "(short) {}"},
    {"Byte", Source::whole, "(byte) {}"},
    {"Double", Source::number, "{}d"},
    {"Float", Source::number, "{}f"},
    {"BigDecimal", Source::number, "new BigDecimal(\"{}\")"},
    {"BigInteger", Source::whole, "new BigInteger(\"{}\")"},
    {"LocalDate", Source::day, "LocalDate.parse({})"},
    {"LocalDateTime", Source::day, "LocalDate.parse({}).atStartOfDay()"},
    {"LocalDateTime", Source::moment, "java.sql.Timestamp.valueOf({}).toLocalDateTime()"},
    {"Date", Source::day, "java.sql.Date.valueOf({})"},
    {"Date Timestamp", Source::moment, "java.sql.Timestamp.valueOf({})"},
    {"LocalTime", Source::text, "LocalTime.parse({})"},
    {"UUID", Source::text, "UUID.fromString({})"},
    {"String", Source::text, "{}"},
}};

/// Whether `text` starts like `shape`, in which 0 is any digit.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text.substr(0, shape.size()), shape,
                            [](char c, char wanted) { return wanted == '0' ? is_digit(c) : c == wanted; });
}

bool is_source(Source source, const std::string& text) {
  switch (source) {
    case Source::whole:
      return Value::number(text).is(Value::Kind::integer);
    case Source::number:
      return sql::is_number_literal(text);
    case Source::day:
      return text.size() == 10 && has_shape(text, "0000-00-00");
    case Source::moment:
      return has_shape(text, "0000-00-00 00:00:00") &&
             text.find_first_not_of(".0123456789", 19) == std::string::npos;
    default:
      return true;
  }
}

std::optional<std::string> converted(const Constant& constant, std::string_view type) {
  const bool is_boolean = constant.kind == Constant::Kind::boolean;
  const std::string text = is_boolean ? std::to_string(static_cast<int>(constant.number)) : constant.text;
  if (is_among(type, "boolean") && is_among(text, "0 1")) return text == "1" ? "true" : "false";
  const std::int64_t whole = Value::number(text).whole();
  for (const Conversion& conversion : conversions) {
    if (!is_among(type, conversion.types) || !is_source(conversion.source, text)) continue;
    if (conversion.form == "{}" && conversion.source == Source::whole &&
        whole != static_cast<std::int32_t>(whole))
      continue;
    // Java reads a leading zero as octal.
    const std::string written = conversion.source == Source::whole    ? std::to_string(whole)
                                : conversion.source == Source::number ? text
                                                                      : java_string(text);
    return fmt::format(fmt::runtime(conversion.form), written);
  }
  return std::nullopt;
}

/// As the text has it, since the tree's is folded.
std::string_view written_name(const sql::Statement& statement, sql::Span span) {
  return without_quotes(trim(simple_name(statement.text(span))));
}

}  // namespace

std::string java_string(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    if (c == ' ' || !is_blank(c)) {
      out += c;
    } else {
      out += c == '\n'   ? "\\n"
             : c == '\t' ? "\\t"
             : c == '\r' ? "\\r"
                         : fmt::format("\\{:03o}", static_cast<int>(c));
    }
  }
  return out + '"';
}

JavaTarget::JavaTarget(Project& project, const sql::Statement& statement)
    : statement_(statement), notes_(project.notes) {
  const auto written = std::ranges::find(statement.tables, true, &sql::TableRef::written);
  const sql::TableRef* table = written != statement.tables.end() ? &*written
                               : statement.tables.empty()        ? nullptr
                                                                 : statement.tables.data();
  if (table == nullptr) return;
  const std::string_view name = written_name(statement, table->span);
  entity_ = entity_for_table(project, name);
  type_ = entity_ ? entity_->type->name : capitalized(camel_case(name));
  if (type_.empty() || is_digit(type_[0])) type_.insert(0, "Table");
  notes_.add(entity_ ? fmt::format("The entity is {}, in {}.", type_, entity_->type->file->path)
                     : fmt::format("The workspace has no entity for this table, so {} and its properties are "
                                   "guessed; it needs @TableName({}).",
                                   type_, java_string(excerpt(statement.text(table->span)))));
}

std::string JavaTarget::camel_case_of_type() const {
  std::string_view name = type_;
  for (const std::string_view suffix : {"DO", "PO", "Entity"}) {
    if (name.size() > suffix.size() && name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return camel_case(name);
}

Entity::Field JavaTarget::field(advice::Node column) {
  const std::string_view name = written_name(statement_, column->span);
  if (entity_) {
    if (const Entity::Field* found = entity_->field_for(name)) return *found;
    throw Inexpressible(fmt::format("the column {}, which {} does not map", excerpt(name), type_));
  }
  std::string property = camel_case(name);
  if (property.empty() || is_digit(property[0]) || property == "class")
    throw Inexpressible("the column " + excerpt(name) + ", which is no name for a property");
  if (!equal_ignoring_case(snake_case(property), name))
    notes_.add(fmt::format("{} needs @TableField({}).", property, java_string(excerpt(name))));
  return {.name = std::move(property)};
}

std::string JavaTarget::getter(advice::Node column) {
  const Entity::Field found = field(column);
  const bool primitive = found.type.type.name == "boolean";
  return type_ + "::" +
         (primitive && found.name.starts_with("is") ? found.name
                                                    : (primitive ? "is" : "get") + capitalized(found.name));
}

std::string JavaTarget::setter(advice::Node column) {
  const Entity::Field found = field(column);
  return "set" + capitalized(found.type.type.name == "boolean" && found.name.starts_with("is")
                                 ? found.name.substr(2)
                                 : found.name);
}

std::string JavaTarget::variable(const sql::Placeholder& placeholder, std::string_view hint) {
  std::string& name = variables_[placeholder.number];
  if (!name.empty()) return name;
  name = hint.empty() || is_among(hint, java_keywords) ? "value" : hint;
  if (const unsigned use = ++uses_[name]; use > 1) name += '_' + std::to_string(use);
  notes_.add("Each placeholder is a variable, for you to declare.");
  return name;
}

std::optional<std::string> JavaTarget::value(advice::Node value, advice::Node column) {
  const Entity::Field property = field(column);
  if (value.bare().is(sql::NodeKind::placeholder))
    return variable(statement_.placeholders[value.bare()->entry], property.name);
  const Constant constant = value.constant();
  if (constant.kind == Constant::Kind::none) return std::nullopt;
  if (constant.kind == Constant::Kind::null) return "null";
  const std::string_view type = simple_name(property.type.type.name);
  if (auto typed = converted(constant, type)) return typed;
  // A wrapper takes any object, but a setter only its own type.
  if (column.is(sql::NodeKind::name) && !type.empty()) return std::nullopt;
  if (constant.kind == Constant::Kind::string) return java_string(constant.text);
  if (constant.kind == Constant::Kind::boolean) return converted(constant, "boolean");
  for (const std::string_view fitting : {"int", "Long"}) {
    if (auto typed = converted(constant, fitting)) return typed;
  }
  return "new BigDecimal(" + java_string(constant.text) + ')';
}

}  // namespace sluice::mybatis
