#include "source/crew.hpp"

#include <fmt/core.h>

#include <thread>

#include "base/log.hpp"
#include "base/scheduling.hpp"
#include "source/login.hpp"

namespace sluice::source {
namespace {

/// A connection that breaks this soon, without a word, was dead already. One that breaks later may have been
/// ended on purpose, and its statement is not run again.
constexpr Duration dead_on_arrival{100};

constexpr Duration ping_timeout = std::chrono::seconds(2);
constexpr Duration farewell_timeout{200};

/// How often the watchdog looks at a pool that has nothing due, for what became due without a deadline.
constexpr Duration longest_sleep = std::chrono::minutes(1);

std::string in_words(Duration duration) {
  return duration.count() % 1000 == 0 ? fmt::format("{} s", duration.count() / 1000)
                                      : fmt::format("{} ms", duration.count());
}

/// Runs a call that cannot be cancelled. Any failure breaks the connection.
bool survives(Connection& connection, Leash& leash, Time deadline, void (Connection::*call)()) {
  leash.sever_at(deadline);
  try {
    (connection.*call)();
  } catch (const DatabaseError&) {
    connection.mark_broken();
  }
  leash.slacken();
  return !connection.broken();
}

}  // namespace

Crew::Crew(config::SourceSettings settings, std::shared_ptr<Drivers> drivers)
    : settings_(std::move(settings)),
      drivers_(std::move(drivers)),
      pool_(settings_.pool_size, settings_.queue_size, std::random_device()()) {}

Health Crew::health() const {
  const Lock lock(mutex_);
  return health_;
}

void Crew::submit(const std::shared_ptr<Job>& job) {
  const Time now = Clock::now();
  const Time deadline = job->deadline = now + job->timeout;
  const std::stop_token stop = job->stop;
  if (stop.stop_possible()) job->on_stop.emplace(stop, Job::Ring{alarm_});

  Lock lock(mutex_);
  if (dismissed_) {
    lock.unlock();
    return job->answer(explain(*job, Refusal::withdrawn));
  }
  alarm_->ring_by(pool_.is_backing_off() || stop.stop_requested() ? now : deadline);
  carry_out(pool_.ask({job, deadline, job->is_probe, job->party}, now), lock);
}

void Crew::carry_out(Queue::Orders orders, Lock& lock) {
  for (auto& [job, worker, check_first] : orders.grants) {
    worker->job = std::move(job);
    worker->check_first = check_first;
  }
  for (const auto& worker : orders.closes) worker->retired = true;
  lock.unlock();

  for (const auto& grant : orders.grants) grant.connection->wake.notify_one();
  for (const auto& worker : orders.closes) worker->wake.notify_one();
  for (const auto& [job, refusal] : orders.refusals) job->answer(explain(*job, refusal));
  for (; orders.opens > 0; --orders.opens) {
    try {
      std::thread(&Crew::work, shared_from_this(), std::make_shared<Worker>()).detach();
    } catch (const std::system_error& cause) {
      open_failed(
          {ErrorCode::datasource_unreachable, fmt::format("cannot start a thread: {}", cause.what())});
    }
  }
}

void Crew::work(const std::shared_ptr<Worker>& worker) {
  prefer_throughput();
  try {
    const std::shared_ptr<Connection> connection = open(worker);
    serve(worker, *connection);
  } catch (const Error& cause) {
    open_failed(cause);
  }
  Lock lock(mutex_);
  std::erase(connected_, worker);
  ++disconnecting_;
  lock.unlock();
  worker->leash.reset();
  lock.lock();
  --disconnecting_;
  worker_left_.notify_all();
}

std::shared_ptr<Connection> Crew::open(const std::shared_ptr<Worker>& worker) {
  std::shared_ptr<Connection> connection = log_in(settings_, *drivers_);
  {
    const Lock lock(mutex_);
    if (dismissed_) throw Error(ErrorCode::datasource_unreachable, "the gateway is shutting down");
    worker->leash.emplace(connection, *alarm_);
    connected_.push_back(worker);
  }
  worker->leash->sever_at(Clock::now() + connect_timeout(settings_));
  try {
    connection->describe();
  } catch (const DatabaseError& cause) {
    throw Error(ErrorCode::datasource_unreachable,
                worker->leash->severed() ? "it does not answer" : cause.what());
  }
  worker->leash->slacken();

  Lock lock(mutex_);
  if (!health_.is_up()) {
    const Session& session = *connection->session();
    log::info(fmt::format("source {}: connected to {} {}", settings_.name, session.engine, session.version));
  }
  health_ = {connection->session(), std::nullopt};
  carry_out(pool_.opened(worker, Clock::now()), lock);
  return connection;
}

void Crew::open_failed(const Error& cause) {
  Lock lock(mutex_);
  Queue::Orders orders = pool_.open_failed(Clock::now());
  if (pool_.is_down()) note_fault(cause);
  wake_watchdog();
  carry_out(std::move(orders), lock);
}

void Crew::note_fault(const Error& cause) {
  if (!dismissed_ && (!health_.fault || std::string_view(health_.fault->what()) != cause.what())) {
    log::warning(fmt::format("source {}: unreachable: {}", settings_.name, cause.what()));
  }
  health_.fault = cause;
}

void Crew::serve(const std::shared_ptr<Worker>& worker, Connection& connection) {
  for (bool usable = true; usable;) {
    Lock lock(mutex_);
    worker->wake.wait(lock, [&] { return worker->job || worker->retired || dismissed_; });
    const std::shared_ptr<Job> job = worker->job;
    lock.unlock();
    if (!job) {
      // A server logs a complaint if its answer to the last reset is left unread.
      survives(connection, *worker->leash, Clock::now() + farewell_timeout, &Connection::ping);
      return;
    }

    const Turn turn = take_turn(*worker, *job, connection);

    // The connection goes back before the answer goes out, so a caller's next call finds it free.
    lock.lock();
    worker->job.reset();
    const Time now = Clock::now();
    usable = !connection.broken() && !turn.bloated;
    if (usable) {
      health_.fault.reset();
      carry_out(pool_.returned(worker, now), lock);
    } else if (!connection.broken()) {
      carry_out(pool_.closed(worker, now), lock);
    } else {
      if (turn.silent) note_fault({ErrorCode::datasource_unreachable, "it does not answer"});
      wake_watchdog();
      if (turn.retry) pool_.put_back({job, job->deadline, job->is_probe, job->party});
      carry_out(pool_.lost(worker, now), lock);
    }
    if (!turn.retry) job->answer(turn.error);
  }
}

Crew::Turn Crew::take_turn(Worker& worker, Job& job, Connection& connection) {
  Leash& leash = *worker.leash;
  if (worker.check_first && !survives(connection, leash, Clock::now() + ping_timeout, &Connection::ping)) {
    return {.error = explain_stop(job), .retry = !job.stopped, .silent = leash.severed()};
  }

  Turn turn;
  Lease lease(connection, leash, job.stopped);
  const Time start = Clock::now();
  try {
    job.run(lease);
  } catch (const Error& error) {
    turn.error = error;
  } catch (const std::exception& other) {
    turn.error.emplace(ErrorCode::query_failed, fmt::format("The gateway failed: {}", other.what()));
    connection.mark_broken();
  }
  {
    const Lock lock(mutex_);
    worker.job.reset();
  }
  if (job.stopped) {
    turn.error = explain_stop(job);
  } else if (turn.error && connection.broken()) {
    turn.retry =
        !lease.answered() && Clock::now() - start < dead_on_arrival && !std::exchange(job.retried, true);
    turn.error.emplace(
        ErrorCode::query_failed,
        fmt::format("The connection to the database was lost: {}\nA new call will get a new one.",
                    turn.error->what()));
  }

  lease.close_result();
  leash.slacken();
  survives(connection, leash, Clock::now() + ping_timeout, &Connection::reset);
  turn.bloated = lease.bloated();
  return turn;
}

void Crew::watch(Time latest) {
  alarm_->ring_by(latest);
  alarm_->wait();

  Lock lock(mutex_);
  const Time now = Clock::now();
  const auto abandoned = [&](const std::shared_ptr<Job>& job) {
    return dismissed_ || job->stop.stop_requested();
  };
  Queue::Orders orders = pool_.tick(now, abandoned);
  Time next = std::min(pool_.next_tick(now), now + longest_sleep);
  for (const auto& grant : orders.grants) next = std::min(next, grant.waiter->deadline);

  std::vector<std::shared_ptr<Job>> stuck;
  for (const auto& worker : connected_) {
    if (const auto& job = worker->job; job && (now >= job->deadline || abandoned(job))) {
      if (!job->stopped.exchange(true)) worker->leash->cancel_from(now);
    } else if (job) {
      next = std::min(next, job->deadline);
    } else if (dismissed_) {
      worker->leash->sever_at(now + Leash::grace);
    }
    next = std::min(next, worker->leash->tick(now));
    if (worker->job && worker->job->stopped && worker->leash->severed()) stuck.push_back(worker->job);
  }
  if (!stuck.empty()) note_fault({ErrorCode::datasource_unreachable, "it does not answer"});
  alarm_->ring_by(next);
  carry_out(std::move(orders), lock);
  for (const auto& job : stuck) {
    job->answer(
        Error(explain_stop(*job).code(), fmt::format("The database did not finish within {}, and did not "
                                                     "answer a cancel. The statement may still be running.",
                                                     in_words(job->timeout))));
  }
}

void Crew::dismiss() {
  Lock lock(mutex_);
  if (std::exchange(dismissed_, true)) return;
  given_up_at_ = Clock::now() + 2 * Leash::grace;
  for (const auto& worker : connected_) worker->wake.notify_one();
  wake_watchdog();
  carry_out(pool_.tick(Clock::now(), [](const auto&) { return true; }), lock);
}

void Crew::wait_until_gone() {
  Lock lock(mutex_);
  worker_left_.wait_until(lock, given_up_at_, [&] { return connected_.empty() && disconnecting_ == 0; });
}

Error Crew::explain(const Job& job, Refusal refusal) const {
  const std::string& name = settings_.name;
  switch (refusal) {
    case Refusal::full:
      return {ErrorCode::busy,
              fmt::format("Source '{}' has {} calls running and {} waiting. Retry in 1 second.", name,
                          settings_.pool_size, settings_.queue_size)};
    case Refusal::late:
      return {ErrorCode::query_timeout,
              fmt::format("Source '{}' had no free connection for {}, so nothing was run. Retry later.", name,
                          in_words(job.timeout))};
    case Refusal::down: {
      const Error cause =
          health().fault.value_or(Error(ErrorCode::datasource_unreachable, "it does not answer"));
      if (cause.code() == ErrorCode::not_a_sql_datasource) {
        return {cause.code(),
                fmt::format("Source '{}' cannot be queried: {}. Use another source.", name, cause.what())};
      }
      return {cause.code(),
              fmt::format("Source '{}' cannot be reached: {}\nRetry later, or tell whoever runs the gateway.",
                          name, cause.what())};
    }
    case Refusal::withdrawn:
      break;
  }
  return {ErrorCode::cancelled, "The call was cancelled."};
}

Error Crew::explain_stop(const Job& job) const {
  if (Clock::now() < job.deadline) return explain(job, Refusal::withdrawn);
  return {ErrorCode::query_timeout,
          fmt::format(
              "The statement was stopped after {}. Make it cheaper: filter on indexed columns, read fewer "
              "rows, or look at its plan with EXPLAIN. It may also have waited for a lock.",
              in_words(job.timeout))};
}

}  // namespace sluice::source
