#include "mybatis/project.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "mybatis/annotations.hpp"
#include "mybatis/index.hpp"
#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

std::vector<std::string> nearest_first(std::span<const std::string> paths, std::string_view from) {
  std::vector<std::string> sorted(paths.begin(), paths.end());
  std::ranges::stable_sort(sorted, std::greater(), [&](const std::string& path) {
    return std::ranges::mismatch(path, from).in1 - path.begin();
  });
  return sorted;
}

void add_definitions(std::vector<Definition>& found, const Mapper& mapper, std::string_view kind,
                     std::string_view id) {
  for (const Element& element : mapper.elements) {
    if (kind.empty() ? !is_statement(element) : element.name != kind) continue;
    if (simple_name(element["id"]) == id) found.push_back({&mapper, &element});
  }
}

bool names_class(std::string_view name, const JavaClass& candidate) {
  if (name.find('.') == std::string_view::npos) return equal_ignoring_case(name, candidate.name);
  return ('.' + candidate.qualified_name).ends_with('.' + std::string(name));
}

}  // namespace

bool is_java(std::string_view path) {
  return equal_ignoring_case(simple_name(path), "java");
}

Project::Project(const Workspace& workspace, const sql::Syntax& syntax)
    : workspace_(workspace),
      syntax_(syntax),
      database_ids_(workspace.settings().database_id, syntax.dialect->name) {}

template <typename Find>
auto Project::look_up(Need need, Find find) {
  using Found = decltype(find());
  if (need == Need::helpful && unindexed_) return Found();
  try {
    if (!index_) index_ = workspace_.index(Workspace::Age::recent);
  } catch (const Error&) {
    if (need == Need::vital) throw;
    unindexed_ = true;
    notes.add("The workspace is not indexed yet, so Java types were not consulted.");
    return Found();
  }
  Found found = find();
  if (!found.empty() || need == Need::helpful || std::exchange(rescanned_, true)) return found;
  index_ = workspace_.index(Workspace::Age::current);
  return find();
}

const Mapper* Project::mapper(const std::string& path) {
  auto known = mappers_.find(path);
  if (known == mappers_.end()) {
    std::optional<Mapper> read;
    if (is_java(path)) {
      read = annotated_statements(*this, java(path));
    } else if (equal_ignoring_case(simple_name(path), "xml")) {
      read = read_mapper(path, decode_file(workspace_.read(path), path));
    }
    known = mappers_.emplace(path, std::move(read)).first;
  }
  return known->second ? &*known->second : nullptr;
}

const JavaFile& Project::java(const std::string& path) {
  std::unique_ptr<const JavaFile>& file = java_[path];
  if (!file) file = parse_java(path, decode_file(workspace_.read(path), path));
  return *file;
}

const Mapper& Project::snippet(std::string_view text) {
  if (!trim(text).starts_with('@')) return snippet_.emplace(read_snippet(text));
  pasted_java_ = parse_java("", "interface Pasted {" + std::string(text) + "\nvoid pasted(); }");
  snippet_ = annotated_statements(*this, *pasted_java_);
  snippet_->name_space.clear();
  return *snippet_;
}

std::vector<const Mapper*> Project::mappers(const std::string& name_space, std::string_view from, Need need) {
  return look_up(need, [&] {
    std::vector<const Mapper*> found;
    for (const std::string& path : nearest_first(index_->mappers(name_space), from)) {
      try {
        const Mapper* read = mapper(path);
        if (read != nullptr && read->name_space == name_space) found.push_back(read);
      } catch (const Error& fault) {
        if (fault.code() == ErrorCode::invalid_argument) notes.add(fault.what());
      }
    }
    return found;
  });
}

std::vector<Definition> Project::definitions(std::string_view kind, std::string_view reference,
                                             const Mapper& from) {
  const std::size_t dot = reference.rfind('.');
  const std::string name_space =
      dot == std::string_view::npos ? from.name_space : std::string(reference.substr(0, dot));
  std::vector<Definition> found;
  if (name_space == from.name_space) add_definitions(found, from, kind, simple_name(reference));
  if (!found.empty() || name_space.empty()) return found;
  return look_up(Need::vital, [&] {
    for (const Mapper* other : mappers(name_space, from.path, Need::helpful)) {
      if (found.empty()) add_definitions(found, *other, kind, simple_name(reference));
    }
    return found;
  });
}

std::vector<const JavaClass*> Project::classes(std::string name, std::string_view from, Need need) {
  std::ranges::replace(name, '$', '.');
  return look_up(need, [&] {
    std::vector<const JavaClass*> found;
    // A nested class is in the file of one of the classes around it.
    auto parts = split(name, '.');
    for (unsigned tried = 0; tried < 4 && found.empty() && !parts.empty(); ++tried, parts.pop_back()) {
      for (const std::string& path : nearest_first(index_->java_files(parts.back()), from)) {
        try {
          for (const JavaClass& candidate : java(path).classes) {
            if (names_class(name, candidate)) found.push_back(&candidate);
          }
        } catch (const Error&) {
          // It has gone since the scan, or is not text; either way it holds no class.
        }
      }
    }
    return found;
  });
}

const JavaClass* Project::find_class(const std::string& name, const JavaClass& scope, Need need) {
  const JavaFile& file = *scope.file;
  for (const JavaClass& candidate : file.classes) {
    if (candidate.name == simple_name(name) && names_class(name, candidate)) return &candidate;
  }
  const std::string first = name.substr(0, name.find('.'));
  std::vector<std::string> spellings{file.package.empty() ? name : file.package + '.' + name};
  for (const std::string& imported : file.imports) {
    if (imported.ends_with(".*")) spellings.push_back(imported.substr(0, imported.size() - 1) + name);
  }
  if (first != name) spellings.push_back(name);
  for (const std::string& imported : file.imports) {
    if (simple_name(imported) == first) spellings = {imported + name.substr(first.size())};
  }
  for (const std::string& spelling : spellings) {
    for (const JavaClass* candidate : classes(spelling, file.path, need)) {
      if (candidate->qualified_name == spelling) return candidate;
    }
  }
  return nullptr;
}

const JavaClass* Project::interface_of(const Mapper& mapper, Need need) {
  if (mapper.name_space.empty()) return nullptr;
  if (is_java(mapper.path)) {
    const auto& own = java(mapper.path).classes;
    return &*std::ranges::find(own, mapper.name_space, &JavaClass::qualified_name);
  }
  std::string name = mapper.name_space;
  std::ranges::replace(name, '$', '.');
  for (const JavaClass* candidate : classes(name, mapper.path, need)) {
    if (candidate->qualified_name == name) return candidate;
  }
  return nullptr;
}

std::vector<std::string> Project::class_names() {
  return look_up(Need::helpful, [&] { return index_->java_names(); });
}

}  // namespace sluice::mybatis
