#include "source/leash.hpp"

#include <thread>

#include "base/log.hpp"

namespace sluice::source {
namespace {

/// A cancel is lost if it arrives before its statement.
constexpr Duration cancel_interval{50};

/// It can block for as long as the network likes, so nobody joins its thread. Without a thread there is no
/// cancel this time.
std::future<void> start_cancel(const std::shared_ptr<Connection>& connection) {
  std::promise<void> promise;
  std::future<void> returned = promise.get_future();
  try {
    std::thread([held = connection, promise = std::move(promise)]() mutable {
      held->cancel();
      held.reset();
      promise.set_value();
    }).detach();
  } catch (const std::system_error& cause) {
    log::warning(std::string("cannot cancel a statement: ") + cause.what());
  }
  return returned;
}

}  // namespace

void Leash::cancel_from(Time time) {
  const std::lock_guard lock(mutex_);
  next_cancel_ = std::min(next_cancel_, time);
  sever_time_ = std::min(sever_time_, time + grace);
  alarm_.ring_by(time);
}

void Leash::sever_at(Time time) {
  const std::lock_guard lock(mutex_);
  sever_time_ = std::min(sever_time_, time);
  alarm_.ring_by(time);
}

void Leash::slacken() {
  std::unique_lock lock(mutex_);
  next_cancel_ = sever_time_ = never;
  if (last_cancel_.valid() && !severed_ && !connection_->broken()) {
    const std::future<void> cancel = std::move(last_cancel_);
    lock.unlock();
    try {
      if (cancel.wait_for(grace) != std::future_status::ready) return connection_->mark_broken();
      sever_at(Clock::now() + grace);
      connection_->ping();
    } catch (const DatabaseError&) {
      connection_->mark_broken();
    }
    lock.lock();
    next_cancel_ = sever_time_ = never;
  }
  if (severed_) connection_->mark_broken();
}

Time Leash::tick(Time now) {
  const std::lock_guard lock(mutex_);
  if (now >= next_cancel_) {
    next_cancel_ = now + cancel_interval;
    if (!last_cancel_.valid() || last_cancel_.wait_for(Duration{}) == std::future_status::ready) {
      last_cancel_ = start_cancel(connection_);
    }
  }
  if (now >= sever_time_) {
    next_cancel_ = sever_time_ = never;
    severed_ = true;
    connection_->sever();
  }
  return std::min(next_cancel_, sever_time_);
}

bool Leash::severed() const {
  const std::lock_guard lock(mutex_);
  return severed_;
}

}  // namespace sluice::source
