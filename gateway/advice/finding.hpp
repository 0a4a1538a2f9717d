#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/token.hpp"

namespace sluice::catalog {
struct Shape;
}

namespace sluice::advice {

/// One for each of a statement's `tables`, null where nothing is known; or none at all, without a catalog.
using Shapes = std::span<const std::shared_ptr<const catalog::Shape>>;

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

/// The most severe `most_findings`, a line each, with their positions in `sql`. Empty if there are none.
std::string text_of(Findings findings, std::string_view sql);

}  // namespace sluice::advice
