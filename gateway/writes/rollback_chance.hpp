#pragma once

#include <optional>
#include <span>
#include <string>

#include "access/shapes.hpp"
#include "writes/rollback_clauses.hpp"

namespace sluice::writes {

/// Finds what may give another result when the write runs than it gives now, although no row has changed.
class Chance {
 public:
  /// `shapes` has one for each of the write's tables.
  Chance(const access::View& view, const Clauses& clauses,
         std::span<const std::optional<access::VisibleShape>> shapes);

  /// The first such thing in the node, to complete "it depends on ...". Nothing for `no_index`.
  std::optional<std::string> in(sql::Index node) const;

  /// The same, looking at the node alone and not at what it holds.
  std::optional<std::string> at(sql::Index node) const;

 private:
  bool leaves_no_ties(sql::Index order_by, sql::Index select) const;

  const Clauses& clauses_;
  const sql::Statement& write_;
  std::span<const std::optional<access::VisibleShape>> shapes_;
  std::vector<bool> varying_calls_;
};

}  // namespace sluice::writes
