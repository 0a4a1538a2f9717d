#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "access/view.hpp"

// Which tables the patterns of the settings mean.
namespace sluice::access {

/// In any letter case.
bool fits(const source::Session& session, const config::TablePattern& pattern, const catalog::Table& table);

/// As `fits`. Since it restricts, a rule without a schema also applies to whatever that bare name reaches.
bool applies(const source::Session& session, const config::ColumnPattern& rule, const catalog::Table& table);

enum class Cover : std::uint8_t { none, by_wildcard, by_name };

/// A pattern matches in any letter case, except that `customer` does not also cover a second table
/// `Customer`.
class Coverage {
 public:
  /// Such a twin is looked for in `all` if that is given, and else in the catalog.
  explicit Coverage(const View& view, std::span<const catalog::Table> all = {}) : view_(view), all_(all) {}

  Cover of(std::span<const config::TablePattern> patterns, const catalog::Table& table);

 private:
  bool exists(std::string_view schema, std::string_view name);

  const View& view_;
  std::span<const catalog::Table> all_;
  std::set<std::pair<std::string_view, std::string_view>> names_;
};

}  // namespace sluice::access
