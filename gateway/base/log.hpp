#pragma once

#include <string>
#include <string_view>

/// The process's log: one line an event, on standard error unless a file is named. Control characters in a
/// message are escaped, so text from a caller or a database cannot forge a line.
namespace sluice::log {

/// Appends all later lines to the file. Call it before other threads start; throws if it cannot be opened.
void write_to(const std::string& path);

/// Drops the lines below `error`, for commands that report on their own.
void only_errors();

void info(std::string_view message);
void warning(std::string_view message);
void error(std::string_view message);

}  // namespace sluice::log
