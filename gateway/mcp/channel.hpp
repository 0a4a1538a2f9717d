#pragma once

#include "mcp/rope.hpp"
#include "mcp/session.hpp"

namespace sluice::mcp {

/// How the handling of a message ended, for a transport that has statuses of its own.
enum class Ending {
  answered,        ///< With a result, or an error from the method.
  accepted,        ///< The message needs no response.
  cancelled,       ///< There will be no response.
  malformed,       ///< With an error: the message itself is at fault.
  unknown_method,  ///< With an error, in a revision that gives this one a status.
};

/// The way back to the client for one incoming message. Its methods are called from any thread; they must
/// neither block nor call the endpoint.
class Channel {
 public:
  virtual ~Channel() = default;

  /// The message opens a session. Called on the thread that received it, before finish().
  virtual void begin_session(const Session& session) = 0;

  /// A notification or a request that goes ahead of the response. An empty one only opens the stream.
  virtual void send(Rope message) = 0;

  /// Called once, and last. `response` is empty when there is none.
  virtual void finish(Ending ending, Rope response) = 0;
};

}  // namespace sluice::mcp
