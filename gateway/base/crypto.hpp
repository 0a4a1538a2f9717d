#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Digests, signatures and random bytes. Each result is raw bytes.
namespace sluice::crypto {

std::string sha256(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view bytes);

/// At most 256.
std::string random_bytes(std::size_t count);

/// In a time that depends only on their lengths.
bool equal(std::string_view a, std::string_view b);

/// In lower case.
std::string hex(std::string_view bytes);

/// Without padding.
std::string base64url(std::string_view bytes);
std::optional<std::string> from_base64url(std::string_view text);

}  // namespace sluice::crypto
