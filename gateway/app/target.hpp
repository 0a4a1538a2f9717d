#pragma once

#include <string>
#include <vector>

#include "base/caller.hpp"
#include "base/file_stamp.hpp"
#include "config/settings.hpp"

namespace sluice::app {

/// Where the settings come from: what the command line names, and what it puts over that.
struct Target {
  std::string name;
  std::string listen{};
  bool allow_anonymous = false;
  /// Whose rights a command on stdio or in a shell has, if not those of whoever can read the settings.
  std::string user{};

  /// Throws BadSettings.
  config::Settings load() const;
  Caller caller_in(const config::Settings& settings) const;

  /// Whether it is a file that can be read again.
  bool is_settings_file() const;

  /// Those of the file and of the .env beside it.
  std::vector<FileStamp> stamps() const;
};

}  // namespace sluice::app
