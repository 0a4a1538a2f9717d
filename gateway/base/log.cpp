#include "base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <iterator>

namespace sluice::log {
namespace {

spdlog::logger logger_for(spdlog::sink_ptr sink) {
  spdlog::logger result("sluice", std::move(sink));
  result.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
  result.flush_on(spdlog::level::info);
  return result;
}

spdlog::logger& logger() {
  static spdlog::logger instance = logger_for(std::make_shared<spdlog::sinks::stderr_sink_mt>());
  return instance;
}

void write(spdlog::level::level_enum level, std::string_view message) {
  std::string line;
  for (const char c : message) {
    if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      fmt::format_to(std::back_inserter(line), "\\x{:02x}", static_cast<int>(c));
    } else {
      line += c;
    }
  }
  logger().log(level, line);
}

}  // namespace

void write_to(const std::string& path) {
  logger() = logger_for(std::make_shared<spdlog::sinks::basic_file_sink_mt>(path));
}

void only_errors() {
  logger().set_level(spdlog::level::err);
}

void info(std::string_view message) {
  write(spdlog::level::info, message);
}

void warning(std::string_view message) {
  write(spdlog::level::warn, message);
}

void error(std::string_view message) {
  write(spdlog::level::err, message);
}

}  // namespace sluice::log
