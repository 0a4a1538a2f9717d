#pragma once

#include <functional>

#include "tools/call.hpp"
#include "writes/change.hpp"

namespace sluice::tools {

/// Makes a script once there is a connection to ask the catalog. It may run twice, and may throw Error.
using Compose = std::function<writes::Script(const access::View&)>;

/// The one way to write: guard, policy, preview, approval, audit and commit. It ends the call, and does not
/// block. `approvalId` is taken from the call's arguments, so the tool must have `approval_field`.
void start_write(Call& call, const Database& database, Compose compose, bool dry_run = false);

inline void start_write(Call& call, const Database& database, writes::Script script, bool dry_run = false) {
  start_write(
      call, database, [script = std::move(script)](const access::View&) { return script; }, dry_run);
}

}  // namespace sluice::tools
