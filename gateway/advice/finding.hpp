#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sql/token.hpp"

namespace sluice::advice {

enum class Severity : std::uint8_t {
  high,    ///< It fails, gives a wrong answer, loses data or can stall the server.
  medium,  ///< It is likely to be slow or wrong.
  low,     ///< It could be better.
};

struct Finding {
  Severity severity;
  std::string_view rule;  ///< Such as "no-where".
  sql::Span span;
  std::string reason, fix;  ///< Whole sentences.
};

using Findings = std::vector<Finding>;

inline constexpr std::size_t most_findings = 30;

/// "high no-where", its `place`, and then the reason and the fix, each trimmed: one line without its end.
std::string line_of(const Finding& finding, std::string_view place);

/// Sorts them by severity and then by position, and drops all past `most_findings`. Returns how many went.
std::size_t keep_most_severe(Findings& findings);

/// The most severe, a line each with its position in `sql`, and a last line if any were left out.
std::string text_of(Findings findings, std::string_view sql);

}  // namespace sluice::advice
