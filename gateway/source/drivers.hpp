#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/file_stamp.hpp"
#include "loader/loader.hpp"

namespace sluice::source {

using sdk::Driver;

/// The .so files in some folders. They are loaded when they are needed and never unloaded. Safe from any
/// thread.
class Drivers {
 public:
  /// The first folder is that of the bundled drivers. A scheme goes to the first that has a driver for it.
  explicit Drivers(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

  /// Null if no file serves the scheme now. The folders are read again at each miss.
  const Driver* find(std::string_view scheme);

  /// Loads every file.
  std::vector<const Driver*> all();

  /// Loads every file, and lists what they serve in alphabetical order.
  std::vector<std::string> schemes();

  /// Why each file or folder that could not be used was skipped. It has been logged too.
  std::vector<std::string> faults() const;

 private:
  /// A skipped file is tried again when its stamp differs.
  struct Skip {
    FileStamp stamp;
    std::string message;
  };

  std::vector<std::filesystem::path> libraries_in(const std::filesystem::path& folder);
  void record(const std::filesystem::path& path, Skip skip);
  const Driver* loaded_for(std::string_view scheme) const;
  void load_until(std::string_view scheme);
  void try_to_load(const std::filesystem::path& file, sdk::Loading loading);

  const std::vector<std::filesystem::path> folders_;
  mutable std::mutex mutex_;
  std::deque<Driver> loaded_;
  std::map<std::filesystem::path, Skip> skipped_;
};

}  // namespace sluice::source
