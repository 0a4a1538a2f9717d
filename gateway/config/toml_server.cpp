#include "config/toml_keys.hpp"
#include "config/url.hpp"
#include "config/values.hpp"

namespace sluice::config {
namespace {

constexpr std::chrono::milliseconds ten_years = std::chrono::days(3660);
constexpr std::size_t shortest_secret = 16;

void set_tool_prefix(ServerSettings& server, const TomlValue& value) {
  const std::string prefix = value.text();
  if (!prefix.empty()) server.tool_prefix = parse_name(prefix);
}

constexpr TomlKey<ServerSettings> server_keys[] = {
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
    {"public_url", [](auto& s, auto& v) { s.public_url = parse_web_url(v.text()); }},
    {"tls_cert", [](auto& s, auto& v) { s.tls_cert = v.path(); }},
    {"tls_key", [](auto& s, auto& v) { s.tls_key = v.path(); }},
    {"rate_limit", [](auto& s, auto& v) { s.rate_limit = parse_rate(v.text()); }},
};

void set_state_url(StateSettings& state, const TomlValue& value) {
  if (value.text().empty()) return;
  state.url = parse_url(join_url(value.pieces()));
  if (const std::string scheme = scheme_of(state.url); scheme != "postgres" && scheme != "postgresql")
    throw BadSettings("expected a postgres:// URL; for SQLite, set state_dir");
}

constexpr TomlKey<AuditSettings> audit_keys[] = {
    {"log_format",
     [](auto& s, auto& v) {
       s.log_format = AuditSettings::Format(v.choice({"text", "json"}));
     }},
    {"max_age", [](auto& s, auto& v) { s.max_age = v.duration(ten_years); }},
    {"max_size", [](auto& s, auto& v) { s.max_size = v.size(std::size_t{1024} << 30); }},
};

void set_webhook_secret(ApprovalSettings& approval, const TomlValue& value) {
  approval.webhook_secret = value.text();
  if (!approval.webhook_secret.empty() && approval.webhook_secret.size() < shortest_secret)
    throw BadSettings("expected at least " + std::to_string(shortest_secret) + " characters");
}

constexpr TomlKey<ApprovalSettings> approval_keys[] = {
    {"lifetime", [](auto& s, auto& v) { s.lifetime = v.duration(std::chrono::days(30)); }},
    {"webhook_url", [](auto& s, auto& v) { s.webhook_url = parse_web_url(v.text()); }},
    {"webhook_secret", set_webhook_secret},
};

constexpr TomlKey<ExportSettings> export_keys[] = {
    {"timeout", [](auto& s, auto& v) { s.timeout = v.duration(); }},
    {"url_lifetime", [](auto& s, auto& v) { s.url_lifetime = v.duration(); }},
    {"concurrency", [](auto& s, auto& v) { s.concurrency = v.number(1, 64); }},
};

void set_root(WorkspaceSettings& workspace, const TomlValue& value) {
  workspace.root = value.path();
  if (workspace.root.empty()) throw BadSettings("expected the path of a folder");
}

void set_dialect(WorkspaceSettings& workspace, const TomlValue& value) {
  workspace.dialect = value.word({"postgres", "mysql", "mariadb", "sqlite", "duckdb", "standard"});
}

constexpr TomlKey<WorkspaceSettings> workspace_keys[] = {
    {"root", set_root, true},
    {"dialect", set_dialect},
    {"database_id", [](auto& s, auto& v) { s.database_id = v.text(); }},
    {"render_command", [](auto& s, auto& v) { s.render_command = v.texts(); }},
    {"render_timeout", [](auto& s, auto& v) { s.render_timeout = v.duration(); }},
    {"render_max_bytes", [](auto& s, auto& v) { s.render_max_bytes = v.size(); }},
};

void require_together(const TomlSection& section, const char* names, bool has_first, bool has_second) {
  if (has_first != has_second) section.fault(std::string("give both ") + names + ", or neither");
}

}  // namespace

void read_server(const TomlSection& document, Settings& settings) {
  document.enter("server", [&](const TomlSection& section) {
    ServerSettings& server = settings.server;
    section.read(server_keys, server, {"state_dir", "state_url"});
    section.read("state_dir", [&](const TomlValue& value) { settings.state.dir = value.path(); });
    section.read("state_url", [&](const TomlValue& value) { set_state_url(settings.state, value); });
    require_together(section, "tls_cert and tls_key", !server.tls_cert.empty(), !server.tls_key.empty());
  });
  document.enter("audit", [&](const TomlSection& section) { section.read(audit_keys, settings.audit); });
  document.enter("export", [&](const TomlSection& section) { section.read(export_keys, settings.exports); });
  document.enter("approval", [&](const TomlSection& section) {
    ApprovalSettings& approval = settings.approval;
    section.read(approval_keys, approval);
    require_together(section, "webhook_url and webhook_secret", !approval.webhook_url.empty(),
                     !approval.webhook_secret.empty());
  });
  document.enter("workspace", [&](const TomlSection& section) {
    section.read(workspace_keys, settings.workspace.emplace());
    settings.workspace->base_dir = section.folder();
  });
}

}  // namespace sluice::config
