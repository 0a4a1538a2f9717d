#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mybatis/project.hpp"

// What the Java source says about a statement's parameters.
namespace sluice::mybatis {

/// A type, with the class in whose source it is written; without one, it is written in a mapper.
struct TypeUse {
  JavaType type{};
  const JavaClass* scope = nullptr;

  bool known() const { return !type.name.empty(); }
  /// Of a collection, or of a map's values.
  TypeUse element() const { return {type.arguments.empty() ? JavaType() : type.arguments.back(), scope}; }
  bool is_map() const { return type.name.ends_with("Map") || type.name.ends_with("map"); }
  bool is_list() const;
};

/// A class and those that it extends, nearest first.
struct Ancestry {
  std::vector<const JavaClass*> classes;
  /// The parents that are not in the workspace.
  std::vector<std::string> missing;

  /// A type written in one of the classes, with its type variables as the class's children fill them in.
  TypeUse resolved(const JavaType& type, const JavaClass& owner) const;
};

Ancestry ancestry_of(Project& project, const JavaClass& start, Need need = Need::helpful);

const JavaClass* class_of(Project& project, const TypeUse& use);

struct Properties {
  std::vector<std::pair<std::string, TypeUse>> all;
  /// Whether it is a bean that has no others.
  bool complete = false;

  TypeUse operator[](std::string_view name) const;
};

Properties properties_of(Project& project, const TypeUse& use);

struct Signature {
  /// Null if the interface or the method is not in the workspace.
  const JavaMethod* method = nullptr;
  /// The method's parameters under the names that MyBatis gives them, if it passes them in a map.
  Properties named;
  /// Otherwise the one parameter, which is itself the root of every path.
  TypeUse root;
  /// Those of `named` that have no @Param, and so keep their names only if compiled with -parameters.
  std::vector<std::string> unannotated;
  /// For each parameter in `named`, all its names.
  std::vector<std::vector<std::string>> aliases{};
};

Signature signature_of(Project& project, const Definition& statement);

}  // namespace sluice::mybatis
