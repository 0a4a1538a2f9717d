#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace sluice {

/// The kinds of failure that an agent can act on. docs/tools.md says when each is given.
enum class ErrorCode {
  invalid_argument,
  read_only,
  sql_blocked,
  query_failed,
  query_timeout,
  cancelled,
  busy,
  datasource_not_found,
  datasource_unreachable,
  not_a_sql_datasource,
  schema_not_available,
  dialect_unsupported,
  access_denied,
  tool_disabled,
  approval_required,
  source_not_found,
  external_render_failed,
  project_not_ready,
};

/// The name that agents see, such as "MCP_READ_ONLY".
std::string_view name_of(ErrorCode code);

/// A failed call. The message names the cause, says what to do next, and holds no secret.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  ErrorCode code() const { return code_; }

  /// "[CODE] message".
  std::string text() const;

 private:
  ErrorCode code_;
};

}  // namespace sluice
