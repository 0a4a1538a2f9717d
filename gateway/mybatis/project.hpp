#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mybatis/java.hpp"
#include "mybatis/mapper.hpp"
#include "mybatis/notes.hpp"
#include "mybatis/workspace.hpp"
#include "sql/dialect.hpp"

namespace sluice::mybatis {

/// Whether a look-up may miss what is new. If `vital`, a miss scans the workspace again, and a workspace that
/// is not indexed yet is an Error.
enum class Need { helpful, vital };

/// The workspace as one call sees it. Each file is read once, and what is returned lives as long as this.
class Project {
 public:
  Project(const Workspace& workspace, const sql::Syntax& syntax);

  const Workspace& workspace() const { return workspace_; }
  const sql::Syntax& syntax() const { return syntax_; }
  const DatabaseIds& database_ids() const { return database_ids_; }

  /// Of a located file; null if it is neither a mapper nor Java source. Throws Error.
  const Mapper* mapper(const std::string& path);
  const JavaFile& java(const std::string& path);
  /// XML, or Java that starts with an annotation.
  const Mapper& snippet(std::string_view text);

  /// The XML mappers of a namespace, those nearest to the file `from` first.
  std::vector<const Mapper*> mappers(const std::string& name_space, std::string_view from, Need need);

  /// The elements of a kind ("sql", "resultMap", or empty for statements) that `reference` names in `from`.
  std::vector<Definition> definitions(std::string_view kind, std::string_view reference, const Mapper& from);

  /// The classes that a full or simple name, or a MyBatis alias, may mean; the nearest first.
  std::vector<const JavaClass*> classes(std::string name, std::string_view from, Need need);

  /// The class that `name` means in the source of `scope`; null if it is not in the workspace.
  const JavaClass* find_class(const std::string& name, const JavaClass& scope, Need need = Need::helpful);

  /// The interface that a mapper's namespace names, or null.
  const JavaClass* interface_of(const Mapper& mapper, Need need);

  /// Of every Java file.
  std::vector<std::string> class_names();

  /// What could not be read along the way.
  Notes notes;

 private:
  template <typename Find>
  auto look_up(Need need, Find find);

  const Workspace& workspace_;
  sql::Syntax syntax_;
  DatabaseIds database_ids_;
  std::shared_ptr<const Index> index_;
  bool rescanned_ = false, unindexed_ = false;
  std::map<std::string, std::optional<Mapper>> mappers_;
  std::map<std::string, std::unique_ptr<const JavaFile>> java_;
  std::optional<Mapper> snippet_;
  std::unique_ptr<const JavaFile> pasted_java_;
};

bool is_java(std::string_view path);

}  // namespace sluice::mybatis
