#include "mcp/seal.hpp"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <unistd.h>

#include <array>
#include <boost/algorithm/hex.hpp>
#include <cerrno>
#include <iterator>
#include <system_error>

namespace sluice::mcp {
namespace {

using Signature = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

template <typename Bytes>
std::string in_hex(const Bytes& bytes) {
  std::string hex;
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(hex));
  return hex;
}

}  // namespace

std::string random_token() {
  // OpenSSL's generator takes milliseconds to start, which a stdio client would wait for.
  std::array<unsigned char, random_token_size / 2> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "getentropy");
  }
  return in_hex(bytes);
}

std::string Seal::close(std::string_view state, std::string_view request) const {
  const std::string payload = in_hex(state);
  const std::string text = fmt::format("{} {}", payload, request);
  Signature signature{};
  if (!HMAC(EVP_sha256(), key_.data(), static_cast<int>(key_.size()),
            reinterpret_cast<const unsigned char*>(text.data()), text.size(), signature.data(), nullptr)) {
    throw std::runtime_error("HMAC-SHA256 is not available");
  }
  return payload + '.' + in_hex(signature);
}

std::optional<std::string> Seal::open(std::string_view sealed, std::string_view request) const {
  std::string state;
  try {
    state = boost::algorithm::unhex(std::string(sealed.substr(0, sealed.find('.'))));
  } catch (const boost::algorithm::hex_decode_error&) {
    return std::nullopt;
  }
  const std::string expected = close(state, request);
  if (expected.size() != sealed.size() || CRYPTO_memcmp(expected.data(), sealed.data(), sealed.size()) != 0) {
    return std::nullopt;
  }
  return state;
}

}  // namespace sluice::mcp
