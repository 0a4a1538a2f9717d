#pragma once

#include <future>
#include <memory>
#include <mutex>

#include "source/alarm.hpp"
#include "source/connection.hpp"

namespace sluice::source {

/// The watchdog's hold on one connection: first it cancels, again and again, and then it severs. A cancel
/// belongs to the turn in which it was sent, because the worker cannot go on before `slacken` has seen it
/// return.
class Leash {
 public:
  /// How long a server has to obey before its connection is severed.
  static constexpr Duration grace = std::chrono::seconds(1);

  Leash(std::shared_ptr<Connection> connection, Alarm& alarm)
      : connection_(std::move(connection)), alarm_(alarm) {}

  /// Cancels from that time on, unless it is to start sooner already.
  void cancel_from(Time time);

  /// For calls that cannot be cancelled.
  void sever_at(Time time);

  /// Calls off both, and waits out any cancel. Afterwards the connection is broken or safe to use. Only its
  /// worker may call it.
  void slacken();

  /// The watchdog's turn. Returns when it is next needed.
  Time tick(Time now);

  bool severed() const;

 private:
  const std::shared_ptr<Connection> connection_;
  Alarm& alarm_;
  mutable std::mutex mutex_;
  Time next_cancel_ = never;
  Time sever_time_ = never;
  std::future<void> last_cancel_;
  bool severed_ = false;
};

}  // namespace sluice::source
