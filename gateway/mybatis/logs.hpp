#pragma once

#include <string_view>
#include <vector>

#include "mybatis/log_events.hpp"
#include "mybatis/notes.hpp"
#include "mybatis/produced.hpp"
#include "sql/dialect.hpp"

namespace sluice::mybatis {

/// The statements that a log shows, one for each execution, in the order in which they were prepared. Each
/// has the line of the log. A value that the log lacks stays `?`.
std::vector<Produced> restore_statements(std::string_view log, const LogPrefixes& prefixes,
                                         const sql::Syntax& syntax, Notes& notes);

}  // namespace sluice::mybatis
