#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "config/settings.hpp"
#include "source/drivers.hpp"
#include "source/health.hpp"
#include "source/job.hpp"
#include "source/leash.hpp"
#include "source/pool.hpp"

namespace sluice::source {

/// The threads that carry out a pool's orders: a worker for each connection, which lives as long as it does,
/// and a watchdog. Workers share ownership of the crew, so that shutting down need not wait for one that is
/// stuck in a client library.
class Crew : public std::enable_shared_from_this<Crew> {
 public:
  Crew(config::SourceSettings settings, std::shared_ptr<Drivers> drivers);

  const config::SourceSettings& settings() const { return settings_; }
  Health health() const;

  /// The job's `timeout`, `stop`, `party` and `is_probe` are set.
  void submit(const std::shared_ptr<Job>& job);

  /// One round of the watchdog: it sleeps, at most until `latest`, and then does what is due.
  void watch(Time latest);
  void wake_watchdog() { alarm_->ring_by({}); }

  /// Stops every job. The watchdog must go on until the workers are gone.
  void dismiss();
  void wait_until_gone();

 private:
  struct Worker {
    std::condition_variable wake;
    std::optional<Leash> leash;  ///< Once it has a connection.
    std::shared_ptr<Job> job;    ///< While the watchdog may cancel it, and no longer.
    bool check_first = false;
    bool retired = false;
  };

  /// How a job's turn on a connection ended.
  struct Turn {
    std::optional<Error> error;
    bool retry = false;
    bool bloated = false;
    bool silent = false;  ///< The server did not answer a ping.
  };

  using Queue = Pool<std::shared_ptr<Job>, std::shared_ptr<Worker>>;
  using Lock = std::unique_lock<std::mutex>;

  /// Releases the lock.
  void carry_out(Queue::Orders orders, Lock& lock);

  void work(const std::shared_ptr<Worker>& worker);
  std::shared_ptr<Connection> open(const std::shared_ptr<Worker>& worker);
  void open_failed(const Error& cause);
  void serve(const std::shared_ptr<Worker>& worker, Connection& connection);
  Turn take_turn(Worker& worker, Job& job, Connection& connection);

  void note_fault(const Error& cause);
  Error explain(const Job& job, Refusal refusal) const;
  Error explain_stop(const Job& job) const;

  const config::SourceSettings settings_;
  const std::shared_ptr<Drivers> drivers_;
  const std::shared_ptr<Alarm> alarm_ = std::make_shared<Alarm>();

  mutable std::mutex mutex_;
  Queue pool_;
  std::vector<std::shared_ptr<Worker>> connected_;
  std::size_t disconnecting_ = 0;
  std::condition_variable worker_left_;
  Health health_;
  bool dismissed_ = false;
  Time given_up_at_;  ///< On workers that are still there after they were dismissed.
};

}  // namespace sluice::source
