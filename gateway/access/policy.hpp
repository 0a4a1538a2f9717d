#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "config/people.hpp"

namespace sluice::access {

/// What a caller sees of a column, from most to least.
enum class Sight : std::uint8_t { open, masked, denied };

class Standings;

/// What a caller's grants on one source add up to, under the source's own `tables`. Safe from any thread.
///
/// It remembers what it has worked out about each table, and its copies share that. So keep one for each
/// source and set of roles, for as long as the settings last.
class Policy {
 public:
  /// No roles: all that the source exposes.
  Policy();

  /// Those of the caller's roles for this source. If there are none, nothing is granted.
  explicit Policy(std::vector<config::Grant> grants);

  std::span<const config::Grant> grants() const { return grants_; }

  /// Whether the grants hold back any table or column.
  bool is_restricted() const { return restricted_; }

  bool has_column_rules() const { return restricted_ && has_rules_; }

  /// Whether they let at least one table be written. The source's `read_only` is not looked at.
  bool may_write_anything() const { return writes_something_; }

  /// Whether they hold back nothing, and let every table be written.
  bool may_write_everything() const { return writes_everything_; }

  Standings& standings() const { return *standings_; }

 private:
  std::vector<config::Grant> grants_;
  bool restricted_ = false;
  bool has_rules_ = false;
  bool writes_something_ = false;
  bool writes_everything_ = false;
  std::shared_ptr<Standings> standings_;
};

/// Whether one of the patterns is "*".
bool covers_everything(std::span<const config::TablePattern> patterns);

}  // namespace sluice::access
