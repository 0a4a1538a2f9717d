#pragma once

#include <functional>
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

/// One section of the settings, held against its source. It starts at once.
class Inspection {
 public:
  using Inspect = std::function<Warnings(const access::View&)>;

  Inspection(tools::Database database, std::string subject, Inspect inspect);

  /// The warnings, once they are known. A source that cannot be reached is tried again now and then.
  std::optional<Warnings> poll();

  /// Throws the Error of a source that cannot be reached.
  Warnings wait();

  /// The section's name, which also starts each warning.
  const std::string& subject() const { return subject_; }

 private:
  void start();

  tools::Database database_;
  std::string subject_;
  Inspect inspect_;
  std::future<source::Outcome<Warnings>> outcome_;
  source::Time next_try_;
};

/// One for each grant of a role, and each declared tool.
std::vector<Inspection> inspect_settings(const Snapshot& snapshot);

}  // namespace sluice::service
