// What every check is given, and what it gives back.
#pragma once

#include <sluice/driver.h>

#include <chrono>
#include <string>
#include <vector>

namespace sluice::kit {

struct Options {
  std::string file, url, user, password, driver_path, driver_class;
  std::chrono::seconds timeout{30};  ///< For each check.
  bool strict = false;
  std::vector<std::string> only, except;
};

enum class Outcome : char { passed, failed, unsupported, not_tried };

/// A check returns if it passes, and otherwise throws one of these.
struct Verdict {
  Outcome outcome;
  std::string remark;
};

inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw Verdict{Outcome::failed, otherwise};
}

struct Trial {
  const Options& options;
  const sluice_driver& driver;
  /// Unique to this run. It is the name of the scratch table, and marks what else the run leaves in a server.
  std::string name;
  bool has_table;

  /// How long to wait for what should happen at once.
  std::chrono::milliseconds patience() const { return std::chrono::milliseconds(options.timeout) / 3; }
};

}  // namespace sluice::kit
