#include "mybatis/annotations.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "mybatis/budget.hpp"
#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

class ConstantReader {
 public:
  explicit ConstantReader(Project& project) : project_(project) {}

  bool append(std::string& out, JavaTokens tokens, const JavaClass& scope, unsigned depth) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const JavaToken& token = tokens[at];
      budget_.spend(Budget::step + token.text.size());
      if (token.kind == JavaToken::Kind::symbol) {
        if (std::string_view("{}()+,").find(token.text) == std::string_view::npos) return false;
        if (token.is(",")) out += ' ';
      } else if (token.kind != JavaToken::Kind::word) {
        out += string_of(token);
      } else if (is_digit(token.text[0]) || token.is("true") || token.is("false")) {
        out += token.text.substr(0, token.text.find('L'));
      } else {
        std::string name(token.text);
        for (; at + 2 < tokens.size() && tokens[at + 1].is("."); at += 2)
          name.append(".").append(tokens[at + 2].text);
        if (depth > 16 || !append_named(out, name, scope, depth + 1)) return false;
      }
    }
    return true;
  }

 private:
  bool append_named(std::string& out, const std::string& name, const JavaClass& scope, unsigned depth) {
    const std::string_view field = simple_name(name);
    const auto owner_of = [&](const std::string& path) {
      return project_.find_class(path.substr(0, path.rfind('.')), scope);
    };
    std::vector<const JavaClass*> owners;
    if (field != name) {
      owners.push_back(owner_of(name));
    } else {
      for (const JavaClass* around = &scope; around != nullptr; around = around->outer)
        owners.push_back(around);
      for (const JavaType& parent : scope.extended) owners.push_back(project_.find_class(parent.name, scope));
      for (const std::string& imported : scope.file->imports) {
        if (simple_name(imported) == field || imported.ends_with('*')) owners.push_back(owner_of(imported));
      }
    }
    for (const JavaClass* owner : owners) {
      if (owner == nullptr) continue;
      budget_.spend(owner->fields.size());
      const auto found = std::ranges::find(owner->fields, field, &JavaField::name);
      if (found != owner->fields.end())
        return !found->initializer.empty() && append(out, found->initializer, *owner, depth);
    }
    return false;
  }

  Project& project_;
  Budget budget_{std::size_t{8} << 20};
};

void move_to_line(Element& element, std::size_t line) {
  element.line = element.last_line = line;
  for (Element& child : element.children) move_to_line(child, line);
}

Element annotated_element(Project& project, const Annotation& annotation, JavaTokens sql,
                          const JavaClass& owner) {
  Element element{.name = annotation.name == "SelectKey" ? "selectKey" : to_lower(annotation.name)};
  for (const char* option : {"databaseId", "keyProperty"}) {
    element.attributes.emplace_back(option, constant_text(project, annotation[option], owner).value_or(""));
  }
  const std::optional<std::string> text = constant_text(project, sql, owner);
  if (!text) {
    element.attributes.emplace_back("fault", "Its SQL uses a constant that is not in the workspace.");
  } else if (!trim(*text).starts_with("<script>")) {
    element.children.push_back({.text = *text});
  } else {
    try {
      element.children = parse_xml(*text, "its <script>").children;
    } catch (const Error& fault) {
      element.attributes.emplace_back("fault", fault.what());
    }
  }
  move_to_line(element, annotation.line);
  return element;
}

}  // namespace

std::optional<std::string> constant_text(Project& project, JavaTokens tokens, const JavaClass& scope) {
  std::string text;
  if (!ConstantReader(project).append(text, tokens, scope, 0)) return std::nullopt;
  std::erase(text, '\0');
  return text;
}

Mapper annotated_statements(Project& project, const JavaFile& file) {
  Mapper mapper{.path = file.path};
  for (const JavaClass& owner : file.classes) {
    for (const JavaMethod& method : owner.methods) {
      for (const Annotation& annotation : method.annotations) {
        if (!is_among(annotation.name, "Select Insert Update Delete")) continue;
        Element statement = annotated_element(project, annotation, annotation["value"], owner);
        statement.attributes.emplace_back("id", method.name);
        statement.line = method.first_line;
        statement.last_line = method.last_line;
        if (const Annotation* key = method.annotation("SelectKey")) {
          Element select_key = annotated_element(project, *key, (*key)["statement"], owner);
          select_key.attributes.emplace_back(
              "order", constant_text(project, (*key)["before"], owner) == "true" ? "BEFORE" : "AFTER");
          select_key.last_line = 0;
          statement.children.push_back(std::move(select_key));
        }
        if (mapper.elements.empty()) mapper.name_space = owner.qualified_name;
        mapper.elements.push_back(std::move(statement));
      }
    }
  }
  if (mapper.elements.empty() && !file.classes.empty())
    mapper.name_space = file.classes.front().qualified_name;
  return mapper;
}

bool has_provider(const JavaMethod& method) {
  return std::ranges::any_of(
      method.annotations, [](const Annotation& annotation) { return annotation.name.ends_with("Provider"); });
}

}  // namespace sluice::mybatis
