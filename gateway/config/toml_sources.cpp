#include "config/toml_keys.hpp"

#include "config/jdbc_url.hpp"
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

constexpr TomlKey<SourceSettings> source_keys[] = {
    {"description", [](auto& s, auto& v) { s.description = v.text(); }},
    {"user", [](auto& s, auto& v) { s.user = v.text(); }},
    {"password", [](auto& s, auto& v) { s.password = v.text(); }},
    {"password_file", set_password_file<SourceSettings>},
    {"read_only", [](auto& s, auto& v) { s.read_only = v.boolean(); }},
    {"required", [](auto& s, auto& v) { s.required = v.boolean(); }},
    {"tables", [](auto& s, auto& v) { s.tables = v.table_patterns(); }},
    {"allow_functions", [](auto& s, auto& v) { s.allow_functions = v.texts(); }},
    {"pool_size", [](auto& s, auto& v) { s.pool_size = v.number(1, 1024); }},
    {"queue_size", [](auto& s, auto& v) { s.queue_size = v.number(0, 1'000'000); }},
    {"max_rows", [](auto& s, auto& v) { s.max_rows = v.number(1, 1'000'000'000); }},
    {"max_bytes", [](auto& s, auto& v) { s.max_bytes = v.size(); }},
    {"timeout", [](auto& s, auto& v) { s.timeout = v.duration(); }},
    {"confirm",
     [](auto& s, auto& v) {
       s.confirm = Confirm(v.choice({"never", "risky", "always"}));
     }},
    {"confirm_rows", [](auto& s, auto& v) { s.confirm_rows = v.number(0, 1'000'000'000); }},
    {"confirm_in_client", [](auto& s, auto& v) { s.confirm_in_client = v.boolean(); }},
    {"driver_path", [](auto& s, auto& v) { s.driver_path = v.path(); }},
    {"driver_class", [](auto& s, auto& v) { s.driver_class = v.text(); }},
    {"data_dirs", [](auto& s, auto& v) { s.data_dirs = v.paths(); }},
    // Last, since a JDBC URL yields to the login above and depends on driver_class.
    {"url", set_source_url, true},
};

}  // namespace

void read_sources(const TomlSection& document, Settings& settings) {
  document.enter_each("sources", [&](const TomlSection& section) {
    SourceSettings& source = settings.sources.emplace_back();
    source.base_dir = section.folder();
    section.read(source_keys, source);
    source.name = parse_name(section.name());
  });
  if (settings.sources.empty()) document.fault("there is no source; add a [sources.NAME] section with a url");
}

}  // namespace sluice::config
