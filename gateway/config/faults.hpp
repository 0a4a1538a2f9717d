#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "config/settings.hpp"

namespace sluice::config {

/// What is wrong with one file, gathered so that its author learns everything at once.
class Faults {
 public:
  static constexpr std::size_t whole_file = 0;

  explicit Faults(std::string file) : file_(std::move(file)) {}

  void add(std::size_t line, std::string_view message);

  /// Runs `read`, and keeps the BadSettings that it may throw as a fault of `key`.
  template <class Read>
  void check(std::size_t line, const std::string& key, const Read& read) {
    try {
      read();
    } catch (const BadSettings& fault) {
      add(line, key + ": " + fault.what());
    }
  }

  /// Throws BadSettings with the faults in the order of their lines.
  void throw_if_any() const;

 private:
  std::string file_;
  std::multimap<std::size_t, std::string> by_line_;
};

}  // namespace sluice::config
