#include "mcp/endpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "mcp/batch.hpp"
#include "mcp/call.hpp"
#include "mcp/methods.hpp"
#include "mcp/parse_json.hpp"

namespace sluice::mcp {
namespace {

/// The id under which a session's notification stream is kept. It is not JSON, so no request has it.
constexpr const char* stream_id = "stream";

RpcError malformed(const std::string& message) {
  return {RpcCode::invalid_request, message, Ending::malformed};
}

void refuse(Channel& channel, std::string_view id, const RpcError& error, const Session& session) {
  channel.finish(error.ending, error_response(id, error, session.revision));
}

std::string server_info_of(const Service& service) {
  const ServerInfo info = service.info();
  return JsonWriter().text("name", info.name).text("version", info.version).take().flat();
}

}  // namespace

/// How a message came, and what it has begun.
struct Endpoint::Delivery {
  Session session;
  const Headers* headers = nullptr;
  bool batched = false;
  Receipt receipt{};

  bool can_stream() const { return !headers || headers->accepts_stream; }
};

void Receipt::hang_up() const {
  for (const auto& held : calls_) {
    if (const auto call = held.lock()) call->hang_up();
  }
}

void Receipt::end_subscriptions() const {
  for (const auto& held : calls_) {
    if (const auto call = held.lock(); call && call->subscribed()) call->cancel();
  }
}

Endpoint::Endpoint(Service& service)
    : context_(new Context{service, *service.listeners_, server_info_of(service)}) {}

Receipt Endpoint::receive(std::string_view text, const Session& session, const Headers* headers,
                          std::shared_ptr<Channel> channel) {
  Delivery delivery{with_headers(session, headers), headers};
  Json document;
  try {
    document = parse_json(text);
  } catch (const BadJson& error) {
    refuse(*channel, {}, {RpcCode::parse_error, error.what(), Ending::malformed}, delivery.session);
    return {};
  }
  if (document.is_array()) {
    handle_batch(document, delivery, std::move(channel));
  } else {
    handle(document, delivery, std::move(channel));
  }
  return std::move(delivery.receipt);
}

void Endpoint::handle_batch(Json& batch, Delivery& delivery, std::shared_ptr<Channel> channel) {
  const auto refuse_batch = [&](const std::string& why) {
    refuse(*channel, {}, malformed(why), delivery.session);
  };
  if (delivery.session.revision != Revision::v2025_03_26) {
    return refuse_batch(fmt::format("MCP {} has no batches", date_of(delivery.session.revision)));
  }
  if (batch.empty() || batch.size() > max_batch_size) {
    return refuse_batch(fmt::format("A batch holds 1 to {} messages", max_batch_size));
  }
  for (const Json& message : batch) {
    const Json* method = member(&message, "method");
    if (method && *method == "initialize") return refuse_batch("'initialize' cannot be part of a batch");
    if (states_terms(member(&message, "params"))) {
      return refuse_batch(fmt::format("MCP {} has no batches", date_of(stateless_revision)));
    }
  }
  delivery.batched = true;
  const auto gathering = std::make_shared<Batch>(std::move(channel), batch.size());
  for (Json& message : batch) handle(message, delivery, gathering);
}

void Endpoint::handle(Json& document, Delivery& delivery, std::shared_ptr<Channel> channel) {
  std::optional<Message> message;
  Session terms;
  try {
    message.emplace(document);
    if (message->kind == Message::Kind::request)
      terms = terms_of(*message, delivery.session, delivery.headers);
    if (message->method == "subscriptions/listen" && !delivery.can_stream()) {
      throw malformed("subscriptions/listen needs a client that accepts text/event-stream");
    }
  } catch (const RpcError& error) {
    return refuse(*channel, id_text(member(&document, "id")), error, delivery.session);
  }
  switch (message->kind) {
    case Message::Kind::request:
      return handle_request(*message, std::move(terms), delivery, std::move(channel));
    case Message::Kind::notification:
      return handle_notification(*message, delivery, std::move(channel));
    case Message::Kind::response:
      handle_response(*message, delivery.session);
      return channel->finish(Ending::accepted, {});
  }
}

void Endpoint::handle_request(const Message& request, Session terms, Delivery& delivery,
                              std::shared_ptr<Channel> channel) {
  const Json* token =
      delivery.can_stream() ? member(member(request.body, "_meta"), "progressToken") : nullptr;
  const auto call = Call::begin(context_, std::move(terms), request.id, std::move(channel), id_text(token));
  delivery.receipt.calls_.push_back(call);
  run_method(call, request.method, *request.body);
}

void Endpoint::handle_notification(const Message& notification, const Delivery& delivery,
                                   std::shared_ptr<Channel> channel) {
  if (notification.method == "notifications/cancelled") {
    const std::string id = id_text(member(notification.body, "requestId"));
    for (const auto& call : context_->calls.with_id(delivery.session, id)) call->cancel();
  } else if (notification.method == "notifications/initialized" && !delivery.headers && !delivery.batched) {
    watch(delivery.session, std::move(channel));
    return;
  }
  channel->finish(Ending::accepted, {});
}

void Endpoint::handle_response(const Message& response, const Session& session) {
  const Answer answer = answer_from(response.body);
  for (const auto& call : context_->calls.in_scope(session)) {
    if (const auto repeated = call->take_answer(response.id, answer)) {
      Json request = Json::parse(*repeated);
      run_method(call, required_text(request, "method"), request["params"]);
    }
  }
}

Receipt Endpoint::watch(const Session& session, std::shared_ptr<Channel> channel) {
  for (const auto& earlier : context_->calls.with_id(session, stream_id)) earlier->cancel();
  const auto call = Call::begin(context_, session, stream_id, std::move(channel));
  watch_all_lists(*call);
  Receipt receipt;
  receipt.calls_.push_back(call);
  return receipt;
}

void Endpoint::tick(std::chrono::steady_clock::time_point now) {
  for (const auto& call : context_->calls.all()) call->tick(now);
}

bool Endpoint::busy() const {
  const Calls::Found calls = context_->calls.all();
  return std::any_of(calls.begin(), calls.end(), [](const auto& call) { return call->working(); });
}

void Endpoint::cancel_all() {
  for (const auto& call : context_->calls.all()) call->cancel();
}

}  // namespace sluice::mcp
