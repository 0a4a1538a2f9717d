#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "access/policy.hpp"
#include "access/view.hpp"
#include "catalog/catalog.hpp"
#include "source/source.hpp"
#include "sql/dialect.hpp"

namespace sluice::tools {

/// The connections of one login to a source, and what is known through them.
struct Connections {
  Connections(config::SourceSettings settings, const std::shared_ptr<source::Drivers>& drivers, bool probing,
              std::function<void()> on_tables_changed)
      : catalog(std::move(on_tables_changed)), source(std::move(settings), drivers, probing) {}

  catalog::Catalog catalog;
  source::Source source;  ///< Last, so that its work has ended before the catalog goes.
};

/// A source as some callers reach it. It is cheap to copy, and its connections stay open while a copy lasts.
class Database {
 public:
  Database(config::SourceSettings settings, access::Policy policy, std::shared_ptr<Connections> connections)
      : terms_(std::make_shared<const Terms>(
            Terms{std::move(settings), std::move(policy), std::move(connections)})) {}

  /// With the role's own login, if it has one.
  const config::SourceSettings& settings() const { return terms_->settings; }
  const access::Policy& policy() const { return terms_->policy; }
  source::Source& source() const { return terms_->connections->source; }
  catalog::Catalog& catalog() const { return terms_->connections->catalog; }

  /// That of its last connection, or else the usual one of its driver.
  sql::Syntax syntax() const;

  bool is_writable() const { return !settings().read_only && policy().may_write_anything(); }

  /// As Source::submit, for `work(access::View)`.
  template <typename Work, typename Done>
  void submit(const source::Asker& asker, Work work, Done done,
              source::Duration limit = source::Duration::max()) const {
    auto with_view = [terms = terms_, work = std::move(work)](source::Lease& lease) mutable {
      return work(access::View{terms->settings, terms->policy, terms->connections->catalog, lease});
    };
    source().submit(asker, std::move(with_view), std::move(done), limit);
  }

  /// The same, with the Outcome as a future. `work` may outlast that if its server hangs, so it must own what
  /// it uses.
  template <typename Work>
  auto start(const source::Asker& asker, Work work, source::Duration limit = source::Duration::max()) const {
    using Outcome = source::Outcome<std::invoke_result_t<Work&, access::View>>;
    const auto promise = std::make_shared<std::promise<Outcome>>();
    std::future<Outcome> future = promise->get_future();
    submit(
        asker, std::move(work), [promise](Outcome outcome) { promise->set_value(std::move(outcome)); },
        limit);
    return future;
  }

  /// Waits for the work, and returns its result or throws its Error. Not for an I/O thread or a worker.
  template <typename Work>
  auto run(const source::Asker& asker, Work work, source::Duration limit = source::Duration::max()) const {
    return source::value_of(start(asker, std::move(work), limit).get());
  }

 private:
  struct Terms {
    config::SourceSettings settings;
    access::Policy policy;
    std::shared_ptr<Connections> connections;
  };

  std::shared_ptr<const Terms> terms_;
};

using Databases = std::vector<Database>;

/// The one with that name, in any letter case, or the only one if the name is empty; else null.
const Database* find(const Databases& databases, std::string_view name);

/// For a message.
std::string names_of(const Databases& databases);

/// Probes them all at once, and then calls `done`.
void probe_all(const Databases& databases, source::Duration limit, std::function<void()> done);

}  // namespace sluice::tools
