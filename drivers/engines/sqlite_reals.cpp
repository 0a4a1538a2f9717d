#include <algorithm>
#include <charconv>
#include <cmath>

#include "engines/sqlite.hpp"

namespace sluice::sqlite {

std::string_view real_text(double real, Digits& digits) {
  if (std::isinf(real)) return real < 0 ? "-Inf" : "Inf";
  const bool fixed = real == 0 || (std::abs(real) >= 1e-4 && std::abs(real) < 1e15);
  char* end = std::to_chars(digits.begin(), digits.end(), real,
                            fixed ? std::chars_format::fixed : std::chars_format::scientific)
                  .ptr;
  if (fixed && real == std::trunc(real)) end = std::copy_n(".0", 2, end);
  return {digits.begin(), end};
}

}  // namespace sluice::sqlite
