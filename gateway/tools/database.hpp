#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "access/view.hpp"
#include "catalog/catalog.hpp"
#include "source/source.hpp"

namespace sluice::tools {

/// A source with what is known of it.
class Database {
 public:
  Database(config::SourceSettings settings, const std::shared_ptr<source::Drivers>& drivers, bool probing,
           std::function<void()> on_tables_changed)
      : catalog_(std::move(on_tables_changed)), source_(std::move(settings), drivers, probing) {}

  const config::SourceSettings& settings() const { return source_.settings(); }
  source::Source& source() { return source_; }
  const source::Source& source() const { return source_; }

  /// As Source::submit, for `work(access::View)`.
  template <typename Work, typename Done>
  void submit(const std::stop_token& stop, Work work, Done done,
              source::Duration limit = source::Duration::max()) {
    auto with_view = [this, work = std::move(work)](source::Lease& lease) mutable {
      return work(access::View{settings(), policy_, catalog_, lease});
    };
    source_.submit(stop, std::move(with_view), std::move(done), limit);
  }

 private:
  access::Policy policy_;
  catalog::Catalog catalog_;
  source::Source source_;  ///< Last, so that its work has ended before the catalog goes.
};

using Databases = std::deque<Database>;

/// The one with that name, in any letter case, or the only one if the name is empty; else null.
Database* find(Databases& databases, std::string_view name);

/// For a message.
std::string names_of(const Databases& databases);

/// Probes them all at once, and then calls `done`.
void probe_all(Databases& databases, source::Duration limit, std::function<void()> done);

}  // namespace sluice::tools
