#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <thread>

#include "config/settings.hpp"
#include "source/drivers.hpp"
#include "source/health.hpp"
#include "source/job.hpp"

namespace sluice::source {

class Crew;

/// A database, with its own queue and threads. It connects when it is first used. Safe from any thread.
class Source {
 public:
  /// With `probing`, it also keeps `health` current in the background.
  Source(config::SourceSettings settings, const std::shared_ptr<Drivers>& drivers, bool probing = false);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source();

  /// Stops what is running, in the server too. Every job is answered, later ones at once.
  void stop();

  /// After `stop`, waits until the server has obeyed or been cut off.
  void wait_until_stopped();

  const config::SourceSettings& settings() const;

  /// Null if there was none at start-up.
  const Driver* driver() const { return driver_; }

  /// It never waits for the database.
  Health health() const;

  /// Runs `work(Lease&)` on a connection, within the source's timeout or a shorter `limit`. Then `done` gets
  /// the Outcome, once, on any thread; by then nothing of the work is running in the server. The work must
  /// only read: it is run again if its connection was dead.
  template <typename Work, typename Done>
  void submit(const Asker& asker, Work work, Done done, Duration limit = Duration::max()) {
    enqueue(std::make_shared<JobOf<Work, Done>>(std::move(work), std::move(done)), asker, limit);
  }

  /// Brings `health` up to date, waiting at most `limit`, and calls `done`. A source that is fully occupied
  /// is left alone.
  void probe(Duration limit, std::function<void()> done);

 private:
  void enqueue(const std::shared_ptr<Job>& job, const Asker& asker, Duration limit);
  void watch(const std::stop_token& stop, bool probing);

  const Driver* driver_;
  std::shared_ptr<Crew> crew_;
  std::jthread watchdog_;
};

}  // namespace sluice::source
