#include "base/error.hpp"

#include <fmt/core.h>

namespace sluice {

std::string_view name_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
      return "INVALID_ARGUMENT";
    case ErrorCode::read_only:
      return "MCP_READ_ONLY";
    case ErrorCode::sql_blocked:
      return "SQL_BLOCKED";
    case ErrorCode::query_failed:
      return "QUERY_FAILED";
    case ErrorCode::query_timeout:
      return "QUERY_TIMEOUT";
    case ErrorCode::cancelled:
      return "CANCELLED";
    case ErrorCode::busy:
      return "BUSY";
    case ErrorCode::datasource_not_found:
      return "DATASOURCE_NOT_FOUND";
    case ErrorCode::datasource_unreachable:
      return "DATASOURCE_UNREACHABLE";
    case ErrorCode::not_a_sql_datasource:
      return "NOT_A_SQL_DATASOURCE";
    case ErrorCode::schema_not_available:
      return "SCHEMA_NOT_AVAILABLE";
    case ErrorCode::dialect_unsupported:
      return "DIALECT_UNSUPPORTED";
    case ErrorCode::approval_required:
      return "APPROVAL_REQUIRED";
    case ErrorCode::source_not_found:
      return "SOURCE_NOT_FOUND";
    case ErrorCode::external_render_failed:
      return "EXTERNAL_RENDER_FAILED";
    case ErrorCode::project_not_ready:
      return "PROJECT_NOT_READY";
    case ErrorCode::access_denied:
      return "ACCESS_DENIED";
    case ErrorCode::tool_disabled:
      return "TOOL_DISABLED";
  }
  return {};
}

std::string Error::text() const {
  return fmt::format("[{}] {}", name_of(code_), what());
}

}  // namespace sluice
