#include "state/callback.hpp"

#include <chrono>
#include <future>
#include <list>
#include <nlohmann/json.hpp>

#include "base/crypto.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "state/database.hpp"
#include "state/webhook.hpp"

namespace sluice::state {
namespace {

constexpr std::int64_t most_seconds_off = 300;
constexpr std::size_t most_callback_bytes = 16 << 10;
constexpr std::size_t most_callbacks_at_once = 32;

void answer_callback(const http::Responder& responder, http::Status status, const Json& body) {
  responder.send(status, {{"Content-Type", "application/json"}},
                 body.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

void refuse_callback(const http::Responder& responder, http::Status status, std::string_view why) {
  answer_callback(responder, status, {{"error", why}});
}

bool is_signed_and_fresh(const http::RouteRequest& request, std::string_view secret) {
  const std::string_view timestamp = request.header(timestamp_header);
  const std::int64_t sent = number_in(timestamp),
                     seconds = std::chrono::floor<std::chrono::seconds>(now()).time_since_epoch().count();
  return crypto::equal(to_lower(request.header(signature_header)),
                       signature_of(secret, timestamp, request.body)) &&
         sent >= seconds - most_seconds_off && sent <= seconds + most_seconds_off;
}

/// A replay changes nothing, because a request is decided only once. What Sluice posts has no decision, so it
/// cannot be sent back as one.
void take_decision(Approvals& approvals, const std::string& body, const http::Responder& responder) {
  const Json fields = Json::parse(body, nullptr, /*allow_exceptions=*/false);
  const auto text = [&](const char* name) {
    return fields.contains(name) && fields[name].is_string() ? fields[name].get<std::string>() : "";
  };
  const std::string decision = text("decision"), by = text("by");
  if (text("id").empty() || by.empty() || (decision != "approve" && decision != "reject")) {
    return refuse_callback(responder, http::Status::bad_request,
                           R"(Send {"id": "...", "decision": "approve" or "reject", "by": "who decided"}.)");
  }
  try {
    const Approval decided =
        approvals.decide(text("id"), {"webhook:" + by, approvals.webhook().settings()->sources, by},
                         decision == "approve" ? Decision::approve : Decision::reject);
    answer_callback(responder, http::Status::ok, {{"id", decided.id}, {"status", name_of(decided.status)}});
  } catch (const NotDecided& refusal) {
    constexpr std::array statuses = {http::Status::not_found, http::Status::forbidden,
                                     http::Status::conflict};
    refuse_callback(responder, statuses.at(static_cast<std::size_t>(refusal.why())), refusal.what());
  } catch (const Error& cause) {
    refuse_callback(responder, http::Status::unavailable, cause.what());
  }
}

}  // namespace

http::Route callback_route(Store& store) {
  /// The last copy of the route waits for these.
  struct Deciding {
    std::mutex mutex;
    std::list<std::future<void>> threads;
  };
  auto handle = [&approvals = store.approvals(), deciding = std::make_shared<Deciding>()](
                    http::RouteRequest request, const http::Responder& responder) {
    const std::string secret = approvals.webhook().settings()->secret;
    if (secret.empty()) return refuse_callback(responder, http::Status::not_found, "No webhook is set up.");
    if (request.body.size() > most_callback_bytes) {
      return refuse_callback(responder, http::Status::content_too_large, "A decision has at most 16 KiB.");
    }
    if (!is_signed_and_fresh(request, secret)) {
      return refuse_callback(responder, http::Status::unauthorized,
                             "The signature is wrong, or the timestamp is more than 5 minutes off.");
    }
    const std::lock_guard lock(deciding->mutex);
    deciding->threads.remove_if([](const std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    if (deciding->threads.size() >= most_callbacks_at_once) {
      return refuse_callback(responder, http::Status::too_many_requests, "Retry in 1 second.");
    }
    deciding->threads.push_back(std::async(std::launch::async, take_decision, std::ref(approvals),
                                           std::move(request.body), responder));
  };
  return {.method = "POST",
          .path = std::string(callback_path),
          .needs_caller = false,
          .handle = std::move(handle)};
}

}  // namespace sluice::state
