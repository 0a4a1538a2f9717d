#pragma once

#include <string>

#include "config/settings.hpp"
#include "state/entry.hpp"

namespace sluice::state {

/// Appends the log's line for an entry that is clean.
void append_audit_line(std::string& out, const Entry& entry, config::AuditSettings::Format format);

}  // namespace sluice::state
