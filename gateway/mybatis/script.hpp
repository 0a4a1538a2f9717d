#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mybatis/ognl.hpp"
#include "mybatis/project.hpp"

namespace sluice::mybatis {

/// A piece of a statement's dynamic SQL.
struct Part {
  enum class Kind : std::uint8_t {
    text,        ///< Its children are `plain` and `spliced`.
    plain,       ///< `text` may hold `#{}`.
    spliced,     ///< `${text}`.
    condition,   ///< <if> or <when>; `text` is the test.
    choose,      ///< Conditions, and then perhaps a group.
    group,       ///< <otherwise>, or a whole statement.
    trim,        ///< Also <where> and <set>.
    loop,        ///< `text` is the collection.
    bind,        ///< `name` is set to `text`.
    unresolved,  ///< An <include> of `text`, which is not there.
    unknown,     ///< An element `name` that MyBatis does not have.
  };

  Kind kind = Kind::group;
  const Mapper* mapper = nullptr;
  std::size_t line = 0;
  std::string text{};
  Expression expression{};  ///< `text`, parsed.
  std::vector<Part> children{};

  std::string name{}, index{};               ///< Of a loop: its item and its index.
  std::string open{}, close{}, separator{};  ///< Of a trim: its prefix and its suffix.
  std::vector<std::string> dropped_prefixes{}, dropped_suffixes{};
  bool nullable = false;
};

struct SelectKey {
  std::string property;
  bool before = false;
  Part body;
};

/// A statement with its includes expanded and its expressions parsed.
struct Script {
  Definition statement;
  Part body;
  std::optional<SelectKey> key;
  /// `_databaseId`, spelled as the statement's tests spell it.
  std::string database_id;
};

/// Throws Error (`invalid_argument`) for a cycle of includes, or too many.
Script compile(Project& project, const Definition& statement);

/// Calls `plain` and `token` with what stands outside and inside each `open`...`}`, as MyBatis splits a text.
template <typename Plain, typename Token>
void for_each_token(std::string_view text, std::string_view open, Plain plain, Token token) {
  for (std::size_t at = text.find(open); at != std::string_view::npos; at = text.find(open)) {
    const bool escaped = at > 0 && text[at - 1] == '\\';
    const std::size_t end = escaped ? at + 1 : text.find('}', at);
    if (end == std::string_view::npos) break;
    plain(text.substr(0, escaped ? at - 1 : at));
    if (escaped) {
      plain(open);
    } else {
      token(text.substr(at + 2, end - at - 2));
    }
    text.remove_prefix(end + 1);
  }
  plain(text);
}

/// What stands inside `#{}`.
struct Placeholder {
  explicit Placeholder(std::string_view content);

  bool is_array() const { return jdbc_type == "ARRAY" || type_handler.ends_with("ArrayTypeHandler"); }

  std::string property;
  /// `a.b[0]` gives a, b and 0; there is at least one.
  std::vector<std::string> path;
  std::string jdbc_type, java_type, type_handler, mode;
};

}  // namespace sluice::mybatis
