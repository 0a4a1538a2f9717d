#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/caller.hpp"

namespace sluice::mcp {

/// In order of age, so that `revision >= x` asks whether it has what x introduced.
enum class Revision { v2024_11_05, v2025_03_26, v2025_06_18, v2025_11_25, v2026_07_28 };

/// From this revision on there is no handshake, and each request describes its client.
inline constexpr Revision stateless_revision = Revision::v2026_07_28;
inline constexpr Revision newest_handshake_revision = Revision::v2025_11_25;

std::string_view date_of(Revision revision);

/// The revision of that date, if it is one that opens with `initialize`.
std::optional<Revision> handshake_revision(std::string_view date);

/// Whoever has shown no credential. A copy of the pointer touches no shared count.
std::shared_ptr<const Caller> anonymous_caller();

/// All that is known of a client. The defaults are for one that has not introduced itself.
struct Session {
  Revision revision = Revision::v2025_03_26;
  bool shows_forms = false;
  /// Sets this client's request ids apart from those of the caller's other clients. Without it, no message
  /// can refer to a request.
  std::string scope;
  /// Who sent the message at hand. It is never null, and no part of the id.
  std::shared_ptr<const Caller> caller = anonymous_caller();
  /// Where it was sent, such as "https://host:8808", if that was over HTTP. No part of the id either.
  std::shared_ptr<const std::string> origin{};

  bool stateless() const { return revision >= stateless_revision; }

  /// A session with an unguessable scope.
  static Session begin(Revision revision, bool shows_forms);

  /// The id spells the session out, so any process can read it and none stores it. It is no credential.
  std::string id() const;
  static std::optional<Session> from_id(std::string_view id);
};

}  // namespace sluice::mcp
