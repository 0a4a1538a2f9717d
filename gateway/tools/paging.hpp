#pragma once

#include <cstdint>
#include <optional>

#include "access/read.hpp"
#include "source/page.hpp"
#include "tools/call.hpp"

namespace sluice::tools {

struct PageWanted {
  std::uint64_t offset = 0;
  /// The source's `max_rows` if there is no number, or a greater one.
  std::optional<std::uint64_t> rows{};
  source::Format format = source::Format::csv;
};

/// Finishes the call with one page of the statement's rows, and notes on them.
void answer_with_page(Call& call, const Database& database, access::Read read, const PageWanted& wanted);

}  // namespace sluice::tools
