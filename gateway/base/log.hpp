#pragma once

#include <chrono>
#include <string>
#include <string_view>

/// The process's log: one line an event, on standard error unless a file is named. Control characters in a
/// message are escaped, so text from a caller or a database cannot forge a line.
///
/// It never waits for its reader: many MCP clients leave standard error unread. Lines that cannot be written
/// are kept, up to a bound, and a later line says how many were lost beyond that.
namespace sluice::log {

/// Appends all later lines to the file. Throws if it cannot be opened.
void write_to(const std::string& path);

/// Drops the lines below `error`, for commands that report on their own.
void only_errors();

/// While one lasts, lines are kept back, so that a command's own words come first on standard error.
struct Delay {
  Delay();
  Delay(const Delay&) = delete;
  Delay& operator=(const Delay&) = delete;
  ~Delay();
};

void info(std::string_view message);
void warning(std::string_view message);
void error(std::string_view message);

/// Writes lines that are whole and escaped already, at any level.
void lines(std::string_view text);

/// Writes what has been kept, waiting at most `limit` for the reader. True if nothing is left.
bool flush(std::chrono::milliseconds limit);

}  // namespace sluice::log
