#include "mybatis/signature.hpp"

#include <algorithm>

#include "mybatis/annotations.hpp"
#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::size_t most_ancestors = 32;

Signature signature_of_method(Project& project, const JavaMethod& method, const JavaClass& owner) {
  Signature found{.method = &method, .named = {}, .root = {}, .unannotated = {}};
  std::vector<const Declaration*> parameters;
  for (const Declaration& parameter : method.parameters) {
    if (!is_among(simple_name(parameter.type.name), "RowBounds ResultHandler"))
      parameters.push_back(&parameter);
  }
  auto& names = found.named.all;
  if (parameters.size() == 1 && parameters[0]->annotation("Param") == nullptr) {
    const TypeUse only{parameters[0]->type, &owner};
    if (!only.is_list()) {
      found.root = only;
      return found;
    }
    if (only.type.name.ends_with("List")) names.emplace_back("list", only);
    names.emplace_back(only.type.name == "[]" ? "array" : "collection", only);
  }
  found.named.complete = true;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const TypeUse type{parameters[i]->type, &owner};
    if (const Annotation* param = parameters[i]->annotation("Param")) {
      const auto name = constant_text(project, (*param)["value"], owner);
      // MyBatis-Plus's Constants.WRAPPER and its like are not in the workspace.
      found.named.complete &= name.has_value();
      names.emplace_back(name.value_or(parameters[i]->name), type);
    } else {
      found.unannotated.push_back(parameters[i]->name);
      names.emplace_back(parameters[i]->name, type);
      names.emplace_back("arg" + std::to_string(i), type);
    }
    names.emplace_back("param" + std::to_string(i + 1), type);
  }
  return found;
}

}  // namespace

bool TypeUse::is_list() const {
  return is_among(simple_name(type.name),
                  "[] List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet Collection Iterable");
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
  for (const JavaClass* owner : ancestry.classes) {
    for (const JavaField& field : owner->fields)
      found.all.emplace_back(field.name, TypeUse{field.type, owner});
    for (const JavaMethod& method : owner->methods) {
      std::string property = property_of_getter(method.name);
      if (!property.empty()) found.all.emplace_back(std::move(property), TypeUse{method.type, owner});
    }
    // Lombok gives `boolean isActive` the property `active`.
    for (const JavaField& field : owner->fields) {
      if (field.type.name == "boolean" && field.name.starts_with("is")) {
        found.all.emplace_back(property_of_getter(field.name), TypeUse{field.type, owner});
      }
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
    for (const JavaClass* owner : ancestry_of(project, *declared).classes) {
      for (const JavaMethod& method : owner->methods) {
        if (method.name == statement.id() && !method.has_body)
          overloads.push_back(signature_of_method(project, method, *owner));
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
