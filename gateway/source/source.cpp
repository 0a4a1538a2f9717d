#include "source/source.hpp"

#include "source/crew.hpp"

namespace sluice::source {
namespace {

constexpr Duration probe_interval = std::chrono::seconds(2);

}  // namespace

Source::Source(config::SourceSettings settings, const std::shared_ptr<Drivers>& drivers, bool probing)
    : driver_(drivers->find(config::scheme_of(settings.url))),
      crew_(std::make_shared<Crew>(std::move(settings), drivers)),
      watchdog_([this, probing](const std::stop_token& stop) { watch(stop, probing); }) {}

Source::~Source() {
  stop();
  wait_until_stopped();
  watchdog_.request_stop();
  crew_->wake_watchdog();
}

void Source::stop() {
  crew_->dismiss();
}

void Source::wait_until_stopped() {
  crew_->wait_until_gone();
}

const config::SourceSettings& Source::settings() const {
  return crew_->settings();
}

Health Source::health() const {
  return crew_->health();
}

void Source::enqueue(const std::shared_ptr<Job>& job, const Asker& asker, Duration limit) {
  job->timeout = std::min(settings().timeout, limit);
  job->stop = asker.stop;
  job->party = asker.party;
  crew_->submit(job);
}

void Source::probe(Duration limit, std::function<void()> done) {
  auto ping = [](Lease& lease) {
    lease.ping();
    return true;
  };
  auto whatever_came = [done = std::move(done)](const Outcome<bool>&) { done(); };
  auto job = std::make_shared<JobOf<decltype(ping), decltype(whatever_came)>>(ping, std::move(whatever_came));
  job->is_probe = true;
  enqueue(job, {}, limit);
}

void Source::watch(const std::stop_token& stop, bool probing) {
  for (Time next_probe = probing ? Time{} : never; !stop.stop_requested(); crew_->watch(next_probe)) {
    if (const Time now = Clock::now(); now >= next_probe) {
      next_probe = now + probe_interval;
      probe(probe_interval, [] {});
    }
  }
}

}  // namespace sluice::source
