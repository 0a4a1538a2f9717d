#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "config/settings.hpp"
#include "state/approvals.hpp"

namespace sluice::state {

inline constexpr std::string_view timestamp_header = "X-Sluice-Timestamp";
inline constexpr std::string_view signature_header = "X-Sluice-Signature";
inline constexpr std::string_view callback_path = "/approvals/callback";

/// What a request and a callback carry in the signature's header.
std::string signature_of(std::string_view secret, std::string_view timestamp, std::string_view body);

/// Tells another system of each write that waits. Safe from any thread.
class Webhook {
 public:
  struct Settings {
    std::string url, secret;
    /// Empty if the server does not know its public address.
    std::string callback_url;
    std::vector<config::SourceSettings> sources;
  };

  Webhook() = default;
  Webhook(const Webhook&) = delete;
  Webhook& operator=(const Webhook&) = delete;

  /// What has not been posted gets a last try, within a few seconds for all.
  ~Webhook();

  void update(const config::Settings& settings);
  std::shared_ptr<const Settings> settings() const;

  /// It never waits.
  void announce(const Approval& approval);

 private:
  using Clock = std::chrono::steady_clock;

  struct Notice {
    std::string id, body;
    std::size_t tries = 0;
  };

  void deliver(const std::stop_token& stop);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const Settings> settings_;
  std::multimap<Clock::time_point, Notice> due_;
  std::size_t due_bytes_ = 0;
  bool closing_ = false, closed_ = false;
  std::jthread courier_;
};

}  // namespace sluice::state
