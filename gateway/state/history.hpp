#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "state/entry.hpp"

namespace sluice::state {

class Database;

/// An entry must have SQL, and meet all of these.
struct Search {
  /// Nothing means anyone.
  std::optional<std::string> caller{};
  std::vector<std::string> sources{};
  /// Also the calls that named no source, or one that was not found.
  bool without_source_too = false;
  /// `to` itself is too late.
  Moment from = Moment::min(), to = Moment::max();
  /// Part of the file's path, in any letter case. These three may be empty.
  std::string file{};
  /// Part of the SQL, in any letter case.
  std::string keyword{};
  /// In RE2's syntax. It may match any part of the SQL.
  std::string regex{};
  std::size_t limit = 0;
};

struct Hits {
  std::uint64_t count = 0;
  /// Newest first, and without the texts of a write.
  std::vector<Entry> newest;
};

/// What is wrong with it, or nothing.
std::string fault_in_regex(const std::string& regex);

/// Waits for the database, and throws an Error.
Hits search_history(Database& database, const Search& search, const std::stop_token& stop);

}  // namespace sluice::state
