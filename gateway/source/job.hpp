#pragma once

#include <atomic>
#include <optional>
#include <stop_token>
#include <utility>
#include <variant>

#include "base/error.hpp"
#include "source/alarm.hpp"
#include "source/asker.hpp"
#include "source/lease.hpp"

namespace sluice::source {

template <typename Result>
using Outcome = std::variant<Result, Error>;

/// Throws if it is an Error.
template <typename Result>
Result value_of(Outcome<Result> outcome) {
  if (const auto* error = std::get_if<Error>(&outcome)) throw Error(*error);
  return std::get<Result>(std::move(outcome));
}

/// Work for a connection, and someone who waits for it.
class Job {
 public:
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  /// May be called again if the connection turns out to be dead.
  virtual void run(Lease& lease) = 0;

  /// Only the first answer counts: the watchdog gives one if the worker is stuck.
  void answer(const std::optional<Error>& error) {
    if (!answered_.exchange(true)) deliver(error);
  }

  struct Ring {
    std::shared_ptr<Alarm> alarm;
    void operator()() const { alarm->ring_by({}); }
  };

  Duration timeout{};
  Time deadline;
  bool is_probe = false;
  std::stop_token stop;
  Party party = 0;
  std::optional<std::stop_callback<Ring>> on_stop;
  /// Set once the deadline has passed or the caller has left. Whatever `run` then produces is not believed:
  /// MySQL's SLEEP and BENCHMARK, for two, return a value when they are cancelled.
  std::atomic<bool> stopped = false;
  bool retried = false;

 private:
  virtual void deliver(const std::optional<Error>& error) = 0;

  std::atomic<bool> answered_ = false;
};

template <typename Work, typename Done>
class JobOf final : public Job {
 public:
  JobOf(Work work, Done done) : work_(std::move(work)), done_(std::move(done)) {}

  void run(Lease& lease) override { result_ = work_(lease); }

 private:
  using Result = std::invoke_result_t<Work&, Lease&>;

  void deliver(const std::optional<Error>& error) override {
    done_(error ? Outcome<Result>(*error) : Outcome<Result>(std::move(*result_)));
  }

  Work work_;
  Done done_;
  std::optional<Result> result_;
};

}  // namespace sluice::source
