#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mybatis/signature.hpp"

namespace sluice::mybatis {

/// A class as MyBatis-Plus maps it under its default settings.
struct Entity {
  struct Field {
    std::string name;
    std::string column{};  ///< As written, perhaps with quotes.
    TypeUse type{};
    bool is_key = false, generated = false, is_version = false, is_logic = false;
    bool inserted = true, updated = true, selected = true;
    /// Of @TableLogic, if it gives them.
    std::string live_value{}, deleted_value{};
    /// Of `update = "%s + 1"`.
    std::string update{};
  };

  const JavaClass* type = nullptr;
  std::string table{};
  bool names_table = false;
  std::vector<Field> fields{};  ///< The key comes first.
  /// Parents that are not in the workspace, and annotations whose values are not.
  std::vector<std::string> unknown{};

  /// In any letter case, and with or without quotes; null if there is none.
  const Field* field_for(std::string_view column) const;
};

Entity entity_of(Project& project, const JavaClass& type, Need need);

/// The workspace's entity for a table, if its name has a part of the table's.
std::optional<Entity> entity_for_table(Project& project, std::string_view table);

std::string_view without_quotes(std::string_view name);

}  // namespace sluice::mybatis
