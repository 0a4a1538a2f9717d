#include "mcp/seal.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"

namespace sluice::mcp {

std::string random_token() {
  return crypto::hex(crypto::random_bytes(random_token_size / 2));
}

std::string Seal::close(std::string_view state, std::string_view request) const {
  const std::string payload = crypto::base64url(state);
  const std::string signature = crypto::hmac_sha256(key_, fmt::format("{} {}", payload, request));
  return payload + '.' + crypto::base64url(signature);
}

std::optional<std::string> Seal::open(std::string_view sealed, std::string_view request) const {
  std::optional<std::string> state = crypto::from_base64url(sealed.substr(0, sealed.find('.')));
  if (!state || !crypto::equal(close(*state, request), sealed)) return std::nullopt;
  return state;
}

}  // namespace sluice::mcp
