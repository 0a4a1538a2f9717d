// Turns a file into a driver's table, for the gateway and the conformance kit alike.
#pragma once

#include <sluice/driver.h>

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

namespace sluice::sdk {

struct Driver {
  std::filesystem::path file;
  std::vector<std::string> schemes;
  /// A copy at the host's size, so what an older driver lacks is null.
  sluice_driver table;
};

enum class Loading {
  in_place,   ///< Profilers and debuggers see the file.
  from_copy,  ///< If that is possible, so that writing over the file does no harm.
};

/// Loads the file for the rest of the process. If it is no usable driver, or claims a scheme that one of
/// `others` has, throws std::runtime_error with a cause that reads well after the file's name.
Driver load_driver(const std::filesystem::path& file, Loading loading = Loading::in_place,
                   const std::deque<Driver>& others = {});

}  // namespace sluice::sdk
