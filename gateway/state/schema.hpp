#pragma once

#include "state/database.hpp"

namespace sluice::state {

/// Within a transaction, creates the tables or brings them up to this version. Throws if they are of a later
/// one.
void migrate(Queries& queries, const Engine& engine);

}  // namespace sluice::state
