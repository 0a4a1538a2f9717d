#include "identity/issuer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/log.hpp"
#include "identity/jwt.hpp"
#include "mcp/parse_json.hpp"
#include "outbound/fetch.hpp"

namespace sluice::identity {
namespace {

constexpr std::chrono::seconds refresh_period = std::chrono::minutes(5);
constexpr std::chrono::seconds first_retry{1}, slowest_retry{30};
constexpr std::chrono::seconds fetch_timeout{10};

/// Tokens may ask for this many fetches in a row, and from then on for one in each period.
constexpr int asked_in_a_row = 3;
constexpr std::chrono::seconds asked_period{5};

/// One attempt to get the keys, whose requests share a deadline.
class Inquiry {
 public:
  Inquiry(const Issuer::Address& address, std::stop_token stop) : address_(address), stop_(std::move(stop)) {}

  std::string jwks() const {
    outbound::Response response = get(address_.jwks_url.empty() ? discover() : address_.jwks_url);
    if (response.status != 200)
      throw std::runtime_error(fmt::format("The key set's URL answers {}", response.status));
    return std::move(response.body);
  }

 private:
  std::string discover() const {
    int status = 0;
    for (const std::string& url : metadata_urls()) {
      const outbound::Response response = get(url);
      status = response.status;
      const Json metadata =
          status == 200 ? Json::parse(response.body, nullptr, /*allow_exceptions=*/false) : Json();
      if (text_of(metadata, "jwks_uri").empty()) continue;
      if (const std::string_view named = text_of(metadata, "issuer"); named != address_.issuer)
        throw std::runtime_error(
            fmt::format("Its metadata spells the issuer as '{:.200}', and so must the settings", named));
      return std::string(text_of(metadata, "jwks_uri"));
    }
    throw std::runtime_error(fmt::format(
        "It has no metadata with a jwks_uri (the last answer was {}); check the issuer, or set jwks_url",
        status));
  }

  /// OpenID Connect puts the well-known part after the issuer's path, and RFC 8414 before it.
  std::array<std::string, 2> metadata_urls() const {
    std::string_view issuer = address_.issuer;
    if (issuer.ends_with('/')) issuer.remove_suffix(1);
    const std::string_view path = outbound::path_of(issuer);
    return {fmt::format("{}/.well-known/openid-configuration", issuer),
            fmt::format("{}/.well-known/oauth-authorization-server{}", outbound::origin_of(issuer), path)};
  }

  outbound::Response get(const std::string& url) const {
    if (!outbound::is_protected(url))
      throw std::runtime_error("Keys are fetched only over https, or from this machine");
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline_ - std::chrono::steady_clock::now());
    return outbound::fetch({.url = url,
                            .headers = {"Accept: application/json, */*"},
                            .timeout = left,
                            .ca_file = address_.ca_file},
                           stop_);
  }

  const Issuer::Address& address_;
  std::stop_token stop_;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + fetch_timeout;
};

}  // namespace

Issuer::Issuer(Address address)
    : address_(std::move(address)), thread_([this](const std::stop_token& stop) { keep_fresh(stop); }) {}

Issuer::Keys Issuer::keys() const {
  const std::lock_guard lock(mutex_);
  return {set_, version_, current_};
}

bool Issuer::refresh() {
  const std::lock_guard lock(mutex_);
  if (fetching_) return true;
  const auto now = Clock::now();
  const auto paid_until = std::max(paid_until_, now) + asked_period;
  if (paid_until > now + asked_in_a_row * asked_period) return false;
  paid_until_ = paid_until;
  fetching_ = true;
  wanted_.notify_one();
  return true;
}

void Issuer::after_refresh(std::function<void()> then) {
  std::unique_lock lock(mutex_);
  if (fetching_) return waiting_.push_back(std::move(then));
  lock.unlock();
  then();
}

void Issuer::keep_fresh(const std::stop_token& stop) {
  // The last round fails at once, and releases whoever still waits.
  std::chrono::seconds retry = first_retry;
  for (bool last = false; !last;) {
    last = stop.stop_requested();
    const bool fetched = !last && fetch_keys(stop);
    std::unique_lock lock(mutex_);
    current_ = fetched;
    fetching_ = false;
    const auto waiting = std::exchange(waiting_, {});
    lock.unlock();
    for (const auto& then : waiting) then();

    lock.lock();
    wanted_.wait_for(lock, stop, fetched ? refresh_period : retry, [this] { return fetching_; });
    retry = fetched ? first_retry : std::min(2 * retry, slowest_retry);
    fetching_ = true;
  }
}

bool Issuer::fetch_keys(const std::stop_token& stop) {
  try {
    std::string document = Inquiry(address_, stop).jwks();
    if (document == document_ && fault_.empty() && version_ > 0) return true;
    auto set = std::make_shared<const KeySet>(mcp::parse_json(document));
    (set->size() == 0 ? log::warning : log::info)(
        fmt::format("oauth: usable keys of {}: {}", outbound::origin_of(address_.issuer), set->size()));
    document_ = std::move(document);
    fault_.clear();
    const std::lock_guard lock(mutex_);
    set_ = std::move(set);
    ++version_;
    return true;
  } catch (const std::exception& error) {
    if (!stop.stop_requested() && std::exchange(fault_, error.what()) != error.what())
      log::warning(
          fmt::format("oauth: cannot get the keys of {}: {}", outbound::origin_of(address_.issuer), fault_));
    return false;
  }
}

}  // namespace sluice::identity
