#include "state/webhook.hpp"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/crypto.hpp"
#include "base/json.hpp"
#include "base/log.hpp"
#include "base/utc.hpp"
#include "outbound/fetch.hpp"

namespace sluice::state {
namespace {

using namespace std::chrono_literals;

/// After each try but the last.
constexpr std::array<std::chrono::milliseconds, 5> webhook_pauses = {250ms, 1s, 4s, 15s, 60s};
constexpr auto webhook_farewell = 3s;
constexpr std::size_t most_due_bytes = std::size_t{64} << 20;

std::string notice_body(const Approval& approval, const std::string& callback_url) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const Preview& preview = approval.preview;
  return Json{
      {"event", "approval.requested"},
      {"id", approval.id},
      {"requestedAt", utc_text(approval.requested)},
      {"expiresAt", utc_text(approval.expires)},
      {"caller", approval.caller},
      {"source", approval.source},
      {"tool", preview.tool},
      {"reason", preview.reason},
      {"rows", preview.rows ? Json(*preview.rows) : Json()},
      {"sql", approval.sql},
      {"parameters", or_null(approval.parameters)},
      {"preview", or_null(preview.text)},
      {"rollbackPlan", or_null(preview.rollback_plan)},
      {"callbackUrl", or_null(callback_url)},
  }
      .dump();
}

struct Miss {
  std::string cause;
  bool may_pass;
};

std::optional<Miss> post_notice(const Webhook::Settings& settings, const std::string& body,
                                const std::stop_token& stop) {
  const std::string timestamp =
      std::to_string(std::chrono::floor<std::chrono::seconds>(now()).time_since_epoch().count());
  try {
    const int status =
        outbound::fetch(
            {.url = settings.url,
             .headers = {"Content-Type: application/json", fmt::format("{}: {}", timestamp_header, timestamp),
                         fmt::format("{}: {}", signature_header,
                                     signature_of(settings.secret, timestamp, body))},
             .body = body},
            stop)
            .status;
    if (status / 100 == 2) return std::nullopt;
    return Miss{fmt::format("{} answered {}", outbound::origin_of(settings.url), status),
                status >= 500 || status == 408 || status == 429};
  } catch (const outbound::Failed& cause) {
    return Miss{cause.what(), true};
  }
}

void report_unposted(std::string_view id, std::string_view cause) {
  log::error(fmt::format("approval {}: the webhook was not told ({}); `sluice approve` can still decide it",
                         id, cause));
}

}  // namespace

std::string signature_of(std::string_view secret, std::string_view timestamp, std::string_view body) {
  return "sha256=" + crypto::hex(crypto::hmac_sha256(secret, fmt::format("{}.{}", timestamp, body)));
}

Webhook::~Webhook() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
  if (courier_.joinable()) changed_.wait_for(lock, webhook_farewell, [&] { return closed_; });
}

void Webhook::update(const config::Settings& settings) {
  std::string_view base = settings.server.public_url;
  if (base.ends_with('/')) base.remove_suffix(1);
  if (base.ends_with("/mcp")) base.remove_suffix(4);
  const std::lock_guard lock(mutex_);
  settings_ = std::make_shared<const Settings>(
      Settings{settings.approval.webhook_url, settings.approval.webhook_secret,
               base.empty() ? "" : fmt::format("{}{}", base, callback_path), settings.sources});
}

std::shared_ptr<const Webhook::Settings> Webhook::settings() const {
  const std::lock_guard lock(mutex_);
  return settings_;
}

void Webhook::announce(const Approval& approval) {
  const std::shared_ptr<const Settings> current = settings();
  if (current->url.empty()) return;
  Notice notice{approval.id, notice_body(approval, current->callback_url)};
  const std::lock_guard lock(mutex_);
  if (due_bytes_ > most_due_bytes) return report_unposted(approval.id, "too much waits for it");
  due_bytes_ += notice.body.size();
  due_.emplace(Clock::now(), std::move(notice));
  if (!courier_.joinable()) courier_ = std::jthread([this](const std::stop_token& stop) { deliver(stop); });
  changed_.notify_all();
}

void Webhook::deliver(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!closing_ || !due_.empty()) {
    if (due_.empty()) {
      changed_.wait(lock);
    } else if (const Clock::time_point next = due_.begin()->first; !closing_ && next > Clock::now()) {
      changed_.wait_until(lock, next);
    } else {
      Notice notice = std::move(due_.extract(due_.begin()).mapped());
      const std::shared_ptr<const Settings> current = settings_;
      const bool is_last_try = closing_ || notice.tries == webhook_pauses.size();
      lock.unlock();
      const std::optional<Miss> miss = post_notice(*current, notice.body, stop);
      lock.lock();
      if (miss && miss->may_pass && !is_last_try) {
        const Clock::time_point again = Clock::now() + webhook_pauses.at(notice.tries++);
        due_.emplace(again, std::move(notice));
      } else {
        due_bytes_ -= notice.body.size();
        if (miss) report_unposted(notice.id, miss->cause);
      }
    }
  }
  closed_ = true;
  changed_.notify_all();
}

}  // namespace sluice::state
