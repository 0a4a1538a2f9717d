#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

// Signed JSON Web Tokens (RFC 7519) and the public keys that check them (RFC 7517).
namespace sluice::identity {

/// A token taken apart. Nothing in it can be trusted before a KeySet has found it signed.
struct Jwt {
  std::string_view text;
  Json header;
  Json claims;

  /// Nothing unless it has three parts, the first two of which are JSON objects.
  static std::optional<Jwt> parse(std::string_view text);

  /// Why no key could vouch for it, or else empty.
  std::string_view fault() const;
};

/// The string that `object` has under `name`, or else empty.
std::string_view text_of(const Json& object, std::string_view name);

/// An issuer's keys. Those of another type or for another use, and RSA keys under 2,048 bits, are left out.
class KeySet {
 public:
  /// Throws std::runtime_error if `jwks` is no set of keys.
  explicit KeySet(const Json& jwks);
  ~KeySet();

  enum class Signature { good, bad, unknown_key };

  /// The token must have no fault(). A key or an address in its own header counts for nothing.
  Signature check(const Jwt& token) const;

  std::size_t size() const;

 private:
  struct Key;

  std::vector<Key> keys_;
};

}  // namespace sluice::identity
