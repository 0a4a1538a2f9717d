#include "identity/jwt.hpp"

#include <cjose/cjose.h>

#include <algorithm>
#include <array>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "mcp/jsonrpc.hpp"
#include "mcp/parse_json.hpp"

namespace sluice::identity {
namespace {

constexpr std::size_t least_rsa_bits = 2048;

struct Algorithm {
  std::string_view name;
  std::string_view key_shape;  ///< "RSA", or the name of a curve.
};

/// None is symmetric: with one that is, anyone could sign by using a public key as the secret.
constexpr std::array<Algorithm, 9> algorithms = {{
    {"RS256", "RSA"},
    {"RS384", "RSA"},
    {"RS512", "RSA"},
    {"PS256", "RSA"},
    {"PS384", "RSA"},
    {"PS512", "RSA"},
    {"ES256", "P-256"},
    {"ES384", "P-384"},
    {"ES512", "P-521"},
}};

const Algorithm* algorithm_of(const Jwt& token) {
  const auto* found = std::ranges::find(algorithms, text_of(token.header, "alg"), &Algorithm::name);
  return found == algorithms.end() ? nullptr : found;
}

Json decode_part(std::string_view part) {
  try {
    return mcp::parse_json(crypto::from_base64url(part).value_or(""));
  } catch (const mcp::BadJson&) {
    return {};
  }
}

bool is_for_verifying(const Json& jwk) {
  const Json* operations = mcp::member(&jwk, "key_ops");
  if (operations && std::find(operations->begin(), operations->end(), "verify") == operations->end())
    return false;
  return text_of(jwk, "use").empty() || text_of(jwk, "use") == "sig";
}

}  // namespace

std::string_view text_of(const Json& object, std::string_view name) {
  const Json* value = mcp::member(&object, name);
  return value && value->is_string() ? std::string_view(value->get_ref<const std::string&>())
                                     : std::string_view();
}

std::optional<Jwt> Jwt::parse(std::string_view text) {
  if (std::ranges::count(text, '.') != 2) return std::nullopt;
  const std::vector<std::string_view> parts = split(text, '.');
  Jwt token{text, decode_part(parts.at(0)), decode_part(parts.at(1))};
  if (!token.header.is_object() || !token.claims.is_object()) return std::nullopt;
  return token;
}

std::string_view Jwt::fault() const {
  if (!algorithm_of(*this)) return "The token's algorithm is not one of RS, PS or ES 256, 384 or 512";
  if (header.contains("crit")) return "The token needs an extension that is not supported";
  if (crypto::from_base64url(text.substr(text.rfind('.') + 1)).value_or("").empty())
    return "The token's signature is malformed";
  return {};
}

struct KeySet::Key {
  std::string id;
  std::string shape;
  std::string algorithm;  ///< Empty if it may serve any of its shape.
  std::shared_ptr<cjose_jwk_t> jwk;
};

KeySet::KeySet(const Json& jwks) {
  const Json* listed = mcp::member(&jwks, "keys");
  if (!listed || !listed->is_array()) throw std::runtime_error("The key set has no list of keys");
  for (const Json& jwk : *listed) {
    const std::string_view type = text_of(jwk, "kty");
    if ((type != "RSA" && type != "EC") || !is_for_verifying(jwk)) continue;
    const std::string text = jwk.dump();
    cjose_jwk_t* imported = cjose_jwk_import(text.data(), text.size(), nullptr);
    if (!imported) continue;
    Key key{std::string(text_of(jwk, "kid")),
            std::string(type == "RSA" ? type : text_of(jwk, "crv")),
            std::string(text_of(jwk, "alg")),
            {imported, cjose_jwk_release}};
    if (type == "EC" || cjose_jwk_get_keysize(imported, nullptr) >= least_rsa_bits)
      keys_.push_back(std::move(key));
  }
}

KeySet::~KeySet() = default;

std::size_t KeySet::size() const {
  return keys_.size();
}

KeySet::Signature KeySet::check(const Jwt& token) const {
  const Algorithm& algorithm = *algorithm_of(token);
  const std::string_view id = text_of(token.header, "kid");
  Signature found = Signature::unknown_key;
  for (const Key& key : keys_) {
    if (!id.empty() && key.id != id) continue;
    found = Signature::bad;
    if (key.shape != algorithm.key_shape || (!key.algorithm.empty() && key.algorithm != algorithm.name))
      continue;
    const std::unique_ptr<cjose_jws_t, decltype(&cjose_jws_release)> jws(
        cjose_jws_import(token.text.data(), token.text.size(), nullptr), cjose_jws_release);
    if (jws && cjose_jws_verify(jws.get(), key.jwk.get(), nullptr)) return Signature::good;
  }
  return found;
}

}  // namespace sluice::identity
