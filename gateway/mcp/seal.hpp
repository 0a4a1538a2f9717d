#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace sluice::mcp {

inline constexpr std::size_t random_token_size = 32;

/// 128 unguessable bits, in hexadecimal.
std::string random_token();

/// Protects state that a client carries between requests from being changed, or moved to another request.
/// Each seal has a random key of its own.
class Seal {
 public:
  std::string close(std::string_view state, std::string_view request) const;

  /// The state, if `sealed` is what close() gave for the same request.
  std::optional<std::string> open(std::string_view sealed, std::string_view request) const;

 private:
  std::string key_ = random_token();
};

}  // namespace sluice::mcp
