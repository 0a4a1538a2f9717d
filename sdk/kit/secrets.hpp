#pragma once

#include <string>
#include <vector>

#include "trial.hpp"

namespace sluice::kit {

/// The passwords of a run. A driver under test cannot be trusted to keep them out of its messages.
class Secrets {
 public:
  explicit Secrets(const Options& options);

  std::string hidden_in(std::string text) const;

 private:
  std::vector<std::string> secrets_;
};

}  // namespace sluice::kit
