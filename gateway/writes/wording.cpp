#include "writes/wording.hpp"

namespace sluice::writes {

std::string rows_in_words(std::uint64_t count) {
  return std::to_string(count) + (count == 1 ? " row" : " rows");
}

}  // namespace sluice::writes
