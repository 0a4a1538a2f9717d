#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "base/json.hpp"
#include "mcp/channel.hpp"
#include "mcp/json_writer.hpp"

// JSON-RPC 2.0, as MCP narrows it. An id is held as its JSON text, so that it is echoed with its type.
namespace sluice::mcp {

enum class RpcCode {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  resource_not_found = -32002,
  header_mismatch = -32020,
  missing_capability = -32021,
  unsupported_revision = -32022,
};

struct RpcError : std::runtime_error {
  /// `details` is JSON, or empty.
  RpcError(RpcCode kind, const std::string& message, Ending how = Ending::answered, std::string details = {})
      : std::runtime_error(message), code(kind), ending(how), data(std::move(details)) {}

  RpcCode code;
  Ending ending;
  std::string data;
};

/// One message, as a view of the parsed document.
struct Message {
  enum class Kind { request, notification, response };

  /// Throws RpcError if `document` is no message. Gives it empty `params` if it has none.
  explicit Message(Json& document);

  Kind kind = Kind::response;
  std::string id;
  std::string_view method;
  Json* body = nullptr;  ///< The params, or the result; null in an error response.
};

/// The text of a string or integer, such as an id or a progress token; empty for anything else.
std::string id_text(const Json* value);

/// The member, or null if `object` is null, is no object or lacks it.
const Json* member(const Json* object, std::string_view key);

/// These two throw RpcError if the member has another type. A null counts as absent.
const std::string& required_text(const Json& object, std::string_view key);
const Json* optional_object(const Json& object, std::string_view key);

/// These three leave the writer inside the result or the params.
JsonWriter begin_response(std::string_view id);
JsonWriter begin_request(std::string_view id, std::string_view method);
JsonWriter begin_notification(std::string_view method);

/// `id` is empty if the message had none that could be read.
Rope error_response(std::string_view id, const RpcError& error, Revision revision);

}  // namespace sluice::mcp
