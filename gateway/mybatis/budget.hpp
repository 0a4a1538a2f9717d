#pragma once

#include <cstddef>

#include "base/error.hpp"

namespace sluice::mybatis {

/// Bounds the work of one call, whatever multiplies it: includes, loops or expressions.
class Budget {
 public:
  /// What handling one element or operator costs. A byte of text costs 1.
  static constexpr std::size_t step = 16;

  explicit Budget(std::size_t amount = std::size_t{64} << 20) : left_(amount) {}

  /// Throws Error (`invalid_argument`) once all is spent.
  void spend(std::size_t amount) {
    if (amount > left_) {
      throw Error(ErrorCode::invalid_argument,
                  "The statement expands too far, through its includes, loops or expressions. Give smaller "
                  "collections, or simplify it.");
    }
    left_ -= amount;
  }

 private:
  std::size_t left_;
};

}  // namespace sluice::mybatis
