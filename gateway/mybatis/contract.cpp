#include "mybatis/contract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/text.hpp"
#include "mybatis/annotations.hpp"
#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

using advice::Severity;

/// MyBatis-Plus writes the SQL of these itself.
constexpr std::string_view base_mapper_methods =
    "insert update updateById delete deleteById deleteByIds deleteBatchIds deleteByMap selectById "
    "selectByIds selectBatchIds "
    "selectByMap selectOne selectCount selectList selectMaps selectObjs selectPage selectMapsPage";

bool has_sql_annotation(const JavaMethod& method) {
  return has_provider(method) || std::ranges::any_of(method.annotations, [](const Annotation& annotation) {
           return is_among(annotation.name, "Select Insert Update Delete Flush List");
         });
}

bool selects_with(const Element& element, const Definition& statement) {
  return simple_name(element["select"]) == statement.id() ||
         std::ranges::any_of(element.children,
                             [&](const Element& child) { return selects_with(child, statement); });
}

/// Whether a @One, a @Many or an @Arg of the method names the statement.
bool selects_with(const JavaMethod& method, const Definition& statement) {
  for (const Annotation& annotation : method.annotations) {
    for (const auto& argument : annotation.arguments) {
      const JavaTokens tokens = argument.second;
      for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (tokens[i].is("select") && simple_name(tokens[i + 2].text) == statement.id()) return true;
      }
    }
  }
  return false;
}

void check_reference(Project& project, const Mapper& mapper, const Element& element,
                     std::string_view attribute, std::string_view kind, Remarks& remarks) {
  for (const std::string_view written : split(element[attribute], ',')) {
    const std::string_view reference = trim(written);
    if (reference.empty() || !project.definitions(kind, reference, mapper).empty()) continue;
    // MyBatis-Plus makes result maps, and an interface may declare them or have statements in annotations.
    if (simple_name(reference).starts_with("mybatis-plus_")) continue;
    const std::size_t dot = reference.rfind('.');
    const Mapper named{.name_space = dot == std::string_view::npos ? mapper.name_space
                                                                   : std::string(reference.substr(0, dot))};
    if (const JavaClass* declared = project.interface_of(named, Need::helpful)) {
      if (std::ranges::any_of(declared->methods, [&](const JavaMethod& method) {
            const Annotation* results = method.annotation("Results");
            return kind.empty() ? method.name == simple_name(reference)
                                : results != nullptr && constant_text(project, (*results)["id"], *declared) ==
                                                            simple_name(reference);
          })) {
        continue;
      }
    }
    std::vector<std::string> ids;
    for (const Element& other : mapper.elements) {
      if (kind.empty() ? is_statement(other) : other.name == kind) ids.push_back(other["id"]);
    }
    remarks.add(Severity::high, kind.empty() ? "unresolved-select" : "unresolved-result-map", mapper,
                element.line,
                fmt::format("There is no {} {}.", kind.empty() ? "statement" : "resultMap", reference),
                suggestion(simple_name(reference), ids, "Define it, or give its namespace."));
  }
}

void check_result_map(Project& project, const Mapper& mapper, const Element& map, Remarks& remarks) {
  check_reference(project, mapper, map, "extends", "resultMap", remarks);
  check_reference(project, mapper, map, "resultMap", "resultMap", remarks);
  check_reference(project, mapper, map, "select", "", remarks);
  if (map.children.empty()) return;
  const std::string& type = map[map.name == "resultMap"    ? "type"
                                : map.name == "collection" ? "ofType"
                                                           : "javaType"];
  const Properties properties = properties_of(project, {{type}});
  for (const Element& child : map.children) {
    const std::string_view property = leading_name(child["property"]);
    if (properties.complete && !property.empty() && !properties[property].known()) {
      std::vector<std::string> names;
      for (const auto& known : properties.all) names.push_back(known.first);
      remarks.add(Severity::high, "unknown-property", mapper, child.line,
                  fmt::format("{} has no property {}.", simple_name(type), property),
                  suggestion(property, names, "Add it, or remove the mapping."));
    }
    if (!child.name.empty()) check_result_map(project, mapper, child, remarks);
  }
}

void check_id(Project& project, const Definition& definition, Remarks& remarks) {
  const Mapper& mapper = *definition.mapper;
  const Element& element = *definition.element;
  if (definition.id().empty()) {
    if (mapper.line > 0)
      remarks.add(Severity::high, "missing-id", mapper, element.line,
                  "This <" + element.name + "> has no id.", "Give it one.");
    return;
  }
  std::vector<const Mapper*> mappers{&mapper};
  if (!mapper.path.empty()) {
    for (const Mapper* other : project.mappers(mapper.name_space, mapper.path, Need::helpful)) {
      // A mapper elsewhere is likely to be for another module or another database.
      const auto folder = [](const Mapper* one) { return std::filesystem::path(one->path).parent_path(); };
      if (other != &mapper && (is_java(mapper.path) || folder(other) == folder(&mapper)))
        mappers.push_back(other);
    }
  }
  for (const Mapper* holder : mappers) {
    for (const Element& other : holder->elements) {
      if (&other == &element) break;
      const bool same_kind = other.name == element.name || (is_statement(other) && is_statement(element));
      if (!same_kind || other["id"] != definition.id() || other["databaseId"] != element["databaseId"])
        continue;
      return remarks.add(
          Severity::high, "duplicate-id", mapper, element.line,
          fmt::format("{} is also defined at {}.", definition.id(), holder->place(other.line, &mapper)),
          "Rename or remove one of them.");
    }
  }
}

void report_namespace(Project& project, const Mapper& mapper, Remarks& remarks) {
  if (mapper.name_space.empty()) {
    return remarks.add(Severity::high, "missing-namespace", mapper, mapper.line,
                       "The mapper has no namespace.", "Give the full name of its interface.");
  }
  const std::string reason =
      fmt::format("The namespace {} names no interface in the workspace.", mapper.name_space);
  for (const std::string& name :
       {std::string(simple_name(mapper.name_space)), std::filesystem::path(mapper.path).stem().string()}) {
    for (const JavaClass* other : project.classes(name, mapper.path, Need::helpful)) {
      if (other->kind != JavaClass::Kind::interface) continue;
      return remarks.add(Severity::high, "unknown-namespace", mapper, mapper.line, reason,
                         "Did you mean " + other->qualified_name + '?');
    }
  }
  remarks.add(Severity::medium, "unknown-namespace", mapper, mapper.line, reason,
              "Correct it, unless the statements are called by their ids.");
}

void check_methods(Project& project, const Mapper& mapper, const JavaClass& declared, Remarks& remarks) {
  const Ancestry ancestry = ancestry_of(project, declared);
  std::vector<std::string> ids;
  for (const Definition& statement : mapper.statements()) ids.push_back(statement.id());
  for (const JavaClass* owner : ancestry.classes) {
    // A shared base may be served by MyBatis-Plus's injectors.
    if (owner != &declared && !ancestry.missing.empty()) continue;
    for (const JavaMethod& method : owner->methods) {
      const auto answers = [&](const JavaMethod& other) {
        return other.name == method.name && has_sql_annotation(other);
      };
      if (method.has_body || std::ranges::any_of(owner->methods, answers) ||
          std::ranges::any_of(declared.methods, answers))
        continue;
      if (!ancestry.missing.empty() && is_among(method.name, base_mapper_methods)) continue;
      if (std::ranges::any_of(std::array{&declared, owner}, [&](const JavaClass* type) {
            return !project.definitions("", type->qualified_name + '.' + method.name, mapper).empty();
          })) {
        continue;
      }
      remarks.add({Severity::high,
                   "missing-statement",
                   {},
                   fmt::format("{}.{} has no statement, so calling it throws.", owner->name, method.name),
                   suggestion(method.name, ids, "Add a statement with this id.")},
                  fmt::format("{}:{}", owner->file->path, method.line));
    }
  }
}

}  // namespace

std::string suggestion(std::string_view name, const std::vector<std::string>& names,
                       std::string_view otherwise) {
  const std::vector<std::string> close = close_names(name, names);
  return close.empty() ? std::string(otherwise) : "Did you mean " + close.front() + '?';
}

void check_mapper_contract(Project& project, const Mapper& mapper, Remarks& remarks) {
  const JavaClass* declared = project.interface_of(mapper, Need::vital);
  if (declared == nullptr && mapper.line > 0) report_namespace(project, mapper, remarks);
  if (declared != nullptr && declared->kind == JavaClass::Kind::interface)
    check_methods(project, mapper, *declared, remarks);
  for (const Element& element : mapper.elements) {
    if (element.name == "sql" || element.name == "resultMap") check_id(project, {&mapper, &element}, remarks);
    if (element.name == "resultMap") check_result_map(project, mapper, element, remarks);
  }
}

void check_statement_contract(Project& project, const Definition& statement, Remarks& remarks) {
  const Mapper& mapper = *statement.mapper;
  const Element& element = *statement.element;
  check_id(project, statement, remarks);
  if (is_java(mapper.path) || statement.id().empty()) return;
  check_reference(project, mapper, element, "resultMap", "resultMap", remarks);

  const JavaClass* declared = project.interface_of(mapper, Need::helpful);
  if (declared == nullptr || declared->kind != JavaClass::Kind::interface) return;
  if (element.name == "select" && element["resultType"].empty() && element["resultMap"].empty()) {
    remarks.add(Severity::medium, "missing-result-type", mapper, element.line,
                "It has no resultType or resultMap, which only recent versions of MyBatis allow.",
                "Add one.");
  }
  const Ancestry ancestry = ancestry_of(project, *declared);
  std::vector<std::string> names;
  for (const JavaClass* owner : ancestry.classes) {
    for (const JavaMethod& method : owner->methods) {
      if (method.name == statement.id() && has_sql_annotation(method) && element["databaseId"].empty()) {
        remarks.add(Severity::high, "duplicate-id", mapper, element.line,
                    fmt::format("{} also has its SQL in an annotation, at {}:{}.", method.name,
                                owner->file->path, method.line),
                    "Remove one of them.");
      }
      names.push_back(method.name);
    }
  }
  const bool inherited = !ancestry.missing.empty() && is_among(statement.id(), base_mapper_methods);
  if (inherited || std::ranges::count(names, statement.id()) > 0 ||
      std::ranges::any_of(declared->methods,
                          [&](const JavaMethod& method) { return selects_with(method, statement); }) ||
      std::ranges::any_of(mapper.elements, [&](const Element& other) {
        return other.name == "resultMap" && selects_with(other, statement);
      })) {
    return;
  }
  remarks.add(Severity::medium, "missing-method", mapper, element.line,
              fmt::format("{} has no method {}.", declared->name, statement.id()),
              suggestion(statement.id(), names, "Add the method, or remove the statement."));
}

}  // namespace sluice::mybatis
