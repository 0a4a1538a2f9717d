#include "config/toml_keys.hpp"

#include <algorithm>

#include "config/jdbc_url.hpp"
#include "config/table_patterns.hpp"
#include "config/url.hpp"
#include "config/values.hpp"

namespace sluice::config {
namespace {

void set_source_url(SourceSettings& source, const TomlValue& value) {
  const std::vector<Piece> pieces = value.pieces();
  const std::string plain = parse_url(text_of(pieces));
  const std::string scheme = scheme_of(plain);
  if (source.driver_class.empty() && has_native_driver(plain)) {
    set_native_url(source, parse_url(join_url(pieces)));
  } else if (scheme == "jdbc" || scheme == "odbc") {
    source.url = plain;  // Each vendor has its own way to quote a password.
  } else {
    source.url = parse_url(join_url(pieces));
  }
}

void set_password_file(SourceSettings& source, const TomlValue& value) {
  source.password_file = value.path();
  if (source.password_file.empty()) return;
  if (!source.password.empty()) throw BadSettings("give either password or password_file");
  password_of(source);
}

void set_tables(SourceSettings& source, const TomlValue& value) {
  source.tables.clear();
  for (const std::string& item : value.texts()) {
    for (TablePattern& pattern : parse_table_patterns(item)) source.tables.push_back(std::move(pattern));
  }
}

void set_tool_prefix(ServerSettings& server, const TomlValue& value) {
  const std::string prefix = value.text();
  if (!prefix.empty()) server.tool_prefix = parse_name(prefix);
}

constexpr TomlKey<ServerSettings> server_key_table[] = {
    {"listen", [](auto& s, auto& v) { set_listen(s, v.text()); }},
    {"allow_anonymous", [](auto& s, auto& v) { s.allow_anonymous = v.boolean(); }},
    {"allowed_origins", [](auto& s, auto& v) { s.allowed_origins = v.texts(); }},
    {"allowed_hosts", [](auto& s, auto& v) { s.allowed_hosts = v.texts(); }},
    {"disabled_tools", [](auto& s, auto& v) { s.disabled_tools = v.texts(); }},
    {"driver_dirs", [](auto& s, auto& v) { s.driver_dirs = v.paths(); }},
    {"tool_prefix", set_tool_prefix},
    {"max_body", [](auto& s, auto& v) { s.max_body = v.size(); }},
    {"idle_timeout", [](auto& s, auto& v) { s.idle_timeout = v.duration(); }},
    {"threads", [](auto& s, auto& v) { s.threads = static_cast<unsigned>(v.number(1, 256)); }},
    {"name", [](auto& s, auto& v) { s.name = v.text(); }},
    {"version", [](auto& s, auto& v) { s.version = v.text(); }},
    {"log_file", [](auto& s, auto& v) { s.log_file = v.path(); }},
    {"state_dir", [](auto&, auto& v) { v.path(); }},
};

constexpr TomlKey<SourceSettings> source_key_table[] = {
    {"description", [](auto& s, auto& v) { s.description = v.text(); }},
    {"user", [](auto& s, auto& v) { s.user = v.text(); }},
    {"password", [](auto& s, auto& v) { s.password = v.text(); }},
    {"password_file", set_password_file},
    {"read_only", [](auto& s, auto& v) { s.read_only = v.boolean(); }},
    {"required", [](auto& s, auto& v) { s.required = v.boolean(); }},
    {"tables", set_tables},
    {"allow_functions", [](auto& s, auto& v) { s.allow_functions = v.texts(); }},
    {"pool_size", [](auto& s, auto& v) { s.pool_size = v.number(1, 1024); }},
    {"queue_size", [](auto& s, auto& v) { s.queue_size = v.number(0, 1'000'000); }},
    {"max_rows", [](auto& s, auto& v) { s.max_rows = v.number(1, 1'000'000'000); }},
    {"max_bytes", [](auto& s, auto& v) { s.max_bytes = v.size(); }},
    {"timeout", [](auto& s, auto& v) { s.timeout = v.duration(); }},
    {"confirm",
     [](auto&, auto& v) {
       v.expect_one_of({"never", "risky", "always"});
     }},
    {"driver_path", [](auto& s, auto& v) { s.driver_path = v.path(); }},
    {"driver_class", [](auto& s, auto& v) { s.driver_class = v.text(); }},
    {"data_dirs", [](auto& s, auto& v) { s.data_dirs = v.paths(); }},
    // Last, since a JDBC URL yields to the login above and depends on driver_class.
    {"url", set_source_url},
};

constexpr std::string_view unavailable_keys[] = {"users", "roles", "tools", "workspace", "server.state_url"};

}  // namespace

std::span<const TomlKey<ServerSettings>> server_keys() {
  return server_key_table;
}

std::span<const TomlKey<SourceSettings>> source_keys() {
  return source_key_table;
}

bool is_unavailable(std::string_view key) {
  return std::ranges::find(unavailable_keys, key) != std::end(unavailable_keys);
}

}  // namespace sluice::config
