#pragma once

#include "sql/dialect.hpp"
#include "tools/call.hpp"

namespace sluice::tools {

/// The one that the argument `dialect` names, or null if it is not given. Throws Error for an unknown name.
const sql::Dialect* requested_dialect(const Call& call);

/// MySQL and MariaDB count as one, since a source is known to be either only once it has answered.
bool same_dialect(const sql::Dialect& a, const sql::Dialect& b);

}  // namespace sluice::tools
