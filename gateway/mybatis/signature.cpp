#include "mybatis/signature.hpp"

#include <algorithm>
#include <set>

#include "mybatis/annotations.hpp"
#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::size_t most_ancestors = 32;

Signature signature_of_method(Project& project, const JavaMethod& method, const JavaClass& owner,
                              const Ancestry& ancestry) {
  Signature found{.method = &method, .named = {}, .root = {}, .unannotated = {}};
  std::vector<const Declaration*> parameters;
  for (const Declaration& parameter : method.parameters) {
    if (!is_among(simple_name(parameter.type.name), "RowBounds ResultHandler"))
      parameters.push_back(&parameter);
  }
  auto& names = found.named.all;
  if (parameters.size() == 1 && parameters[0]->annotation("Param") == nullptr) {
    const TypeUse only = ancestry.resolved(parameters[0]->type, owner);
    if (!only.is_list()) {
      found.root = only;
      return found;
    }
    if (only.type.name.ends_with("List")) names.emplace_back("list", only);
    names.emplace_back(only.type.name == "[]" ? "array" : "collection", only);
  }
  found.named.complete = true;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const TypeUse type = ancestry.resolved(parameters[i]->type, owner);
    const std::size_t first = i == 0 ? 0 : names.size();
    if (const Annotation* param = parameters[i]->annotation("Param")) {
      const auto name = constant_text(project, (*param)["value"], owner);
      // MyBatis-Plus's Constants.WRAPPER and its like are not in the workspace.
      found.named.complete &= name.has_value();
      names.emplace_back(name.value_or(parameters[i]->name), type);
    } else {
      found.unannotated.push_back(parameters[i]->name);
      names.emplace_back(parameters[i]->name, type);
      names.emplace_back("arg" + std::to_string(i), type);
      names.emplace_back(std::to_string(i), type);
    }
    names.emplace_back("param" + std::to_string(i + 1), type);
    std::vector<std::string>& aliases = found.aliases.emplace_back(1, parameters[i]->name);
    for (const auto& name : std::span(names).subspan(first)) aliases.push_back(name.first);
  }
  return found;
}

}  // namespace

bool TypeUse::is_list() const {
  return is_among(simple_name(type.name),
                  "[] List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet Collection Iterable");
}

TypeUse Ancestry::resolved(const JavaType& type, const JavaClass& owner) const {
  if (type.arguments.size() == 1) {
    TypeUse element = resolved(type.arguments[0], owner);
    return {{type.name, {std::move(element.type)}}, TypeUse{type}.is_list() ? element.scope : &owner};
  }
  const auto variable = std::ranges::find(owner.type_parameters, type.name);
  if (variable == owner.type_parameters.end()) return {type, &owner};
  const auto place = static_cast<std::size_t>(variable - owner.type_parameters.begin());
  for (const JavaClass* child : std::span(classes.begin(), std::ranges::find(classes, &owner))) {
    for (const JavaType& parent : child->extended) {
      if (simple_name(parent.name) == owner.name && place < parent.arguments.size())
        return resolved(parent.arguments[place], *child);
    }
  }
  return {type, &owner};
}

Ancestry ancestry_of(Project& project, const JavaClass& start, Need need) {
  Ancestry found{{&start}, {}};
  for (std::size_t i = 0; i < found.classes.size() && i < most_ancestors; ++i) {
    const JavaClass& child = *found.classes[i];
    for (const JavaType& written : child.extended) {
      const JavaClass* parent = project.find_class(written.name, child, need);
      if (parent == nullptr) {
        found.missing.push_back(written.name);
      } else if (std::ranges::count(found.classes, parent) == 0) {
        found.classes.push_back(parent);
      }
    }
  }
  return found;
}

const JavaClass* class_of(Project& project, const TypeUse& use) {
  if (!use.known() || use.is_list() || is_among(simple_name(use.type.name), "Map HashMap Object String"))
    return nullptr;
  if (use.scope != nullptr) return project.find_class(use.type.name, *use.scope);
  const auto found = project.classes(use.type.name, "", Need::helpful);
  return found.empty() ? nullptr : found.front();
}

TypeUse Properties::operator[](std::string_view name) const {
  for (const auto& property : all) {
    if (property.first == name) return property.second;
  }
  return {};
}

Properties properties_of(Project& project, const TypeUse& use) {
  const JavaClass* bean = class_of(project, use);
  if (bean == nullptr) return {};
  const Ancestry ancestry = ancestry_of(project, *bean);
  // Getters may also come from the default methods of an interface.
  Properties found{{}, ancestry.missing.empty() && bean->kind == JavaClass::Kind::class_};
  std::set<std::string> seen;
  for (const JavaClass* owner : ancestry.classes) {
    const auto add = [&](std::string name, const JavaType& type) {
      if (!name.empty() && seen.insert(name).second)
        found.all.emplace_back(std::move(name), ancestry.resolved(type, *owner));
    };
    for (const JavaField& field : owner->fields) {
      add(field.name, field.type);
      // Lombok's getters give `pId` the property `PId`, and `boolean isActive` the property `active`.
      add(property_of_getter("get" + capitalized(field.name)), field.type);
      if (field.type.name == "boolean") add(property_of_getter(field.name), field.type);
    }
    for (const JavaMethod& method : owner->methods) {
      add(property_of_getter(method.name), method.type);
      if (method.parameters.empty() && !names_getter(method.name)) add(method.name, method.type);
      if (method.parameters.size() == 1 && method.name.starts_with("set"))
        add(property_of_getter('g' + method.name.substr(1)), method.parameters[0].type);
    }
    found.complete &= std::ranges::all_of(owner->implemented, [](const JavaType& type) {
      return is_among(simple_name(type.name), "Serializable Cloneable Comparable");
    });
  }
  return found;
}

Signature signature_of(Project& project, const Definition& statement) {
  if (const JavaClass* declared = project.interface_of(*statement.mapper, Need::helpful)) {
    std::vector<Signature> overloads;
    const Ancestry ancestry = ancestry_of(project, *declared);
    for (const JavaClass* owner : ancestry.classes) {
      for (const JavaMethod& method : owner->methods) {
        if (method.name == statement.id() && !method.has_body)
          overloads.push_back(signature_of_method(project, method, *owner, ancestry));
      }
    }
    if (overloads.size() == 1) return overloads.front();
    // Overloads share the statement, so none of them limits the names that it may use.
    Signature merged;
    for (const Signature& one : overloads)
      merged.named.all.insert(merged.named.all.end(), one.named.all.begin(), one.named.all.end());
    if (!merged.named.all.empty()) return merged;
  }
  Signature found;
  found.root.type.name = (*statement.element)["parameterType"];
  return found;
}

}  // namespace sluice::mybatis
