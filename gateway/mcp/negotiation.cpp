#include "mcp/negotiation.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>

namespace sluice::mcp {
namespace {

constexpr std::string_view version_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";

bool shows_forms(const Json* capabilities) {
  const Json* elicitation = member(capabilities, "elicitation");
  return elicitation && elicitation->is_object() &&
         (member(elicitation, "form") || !member(elicitation, "url"));
}

bool is_stateless_date(std::string_view text) {
  return text >= date_of(stateless_revision) && text.front() <= '9';
}

/// A header's value, which is written `=?base64?...?=` when it is not plain ASCII.
std::optional<std::string> decoded(std::string_view value) {
  constexpr std::string_view opener = "=?base64?", closer = "?=";
  if (!value.starts_with(opener) || !value.substr(opener.size()).ends_with(closer)) return std::string(value);
  value = value.substr(opener.size(), value.size() - opener.size() - closer.size());
  std::string bytes(value.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(value.data()), static_cast<int>(value.size()));
  const int padding = value.ends_with("==") ? 2 : value.ends_with('=') ? 1 : 0;
  if (size < padding) return std::nullopt;
  bytes.resize(size - padding);
  return bytes;
}

void require_header(std::string_view name, bool matches_body) {
  if (matches_body) return;
  throw RpcError(RpcCode::header_mismatch,
                 fmt::format("The {} header is missing or contradicts the body", name), Ending::malformed);
}

[[noreturn]] void refuse_missing_meta(std::string_view key) {
  throw RpcError(RpcCode::invalid_params, fmt::format("Invalid params: '_meta' needs a valid '{}'", key),
                 Ending::malformed);
}

/// The member that the Mcp-Name header repeats, if the request has one.
const Json* named_by(const Message& request) {
  if (request.method == "tools/call" || request.method == "prompts/get") return member(request.body, "name");
  return request.method == "resources/read" ? member(request.body, "uri") : nullptr;
}

Session stateless_terms(const Message& request, Session session, const Headers* headers) {
  const Json* meta = member(request.body, "_meta");
  const Json* version = member(meta, version_key);
  const Json* capabilities = member(meta, capabilities_key);
  if (!version->is_string()) refuse_missing_meta(version_key);
  if (!capabilities || !capabilities->is_object()) refuse_missing_meta(capabilities_key);

  const auto& date = version->get_ref<const std::string&>();
  if (headers) {
    require_header("MCP-Protocol-Version",
                   headers->protocol_version.empty() || headers->protocol_version == date);
    require_header("Mcp-Method", headers->method.empty() || headers->method == request.method);
  }
  if (date != date_of(stateless_revision)) {
    throw RpcError(RpcCode::unsupported_revision, "Unsupported protocol version", Ending::malformed,
                   fmt::format(R"({{"supported":["{}"],"requested":{}}})", date_of(stateless_revision),
                               version->dump()));
  }
  if (headers) {
    require_header("MCP-Protocol-Version", !headers->protocol_version.empty());
    require_header("Mcp-Method", !headers->method.empty());
    if (const Json* name = named_by(request); name && name->is_string()) {
      require_header("Mcp-Name", decoded(headers->name) == name->get_ref<const std::string&>());
    }
  }
  session.revision = stateless_revision;
  session.shows_forms = shows_forms(capabilities);
  return session;
}

}  // namespace

Session with_headers(Session session, const Headers* headers) {
  if (!headers) return session;
  session.revision = is_stateless_date(headers->protocol_version)
                         ? stateless_revision
                         : handshake_revision(headers->protocol_version).value_or(session.revision);
  return session;
}

bool states_terms(const Json* params) {
  return member(member(params, "_meta"), version_key) != nullptr;
}

Session terms_of(const Message& request, Session session, const Headers* headers) {
  if (states_terms(request.body)) return stateless_terms(request, std::move(session), headers);
  const bool opening = request.method == "initialize";
  if (session.stateless()) {
    require_header("MCP-Protocol-Version", !opening);
    refuse_missing_meta(version_key);
  }
  if (headers && !opening && !headers->protocol_version.empty() &&
      !handshake_revision(headers->protocol_version)) {
    throw RpcError(RpcCode::invalid_request,
                   fmt::format("Unsupported MCP-Protocol-Version header; this server speaks {} to {}",
                               date_of(Revision::v2024_11_05), date_of(stateless_revision)),
                   Ending::malformed);
  }
  // The answer to a form comes in a message of its own, which needs a stream to ask and a scope to match.
  if (session.scope.empty() || (headers && !headers->accepts_stream)) session.shows_forms = false;
  return session;
}

Session negotiate(const Json& params) {
  const Revision revision =
      handshake_revision(required_text(params, "protocolVersion")).value_or(newest_handshake_revision);
  return Session::begin(revision,
                        revision >= Revision::v2025_06_18 && shows_forms(member(&params, "capabilities")));
}

}  // namespace sluice::mcp
