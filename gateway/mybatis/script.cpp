#include "mybatis/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "mybatis/annotations.hpp"
#include "mybatis/names.hpp"
#include "sql/literals.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::size_t max_include_depth = 32;
constexpr unsigned max_script_depth = 200;

std::vector<std::string> overrides_in(std::string_view list) {
  std::vector<std::string> found;
  for (const std::string_view one : split(list, '|')) {
    if (!one.empty()) found.emplace_back(one);
  }
  return found;
}

class Compiler {
  using Kind = Part::Kind;
  using IncludeProperties = std::map<std::string, std::string, std::less<>>;

  struct Context {
    const Mapper* mapper;
    const IncludeProperties& properties;
    unsigned depth;
  };

 public:
  Compiler(Project& project, const Definition& statement) : project_(project) {
    script_.statement = statement;
    script_.database_id = project.database_ids().usual();
  }

  Script run() {
    const Definition& statement = script_.statement;
    if (const std::string& fault = (*statement.element)["fault"]; !fault.empty()) {
      throw Error(ErrorCode::source_not_found, statement.id() + " cannot be rendered. " + fault);
    }
    const IncludeProperties none;
    including_.push_back(statement);
    add_children(script_.body, *statement.element, {statement.mapper, none, 0});
    if (!keys_.empty()) {
      const Definition key = project_.database_ids().pick(keys_);
      SelectKey& made = script_.key.emplace();
      made.property = (*key.element)["keyProperty"];
      made.before = equal_ignoring_case((*key.element)["order"], "BEFORE");
      add_children(made.body, *key.element, {key.mapper, none, 0});
    }
    return std::move(script_);
  }

 private:
  std::string substituted(const std::string& text, const Context& context) {
    budget_.spend(text.size());
    if (context.properties.empty()) return text;
    std::string out;
    for_each_token(
        text, "${", [&](std::string_view plain) { out += plain; },
        [&](std::string_view name) {
          const auto found = context.properties.find(name);
          const std::string value =
              found != context.properties.end() ? found->second : "${" + std::string(name) + '}';
          budget_.spend(value.size());
          out += value;
        });
    return out;
  }

  Part part(Kind kind, const Context& context, std::size_t line, std::string text = {}) {
    budget_.spend(Budget::step * 4);
    return {.kind = kind, .mapper = context.mapper, .line = line, .text = std::move(text)};
  }

  Part evaluated(Kind kind, const Context& context, std::size_t line, std::string text) {
    budget_.spend(text.size() * 4);
    Part made = part(kind, context, line, std::move(text));
    made.expression = parse_ognl(made.text);
    settle(made.expression, *context.mapper);
    return made;
  }

  /// Puts in the constants that the workspace declares, and sees how `_databaseId` is spelled.
  void settle(Expression& expression, const Mapper& mapper) {
    for (Expression& operand : expression.operands) settle(operand, mapper);
    if (project_.database_ids().has(expression.value.text())) script_.database_id = expression.value.text();
    if (expression.kind != Expression::Kind::static_field) return;
    const std::size_t at = expression.text.find('@');
    const std::string name = expression.text.substr(at + 1);
    for (const JavaClass* owner :
         project_.classes(expression.text.substr(0, at), mapper.path, Need::helpful)) {
      if (std::ranges::count(owner->constants, name, &JavaField::name) > 0)
        expression = {.value = Value::string(name)};
      const auto field = std::ranges::find(owner->fields, name, &JavaField::name);
      if (field == owner->fields.end() || field->initializer.empty()) continue;
      const auto text = constant_text(project_, field->initializer, *owner);
      if (text && field->type.name == "String") {
        expression = {.value = Value::string(*text)};
      } else if (text && field->initializer.size() == 1 && sql::is_number_literal(*text)) {
        expression = {.value = Value::number(*text)};
      }
    }
  }

  Part text_part(const Element& element, const Context& context) {
    Part whole = part(Kind::text, context, element.line);
    std::size_t line = element.line;
    const bool counts_lines = !is_java(context.mapper->path);
    for_each_token(
        substituted(element.text, context), "${",
        [&](std::string_view plain) {
          whole.children.push_back(part(Kind::plain, context, line, std::string(plain)));
          if (counts_lines) line += static_cast<std::size_t>(std::ranges::count(plain, '\n'));
        },
        [&](std::string_view token) {
          whole.children.push_back(evaluated(Kind::spliced, context, line, std::string(token)));
        });
    return whole;
  }

  Part element_part(const Element& element, const Context& context) {
    const auto attribute = [&](std::string_view name) { return substituted(element[name], context); };
    const std::string& name = element.name;
    if (name == "if" || name == "when")
      return evaluated(Kind::condition, context, element.line, attribute("test"));
    if (name == "choose") return part(Kind::choose, context, element.line);
    if (name == "otherwise" || name == "script") return part(Kind::group, context, element.line);
    Part made = part(Kind::trim, context, element.line);
    if (name == "where") {
      made.open = "WHERE";
      made.dropped_prefixes = overrides_in("AND |OR |AND\n|OR\n|AND\r|OR\r|AND\t|OR\t");
    } else if (name == "set") {
      made.open = "SET";
      made.dropped_prefixes = made.dropped_suffixes = {","};
    } else if (name == "trim") {
      made.open = attribute("prefix");
      made.close = attribute("suffix");
      made.dropped_prefixes = overrides_in(attribute("prefixOverrides"));
      made.dropped_suffixes = overrides_in(attribute("suffixOverrides"));
    } else if (name == "foreach") {
      made = evaluated(Kind::loop, context, element.line, attribute("collection"));
      made.name = attribute("item");
      made.index = attribute("index");
      made.open = attribute("open");
      made.close = attribute("close");
      made.separator = attribute("separator");
      made.nullable = attribute("nullable") == "true";
    } else if (name == "bind") {
      made = evaluated(Kind::bind, context, element.line, attribute("value"));
      made.name = attribute("name");
    } else {
      made.kind = Kind::unknown;
      made.name = name;
    }
    return made;
  }

  void add_children(Part& parent, const Element& from, const Context& context) {
    if (context.depth > max_script_depth) {
      throw Error(ErrorCode::invalid_argument,
                  "With its includes, the statement nests more than 200 elements deep.");
    }
    const Context deeper{context.mapper, context.properties, context.depth + 1};
    for (const Element& element : from.children) {
      if (element.name == "selectKey") {
        keys_.push_back({context.mapper, &element});
      } else if (element.name == "include") {
        include(parent, element, deeper);
      } else if (!element.name.empty()) {
        parent.children.push_back(element_part(element, context));
        add_children(parent.children.back(), element, deeper);
      } else if (parent.kind != Kind::choose) {
        parent.children.push_back(text_part(element, context));
      }
    }
  }

  void include(Part& parent, const Element& element, const Context& context) {
    const std::string reference(trim(substituted(element["refid"], context)));
    auto known = fragments_.find({context.mapper, reference});
    if (known == fragments_.end()) {
      // MyBatis looks in the statement's namespace, even from within another mapper's fragment.
      auto found = project_.definitions("sql", reference, *script_.statement.mapper);
      if (found.empty()) found = project_.definitions("sql", reference, *context.mapper);
      known = fragments_
                  .emplace(std::pair(context.mapper, reference),
                           found.empty() ? Definition() : project_.database_ids().pick(found))
                  .first;
    }
    const Definition fragment = known->second;
    if (fragment.element == nullptr)
      return parent.children.push_back(part(Kind::unresolved, context, element.line, reference));

    IncludeProperties properties = context.properties;
    for (const auto& inherited : properties)
      budget_.spend(Budget::step + inherited.first.size() + inherited.second.size());
    for (const Element& property : element.children) {
      if (property.name == "property") properties[property["name"]] = substituted(property["value"], context);
    }
    budget_.spend(Budget::step + fragment.element->children.size());
    including_.push_back(fragment);
    // A fragment may come round again with other properties, so only depth proves a cycle.
    if (including_.size() > max_include_depth) refuse_includes();
    add_children(parent, *fragment.element, {fragment.mapper, properties, context.depth});
    including_.pop_back();
  }

  [[noreturn]] void refuse_includes() const {
    std::vector<std::string> chain;
    for (auto step = including_.begin(); step != including_.end(); ++step) {
      chain.push_back(excerpt(step->qualified_id()));
      if (std::ranges::count(including_.begin(), step, step->element, &Definition::element) > 0) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("The includes form a cycle: {}.", join(chain, " -> ")));
      }
    }
    throw Error(ErrorCode::invalid_argument, "Includes nest more than 32 deep.");
  }

  Project& project_;
  Script script_;
  Budget budget_{std::size_t{8} << 20};
  std::vector<Definition> including_, keys_;
  std::map<std::pair<const Mapper*, std::string>, Definition> fragments_;
};

}  // namespace

Script compile(Project& project, const Definition& statement) {
  return Compiler(project, statement).run();
}

Placeholder::Placeholder(std::string_view content) {
  const auto items = split(content, ',');
  const std::string_view head = items.empty() ? content : items.front();
  property = trim(head.substr(0, head.find(':')));
  if (head.find(':') != std::string_view::npos) jdbc_type = trim(head.substr(head.find(':') + 1));
  for (const std::string_view item : items) {
    const std::string_view option = trim(item.substr(0, item.find('=')));
    std::string* const target = option == "jdbcType"      ? &jdbc_type
                                : option == "javaType"    ? &java_type
                                : option == "typeHandler" ? &type_handler
                                : option == "mode"        ? &mode
                                                          : nullptr;
    if (target != nullptr && item != head) *target = trim(item.substr(item.find('=') + 1));
  }
  for (std::size_t begin = 0, end = 0; begin <= property.size(); begin = end + 1) {
    const bool bracketed = begin > 0 && property[begin - 1] == '[';
    end = std::min(property.find_first_of(bracketed ? "]" : ".[", begin), property.size());
    if (end > begin || path.empty()) path.push_back(property.substr(begin, end - begin));
  }
}

}  // namespace sluice::mybatis
