#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mybatis/xml.hpp"

namespace sluice::mybatis {

struct Mapper;

/// A statement, a <sql> fragment or a <resultMap>, and where it stands.
struct Definition {
  const Mapper* mapper = nullptr;
  const Element* element = nullptr;

  const std::string& id() const { return (*element)["id"]; }
  std::string qualified_id() const;
};

/// An XML mapper, a pasted part of one, or the annotated methods of a Java file in the same form.
struct Mapper {
  std::string path{};  ///< Empty if it was pasted.
  std::string name_space{};
  /// That of the <mapper> element; 0 if there is none.
  std::size_t line = 0;
  std::vector<Element> elements{};

  std::vector<Definition> statements() const;

  /// "line 7" or, where the reader has another file in mind, "path:7".
  std::string place(std::size_t at, const Mapper* seen_from) const;
};

bool is_statement(const Element& element);

/// Nothing if the text is not that of a mapper. Throws as `parse_xml` does.
std::optional<Mapper> read_mapper(std::string path, std::string_view text);

/// A whole mapper, some statements, or a bare fragment, which becomes one statement. Throws Error.
Mapper read_snippet(std::string_view text);

/// The values of MyBatis's `_databaseId` that stand for the engine in use; there is at least one.
class DatabaseIds {
 public:
  /// `configured` may be empty.
  DatabaseIds(std::string_view configured, std::string_view dialect);

  bool has(std::string_view id) const;
  const std::string& usual() const { return ids_.front(); }

  /// Of definitions that share an id, the one that MyBatis loads; if it loads none, the first.
  Definition pick(const std::vector<Definition>& candidates) const;

 private:
  std::vector<std::string> ids_;
};

}  // namespace sluice::mybatis
