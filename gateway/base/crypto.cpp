#include "base/crypto.hpp"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <cerrno>
#include <iterator>
#include <system_error>

namespace sluice::crypto {
namespace {

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* room_in(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

/// Looking it up takes longer than hashing a key.
const EVP_MD* sha256_method() {
  static const EVP_MD* const method = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  return method;
}

}  // namespace

std::string sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  if (!EVP_Digest(bytes.data(), bytes.size(), room_in(digest), nullptr, sha256_method(), nullptr))
    throw std::runtime_error("SHA-256 is not available");
  return digest;
}

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  if (!HMAC(sha256_method(), key.data(), static_cast<int>(key.size()), bytes_of(bytes), bytes.size(),
            room_in(digest), nullptr)) {
    throw std::runtime_error("HMAC-SHA256 is not available");
  }
  return digest;
}

std::string random_bytes(std::size_t count) {
  // OpenSSL's generator takes milliseconds to start, which a stdio client would wait for.
  std::string bytes(count, '\0');
  if (getentropy(bytes.data(), count) != 0)
    throw std::system_error(errno, std::generic_category(), "getentropy");
  return bytes;
}

bool equal(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string hex(std::string_view bytes) {
  std::string text;
  boost::algorithm::hex_lower(bytes, std::back_inserter(text));
  return text;
}

std::string base64url(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(room_in(text), bytes_of(bytes), static_cast<int>(bytes.size()));
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

std::optional<std::string> from_base64url(std::string_view text) {
  std::string padded(text);
  std::ranges::replace(padded, '-', '+');
  std::ranges::replace(padded, '_', '/');
  padded.append((4 - text.size() % 4) % 4, '=');
  std::string bytes(padded.size() / 4 * 3, '\0');
  if (EVP_DecodeBlock(room_in(bytes), bytes_of(padded), static_cast<int>(padded.size())) < 0)
    return std::nullopt;
  bytes.resize(text.size() * 3 / 4);
  // Only one spelling is taken, so that a signed text cannot be altered and still pass.
  return base64url(bytes) == text ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace sluice::crypto
