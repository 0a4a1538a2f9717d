#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::duck {

/// The folders whose files a statement may read. A path is judged by where it really leads.
class Folders {
 public:
  /// Throws sdk::Failure if one is no folder.
  explicit Folders(std::vector<std::filesystem::path> folders);

  /// The absolute paths or patterns that `written` may stand for: a relative one starts in each folder in
  /// turn. There are none if it has a `..` or does not start in a folder.
  std::vector<std::string> meanings(std::string_view written) const;

  /// The real path of the first meaning that exists and lies inside a folder.
  std::optional<std::filesystem::path> find(std::string_view written) const;

  /// Tells a caller what may be read. It does not tell whether the path exists.
  std::string refusal(std::string_view written) const;

 private:
  std::vector<std::filesystem::path> named_, real_;
};

}  // namespace sluice::duck
