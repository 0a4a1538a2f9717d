#pragma once

#include <sluice/driver.hpp>
#include <string>
#include <vector>

namespace sluice::bridge {

/// The parts of a login that no message may hold. Libraries repeat URLs, whole or in pieces.
class Secrets {
 public:
  explicit Secrets(const sluice_login& login);

  std::string hidden_in(std::string message) const;

 private:
  void add(std::string_view secret);

  std::vector<std::string> secrets_;  ///< The longest first.
};

}  // namespace sluice::bridge
