#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "mcp/endpoint.hpp"
#include "mcp/recorder.hpp"
#include "mcp/sample_service.hpp"

namespace sluice::mcp::sample {

/// One message to an endpoint, and what has come back so far.
struct Exchange {
  std::shared_ptr<Recorder> channel = std::make_shared<Recorder>();
  Receipt receipt;

  std::optional<Ending> ending() const { return channel->ending; }
  Json response() const { return Json::parse(channel->response); }
  Json result() const { return response().at("result"); }
  int code() const { return response().at("error").at("code"); }
  std::string text() const { return result().at("content").at(0).at("text"); }
  Json sent(std::size_t index) const { return Json::parse(channel->sent.at(index)); }
  std::size_t sent_count() const { return channel->sent.size(); }
};

inline Json message(const std::string& method, Json params = Json::object(), Json id = 1) {
  Json built = {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}};
  if (!id.is_null()) built["id"] = std::move(id);
  return built;
}

inline Json tool_call(const std::string& name, Json arguments = Json::object(), Json id = 1) {
  return message("tools/call", {{"name", name}, {"arguments", std::move(arguments)}}, std::move(id));
}

inline Json cancellation(Json id) {
  return message("notifications/cancelled", {{"requestId", std::move(id)}}, nullptr);
}

/// The request as a client of 2026-07-28 puts it.
inline Json stateless(Json request, Json capabilities = {{"elicitation", Json::object()}}) {
  request["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2026-07-28";
  request["params"]["_meta"]["io.modelcontextprotocol/clientCapabilities"] = std::move(capabilities);
  return request;
}

/// An endpoint with no transport and no threads: the service's jobs run when the test says so.
class Conversation : public testing::Test {
 protected:
  Exchange send_text(std::string_view text, const Session& session = {}, const Headers* headers = nullptr) {
    Exchange exchange;
    exchange.receipt = endpoint.receive(text, session, headers, exchange.channel);
    return exchange;
  }

  Exchange send(const Json& document, const Session& session = {}, const Headers* headers = nullptr) {
    return send_text(document.dump(), session, headers);
  }

  void run_jobs() {
    for (const auto& job : std::exchange(jobs, {})) job();
  }

  SampleService service{[this](auto, auto job) { jobs.push_back(std::move(job)); }};
  std::vector<std::function<void()>> jobs;
  Endpoint endpoint{service};
  const Session alice = Session::begin(Revision::v2025_11_25, true);
  const Session bob = Session::begin(Revision::v2025_11_25, true);
};

}  // namespace sluice::mcp::sample
