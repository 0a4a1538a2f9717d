// The checks that end a statement which would otherwise run for a minute or more.
#include <fmt/core.h>

#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "checks.hpp"
#include "connection.hpp"

namespace sluice::kit {
namespace {

using namespace std::chrono_literals;

/// Repeats `attempt` until it is true, or patience runs out.
bool eventually(const Trial& trial, const auto& attempt) {
  const auto deadline = std::chrono::steady_clock::now() + trial.patience();
  while (!attempt()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(50ms);
  }
  return true;
}

/// A slow statement on a thread of its own. Nobody joins that, since a faulty driver may never give it back.
class SlowStatement {
 public:
  SlowStatement(const Trial& trial, std::string_view purpose)
      : trial_(trial),
        mark_(fmt::format("{}_{}", trial.name, purpose)),
        connection_(std::make_shared<Connection>(trial)) {
    const Engine& engine = connection_->engine();
    if (engine.find_sessions) observer_.emplace(trial);
    std::promise<std::optional<Refusal>> promise;
    end_ = promise.get_future();
    std::thread([connection = connection_, sql = engine.slow(mark_), promise = std::move(promise)]() mutable {
      try {
        auto refusal = refusal_from([&] { connection->run(sql); });
        connection.reset();
        promise.set_value(std::move(refusal));
      } catch (...) {
        promise.set_exception(std::current_exception());
      }
    }).detach();

    const bool arrived = eventually(trial, [&] {
      if (end_.wait_for(300ms) != std::future_status::ready) return !observer_ || !sessions().empty();
      if (const auto refusal = end_.get()) throw Refusal(*refusal);
      throw Verdict{engine.known ? Outcome::failed : Outcome::not_tried, "a slow statement ended early"};
    });
    require(arrived, "a slow statement is not seen in the server");
  }

  Connection& connection() { return *connection_; }

  /// The server's sessions that are running it. None, if the engine cannot say.
  Rows sessions() {
    return observer_ ? observer_->ask(filled(observer_->engine().find_sessions, mark_)) : Rows();
  }

  void kill() {
    for (const Row& session : sessions()) {
      // It may have ended meanwhile.
      observer_->refusal_of(filled(observer_->engine().kill_session, session.at(0).text));
    }
  }

  /// Repeats `stop` until the statement fails, as it must.
  Refusal failure_after(std::string_view cause, const auto& stop) {
    const bool ended = eventually(trial_, [&] {
      stop();
      return end_.wait_for(50ms) == std::future_status::ready;
    });
    if (!ended) kill();
    require(ended, fmt::format("the statement still runs {} ms after {}", trial_.patience().count(), cause));
    const auto refusal = end_.get();
    if (!refusal)
      throw Verdict{Outcome::failed, fmt::format("after {}, the result ended as if whole", cause)};
    return *refusal;
  }

 private:
  const Trial& trial_;
  std::string mark_;
  std::shared_ptr<Connection> connection_;
  std::optional<Connection> observer_;
  std::future<std::optional<Refusal>> end_;
};

}  // namespace

std::string check_cancel(const Trial& trial) {
  if (!trial.driver.cancel) throw Verdict{Outcome::unsupported, "the driver has no `cancel`"};
  SlowStatement slow(trial, "cancel");
  Connection& connection = slow.connection();
  const Refusal refusal = slow.failure_after("`cancel`", [&] { connection.cancel(); });
  if (!eventually(trial, [&] { return slow.sessions().empty(); })) {
    slow.kill();
    throw Verdict{Outcome::failed, "after `cancel`, the statement still runs in the server"};
  }
  if (refusal.kind == SLUICE_ERROR_BROKEN) return "it ends the connection too";
  connection.ping();
  connection.reset();
  connection.require_usable("`cancel` and `ping`");

  connection.cancel();
  connection.ping();
  const auto late = connection.refusal_of(connection.engine().select_many(4, "MAX({0})"));
  require(!late, "a `cancel` that missed has hit the next statement");
  return "";
}

std::string check_sever(const Trial& trial) {
  if (!trial.driver.sever) throw Verdict{Outcome::unsupported, "the driver has no `sever`"};
  SlowStatement slow(trial, "sever");
  Connection& connection = slow.connection();
  std::once_flag once;  // Unlike `cancel`, it may not miss.
  slow.failure_after("`sever`", [&] { std::call_once(once, [&] { connection.sever(); }); });
  slow.kill();

  Connection idle(trial);
  idle.sever();
  require(refusal_from([&] { idle.ping(); }).has_value(), "`ping` succeeds after `sever`");
  return "";
}

std::string check_killed(const Trial& trial) {
  if (!Connection(trial).engine().kill_session) {
    throw Verdict{Outcome::not_tried, "the kit knows no way to kill a session of this engine"};
  }
  SlowStatement slow(trial, "kill");
  const Refusal refusal = slow.failure_after("its session was killed", [&] { slow.kill(); });
  require(refusal.kind == SLUICE_ERROR_BROKEN || refusal_from([&] { slow.connection().reset(); }),
          "neither SLUICE_ERROR_BROKEN nor `reset` tells of the killed session: " + refusal.message);
  return "";
}

}  // namespace sluice::kit
