#include <algorithm>
#include <map>

#include "base/address.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "config/table_patterns.hpp"
#include "config/toml_keys.hpp"
#include "config/values.hpp"

namespace sluice::config {
namespace {

std::vector<ColumnPattern> column_patterns(const TomlValue& value) {
  std::vector<ColumnPattern> patterns;
  for (const std::string& item : value.texts())
    std::ranges::move(parse_column_patterns(item), std::back_inserter(patterns));
  return patterns;
}

constexpr TomlKey<Grant> grant_keys[] = {
    {"tables", [](auto& s, auto& v) { s.tables = v.table_patterns(); }},
    {"write_tables", [](auto& s, auto& v) { s.write_tables = v.table_patterns(); }},
    {"deny_columns", [](auto& s, auto& v) { s.deny_columns = column_patterns(v); }},
    {"mask_columns", [](auto& s, auto& v) { s.mask_columns = column_patterns(v); }},
    {"user", [](auto& s, auto& v) { s.user = v.text(); }},
    {"password", [](auto& s, auto& v) { s.password = v.text(); }},
    {"password_file", set_password_file<Grant>},
};

constexpr TomlKey<Role> role_keys[] = {
    {"tools", [](auto& s, auto& v) { s.tools = v.texts(); }},
    {"admin", [](auto& s, auto& v) { s.admin = v.boolean(); }},
    {"approver", [](auto& s, auto& v) { s.approver = v.boolean(); }},
};

void read_role(const TomlSection& section, Settings& settings) {
  Role& role = settings.roles.emplace_back();
  role.name = section.name();
  section.read(role_keys, role, {"sources"});
  section.enter_each("sources", [&](const TomlSection& of_source) {
    Grant& grant = role.grants.emplace_back();
    grant.role = role.name;
    grant.source = of_source.name();
    of_source.read(grant_keys, grant);
    require_named("source", grant.source, settings.sources);
    // Else the role would get the source's login, which may see more.
    if (grant.user.empty() &&
        (of_source.has("user") || of_source.has("password") || of_source.has("password_file")))
      throw BadSettings("a role's own login needs a user that is not empty");
  });
}

void set_key_digests(User& user, const TomlValue& value) {
  for (const std::string& written : value.one_or_more()) {
    const std::string& digest = user.key_sha256.emplace_back(to_lower(written));
    if (digest.size() != 64 || digest.find_first_not_of("0123456789abcdef") != std::string::npos)
      throw BadSettings("expected the key's SHA-256 as 64 hexadecimal digits; `sluice key` makes both");
    if (digest == crypto::hex(crypto::sha256(""))) throw BadSettings("this is the SHA-256 of an empty key");
  }
}

constexpr TomlKey<User> user_keys[] = {
    {"key_sha256", set_key_digests, true},
    {"rate_limit", [](auto& s, auto& v) { s.rate_limit = parse_rate(v.text()); }},
};

std::vector<std::string> role_names(const TomlValue& value, const Settings& settings) {
  std::vector<std::string> names = value.one_or_more();
  for (const std::string& name : names) require_named("role", name, settings.roles);
  return names;
}

/// The audit trail tells the kinds of caller apart by their names.
void check_user_name(std::string_view name) {
  if (equal_ignoring_case(name, "local") || equal_ignoring_case(name, "anonymous"))
    throw BadSettings("this name is kept for callers without a key");
  const auto is_odd = [](char c) { return c == ':' || static_cast<unsigned char>(c) < ' '; };
  if (name.empty() || std::ranges::any_of(name, is_odd))
    throw BadSettings("expected a name without ':' or control characters");
}

void read_users(const TomlSection& document, Settings& settings) {
  std::map<std::string, std::string> owners;
  document.enter_each("users", [&](const TomlSection& section) {
    User& user = settings.users.emplace_back();
    user.name = section.name();
    section.read(user_keys, user, {"roles", "attributes"});
    section.read("roles", [&](const TomlValue& value) { user.roles = role_names(value, settings); });
    section.enter("attributes", [&](const TomlSection& attributes) {
      attributes.read_all(
          [&](const std::string& name, const TomlValue& value) { user.attributes[name] = value.scalar(); });
    });
    check_user_name(user.name);
    for (const std::string& digest : user.key_sha256) {
      if (const auto [owner, is_new] = owners.emplace(digest, user.name); !is_new)
        throw BadSettings("its key is also that of " + owner->second);
    }
  });
}

/// Whoever can alter what comes from it can make tokens.
std::string trusted_url(const TomlValue& value) {
  std::string url = parse_web_url(value.text());
  if (scheme_of(url) == "http" && !is_loopback(host_of(url)))
    throw BadSettings("expected https://, except on loopback");
  return url;
}

void set_issuer(OAuthSettings& oauth, const TomlValue& value) {
  oauth.issuer = trusted_url(value);
  if (oauth.issuer.empty()) throw BadSettings("expected the issuer's URL");
}

constexpr TomlKey<OAuthSettings> oauth_keys[] = {
    {"issuer", set_issuer, true},
    {"audience", [](auto& s, auto& v) { s.audience = v.one_or_more(); }},
    {"jwks_url", [](auto& s, auto& v) { s.jwks_url = trusted_url(v); }},
    {"ca_file", [](auto& s, auto& v) { s.ca_file = v.path(); }},
    {"scopes", [](auto& s, auto& v) { s.scopes = v.texts(); }},
    {"name_claim", [](auto& s, auto& v) { s.name_claim = v.text(); }},
    {"roles_claim", [](auto& s, auto& v) { s.roles_claim = v.text(); }},
};

void read_oauth(const TomlSection& section, Settings& settings) {
  OAuthSettings& oauth = settings.oauth.emplace();
  section.read(oauth_keys, oauth, {"default_roles", "role_map"});
  section.read("default_roles",
               [&](const TomlValue& value) { oauth.default_roles = role_names(value, settings); });
  section.enter("role_map", [&](const TomlSection& map) {
    map.read_all([&](const std::string& claimed, const TomlValue& value) {
      oauth.role_map[claimed] = role_names(value, settings);
    });
  });
  std::erase(oauth.audience, "");
  if (oauth.audience.empty() && settings.server.public_url.empty())
    throw BadSettings(
        "give audience, or public_url under [server]; else a token for any other service would pass");
}

}  // namespace

void read_people(const TomlSection& document, Settings& settings) {
  document.enter_each("roles", [&](const TomlSection& section) { read_role(section, settings); });
  read_users(document, settings);
  document.enter("oauth", [&](const TomlSection& section) { read_oauth(section, settings); });
}

}  // namespace sluice::config
