#pragma once

#include <sluice/driver.h>

#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::source {

struct Driver {
  std::filesystem::path file;
  std::vector<std::string> schemes;
  /// A copy at the host's size, so what an older driver lacks is null.
  sluice_driver table;
};

/// The .so files in some folders. They are loaded when they are needed and never unloaded. Safe from any
/// thread.
class Drivers {
 public:
  /// A scheme goes to the first folder that has a driver for it.
  explicit Drivers(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

  /// Null if no file serves the scheme now. The folders are read again at each miss.
  const Driver* find(std::string_view scheme);

  /// Loads every file.
  std::vector<const Driver*> all();

  /// Loads every file, and lists what they serve in alphabetical order.
  std::vector<std::string> schemes();

  /// Why each file that could not be used was skipped. It has been logged too.
  std::vector<std::string> faults() const;

 private:
  const Driver* loaded_for(std::string_view scheme) const;
  void load_until(std::string_view scheme);
  void try_to_load(const std::filesystem::path& file);

  const std::vector<std::filesystem::path> folders_;
  mutable std::mutex mutex_;
  std::deque<Driver> loaded_;
  std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::string>> skipped_;
};

}  // namespace sluice::source
