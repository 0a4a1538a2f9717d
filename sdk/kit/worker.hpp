#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdio>
#include <optional>
#include <string>

#include "checks.hpp"

namespace sluice::kit {

/// A process that loads the driver and runs checks in it, so that a crash or a hang is one more verdict.
class Worker {
 public:
  /// `name` is the trial's. What the driver prints goes to `output`.
  Worker(const Options& options, const std::string& name, std::FILE* output);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// After a failure the worker is of no more use.
  Verdict run(const Check& check, bool has_table);

  /// Lets the process end as a gateway would, with the driver's exit handlers.
  Verdict stop();

 private:
  /// Empty if the process has ended.
  std::optional<Verdict> receive();
  Verdict cause_of_death();

  std::chrono::seconds timeout_;
  int socket_;
  pid_t process_;
  int status_ = 0;
};

}  // namespace sluice::kit
