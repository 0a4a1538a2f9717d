#include <fmt/core.h>

#include <algorithm>

#include "app/commands.hpp"
#include "base/crypto.hpp"
#include "base/json_text.hpp"

namespace sluice::app {
namespace {

/// As a key in TOML, whose quoted strings have JSON's escapes.
std::string toml_name(const std::string& name) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; };
  return std::ranges::all_of(name, is_bare) ? name : '"' + JsonText::of(name).escaped + '"';
}

}  // namespace

int key(const std::string& name) {
  // The prefix lets a secret scanner know a key that has leaked.
  const std::string secret = "sluice_" + crypto::base64url(crypto::random_bytes(32));
  fmt::print(R"(# The key is shown only now. Its owner's client sends it as this header:
#   Authorization: Bearer {}
# Paste the lines below, which do not hold the key, into the settings:

[users.{}]
key_sha256 = "{}"
roles = []
)",
             secret, toml_name(name.empty() ? "alice" : name), crypto::hex(crypto::sha256(secret)));
  return 0;
}

}  // namespace sluice::app
