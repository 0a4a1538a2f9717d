#include "app/reloader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/address.hpp"
#include "base/log.hpp"
#include "base/pause.hpp"
#include "base/text.hpp"

namespace sluice::app {
namespace {

/// A file is read once it has been still for this long, so that it is not caught half written.
constexpr std::chrono::milliseconds polling_period{200};

std::vector<std::string> changes_that_take_a_restart(const config::ServerSettings& a,
                                                     const config::ServerSettings& b) {
  std::vector<std::string> keys;
  const auto compare = [&](const char* key, auto... members) {
    if (((a.*members != b.*members) || ...)) keys.emplace_back(key);
  };
  using Server = config::ServerSettings;
  compare("listen", &Server::host, &Server::port);
  compare("tls_cert", &Server::tls_cert, &Server::tls_key);
  compare("allowed_origins", &Server::allowed_origins);
  compare("allowed_hosts", &Server::allowed_hosts);
  compare("driver_dirs", &Server::driver_dirs);
  compare("max_body", &Server::max_body);
  compare("idle_timeout", &Server::idle_timeout);
  compare("threads", &Server::threads);
  compare("name", &Server::name);
  compare("version", &Server::version);
  compare("log_file", &Server::log_file);
  return keys;
}

}  // namespace

Reloader::Reloader(Target target, std::vector<FileStamp> stamps, service::Gateway& gateway,
                   Interruption& interruption, std::function<void(const config::Settings&)> on_reload)
    : target_(std::move(target)),
      stamps_(std::move(stamps)),
      gateway_(gateway),
      interruption_(interruption),
      on_reload_(std::move(on_reload)),
      at_start_(gateway.snapshot()->settings.server) {
  begin_inspections();
  if (target_.is_settings_file())
    thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

void Reloader::watch(const std::stop_token& stop) {
  for (std::vector<FileStamp> seen = stamps_; pause(polling_period, stop);) {
    const bool is_still = std::exchange(seen, target_.stamps()) == seen;
    if (is_still && (interruption_.take_reload() || seen != stamps_)) {
      stamps_ = seen;
      reload();
    }
    std::erase_if(inspections_, [](service::Inspection& inspection) {
      const auto warnings = inspection.poll();
      if (warnings) std::ranges::for_each(*warnings, log::warning);
      return warnings.has_value();
    });
    gateway_.pools().close_unused();
  }
}

void Reloader::reload() {
  try {
    config::Settings settings = target_.load();
    if (target_.stamps() != stamps_) return;
    const bool was_closed =
        gateway_.snapshot()->settings.identifies_callers() || !is_loopback(at_start_.host);
    if (on_reload_ && was_closed && !settings.identifies_callers() && !settings.server.allow_anonymous) {
      log::warning(
          "the settings have no users, so nobody can call; to let everyone in, set allow_anonymous or "
          "restart");
      settings.stays_closed = true;
    }
    gateway_.reload(settings);
    if (on_reload_) on_reload_(settings);
    log::info("reloaded " + target_.name);
    if (const auto keys = changes_that_take_a_restart(at_start_, settings.server); !keys.empty())
      log::warning(fmt::format("a change of {} takes a restart", join(keys)));
    begin_inspections();
  } catch (const std::exception& faults) {
    log::error(fmt::format("{} was not reloaded, and the settings stay as they were:", target_.name));
    std::ranges::for_each(split(faults.what(), '\n'), log::error);
  }
}

void Reloader::begin_inspections() {
  const auto snapshot = gateway_.snapshot();
  std::ranges::for_each(snapshot->warnings(), log::warning);
  inspections_ = service::inspect_settings(*snapshot);
}

}  // namespace sluice::app
