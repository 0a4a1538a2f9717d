#pragma once

#include <future>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "service/snapshot.hpp"

// What is allowed in the settings but matches nothing in the database.
namespace sluice::service {

using Warnings = std::vector<std::string>;

/// A sentence for each of the patterns that fits none of the tables.
Warnings unmatched_patterns(const source::Session& session, std::span<const config::TablePattern> patterns,
                            std::span<const catalog::Table> tables);

/// One role's grant, held against its source. It starts at once.
class Review {
 public:
  Review(tools::Database database, const config::Grant& grant);

  /// The warnings, once they are known. A source that cannot be reached is tried again now and then.
  std::optional<Warnings> poll();

  /// Throws the Error of a source that cannot be reached.
  Warnings wait();

  /// "roles.NAME.sources.NAME", which also starts each warning.
  const std::string& subject() const { return subject_; }

 private:
  void start();

  tools::Database database_;
  std::string subject_;
  std::future<source::Outcome<Warnings>> outcome_;
  source::Time next_try_;
};

std::vector<Review> review_roles(const Snapshot& snapshot);

}  // namespace sluice::service
