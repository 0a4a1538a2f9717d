#include "mcp/jsonrpc.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace sluice::mcp {
namespace {

void require_valid(bool valid, const char* rule) {
  if (!valid) {
    throw RpcError(RpcCode::invalid_request, fmt::format("Invalid request: {}", rule), Ending::malformed);
  }
}

JsonWriter begin_message() {
  JsonWriter out;
  out.json("jsonrpc", R"("2.0")");
  return out;
}

}  // namespace

Message::Message(Json& document) : id(id_text(member(&document, "id"))) {
  require_valid(document.is_object(), "a message is a JSON object");
  const Json* version = member(&document, "jsonrpc");
  require_valid(version && version->is_string() && version->get_ref<const std::string&>() == "2.0",
                R"('jsonrpc' must be "2.0")");
  const Json* name = member(&document, "method");
  if (!name) {
    require_valid(document.contains("result") || document.contains("error"), "'method' is missing");
    if (document.contains("result")) body = &document["result"];
    return;
  }
  require_valid(name->is_string(), "'method' must be a string");
  require_valid(!id.empty() || !member(&document, "id"), "'id' must be a string or an integer");
  kind = id.empty() ? Kind::notification : Kind::request;
  method = name->get_ref<const std::string&>();
  body = &document["params"];
  if (body->is_null()) *body = Json::object();
  require_valid(body->is_object(), "'params' must be an object");
}

std::string id_text(const Json* value) {
  if (!value) return {};
  if (value->is_number_unsigned()) return std::to_string(value->get<std::uint64_t>());
  return value->is_string() || value->is_number_integer() ? value->dump() : std::string();
}

const Json* member(const Json* object, std::string_view key) {
  if (!object || !object->is_object()) return nullptr;
  const auto& members = object->get_ref<const Json::object_t&>();
  const auto found = members.find(key);
  return found == members.end() ? nullptr : &found->second;
}

const std::string& required_text(const Json& object, std::string_view key) {
  const Json* value = member(&object, key);
  if (!value || !value->is_string()) {
    throw RpcError(RpcCode::invalid_params, fmt::format("Invalid params: '{}' must be a string", key));
  }
  return value->get_ref<const std::string&>();
}

const Json* optional_object(const Json& object, std::string_view key) {
  const Json* value = member(&object, key);
  if (!value || value->is_null()) return nullptr;
  if (!value->is_object()) {
    throw RpcError(RpcCode::invalid_params, fmt::format("Invalid params: '{}' must be an object", key));
  }
  return value;
}

JsonWriter begin_response(std::string_view id) {
  JsonWriter out = begin_message();
  out.json("id", id).object("result");
  return out;
}

JsonWriter begin_request(std::string_view id, std::string_view method) {
  JsonWriter out = begin_message();
  out.json("id", id).text("method", method).object("params");
  return out;
}

JsonWriter begin_notification(std::string_view method) {
  JsonWriter out = begin_message();
  out.text("method", method).object("params");
  return out;
}

Rope error_response(std::string_view id, const RpcError& error, Revision revision) {
  JsonWriter out = begin_message();
  if (!id.empty()) {
    out.json("id", id);
  } else if (revision < Revision::v2025_11_25) {
    out.json("id", "null");
  }
  out.object("error").number("code", static_cast<int>(error.code)).text("message", error.what());
  if (!error.data.empty()) out.json("data", error.data);
  return out.take();
}

}  // namespace sluice::mcp
