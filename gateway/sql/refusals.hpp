#pragma once

#include <string_view>

#include "sql/statement.hpp"

// The guard's messages, so that its two checks say the same of the same fault.
namespace sluice::sql {

enum class Refusal : std::uint8_t {
  several_statements,
  lock,
  into,
  assignment,
  next_value,
  hint,
  statistics,
  several_writes,
  into_elsewhere,
  versioned_comment,
  skipped_comment,
};

[[noreturn]] void refuse(const Statement& statement, Span place, Refusal refusal);
[[noreturn]] void refuse_write(const Statement& statement, const Token& word);
[[noreturn]] void refuse_command(const Statement& statement, const Token& word);

/// For a statement that is sent as a write and is none of those that may run.
[[noreturn]] void refuse_as_write(const Statement& statement, const Token& word);

/// Throws if the call is a harmful one.
void refuse_if_harmful(const Statement& statement, const Call& call);

}  // namespace sluice::sql
