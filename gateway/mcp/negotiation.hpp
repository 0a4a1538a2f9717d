#pragma once

#include <string_view>

#include "mcp/jsonrpc.hpp"
#include "mcp/session.hpp"

namespace sluice::mcp {

/// What HTTP says of a message besides its body. An absent header is empty.
struct Headers {
  std::string_view protocol_version;
  std::string_view method;
  std::string_view name;
  bool accepts_stream = true;  ///< Whether anything can be sent ahead of the response.
};

/// `session`, in the revision that the headers name, if that is a known one. `headers` is null on stdio.
Session with_headers(Session session, const Headers* headers);

/// The terms on which a request is served: those in its `_meta` if it states any, else the session's. Throws
/// RpcError if they are incomplete, are not supported or contradict the headers.
Session terms_of(const Message& request, Session session, const Headers* headers);

/// Whether a request with these params states its own terms.
bool states_terms(const Json* params);

/// The session that an `initialize` with these params opens.
Session negotiate(const Json& params);

}  // namespace sluice::mcp
