#include "service/gateway.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "service/prompts.hpp"
#include "service/resources.hpp"

namespace sluice::service {
namespace {

/// Resources show what the listing tools do, and go with them.
bool offers_resources(const Rights& rights) {
  return rights.may_use("get_tables") && rights.may_use("get_columns");
}

Resources resources_of(const Rights& rights) {
  return {rights.databases, TableUris(rights.settings.from_prp ? rights.settings.server.tool_prefix : "")};
}

/// Before the arguments are judged, so that the audit trail also shows what a refused call asked for.
void note_subject(tools::Call& call, const Json& arguments, std::string_view only_source) {
  const auto text = [&](const char* name) {
    const auto found = arguments.find(name);
    return found != arguments.end() && found->is_string()
               ? std::string_view(found->get_ref<const std::string&>())
               : "";
  };
  const std::string_view source = only_source.empty() ? trim(text("dataSource")) : only_source;
  if (const tools::Database* database = tools::find(call.databases(), source)) {
    call.concerns(*database);
  } else {
    call.entry.source = source;
  }

  std::string& sql = call.entry.sql = text("sql");
  if (sql.empty()) sql = text("selectSql");
  if (const auto statements = arguments.find("statements"); statements != arguments.end()) {
    for (const Json& statement : *statements) {
      if (statement.is_string())
        sql.append(sql.empty() ? "" : ";\n").append(statement.get_ref<const std::string&>());
    }
  }
}

}  // namespace

Gateway::Gateway(const config::Settings& settings, const std::shared_ptr<source::Drivers>& drivers,
                 bool probing)
    : probing_(probing),
      store_(settings, drivers),
      services_{drivers, store_, errands_},
      pools_(drivers, [this] { announce(mcp::List::resources); }),
      snapshot_(std::make_shared<const Snapshot>(settings, pools_, probing, nullptr)),
      table_watch_([this] {
        return watched(mcp::List::resources) ? snapshot()->everything().databases : tools::Databases();
      }) {}

/// Work on one source may go on to another, so all are stopped before any is destroyed.
Gateway::~Gateway() {
  pools_.stop();
  pools_.wait_until_stopped();
  errands_.wait();
}

std::shared_ptr<const Snapshot> Gateway::snapshot() const {
  const std::lock_guard lock(mutex_);
  return snapshot_;
}

void Gateway::reload(const config::Settings& settings) {
  const std::shared_ptr<const Snapshot> previous = snapshot();
  auto next = std::make_shared<const Snapshot>(settings, pools_, probing_, previous.get());
  store_.update(settings);
  {
    const std::lock_guard lock(mutex_);
    snapshot_ = std::move(next);
  }
  for (const mcp::List list : {mcp::List::tools, mcp::List::resources, mcp::List::prompts}) announce(list);
}

std::shared_ptr<const Rights> Gateway::rights_of(const mcp::Request& request) const {
  const std::shared_ptr<const Snapshot> current = snapshot();
  return {current, &current->rights_of(*request.caller())};
}

mcp::ServerInfo Gateway::info() const {
  const auto current = snapshot();
  const config::ServerSettings& server = current->settings.server;
  return {server.name, server.version.empty() ? SLUICE_VERSION : server.version,
          instructions(current->settings, current->prefix)};
}

std::vector<mcp::Tool> Gateway::tools(const mcp::Request& request) const {
  const auto current = snapshot();
  std::vector<mcp::Tool> listed;
  for (const auto& [tool, refusal] : current->rights_of(*request.caller()).tools) {
    if (refusal) continue;
    listed.push_back({current->prefix + std::string(tool.name), std::string(tool.title), tool.description,
                      schema_of(tool.fields), tool.annotations});
  }
  return listed;
}

void Gateway::call_tool(const mcp::Request& request, const std::string& name, Json arguments,
                        mcp::Reply<mcp::ToolResult> reply) {
  call_tool(request, name, std::move(arguments), outlet_, std::move(reply));
}

void Gateway::call_tool(const mcp::Request& request, const std::string& name, Json arguments,
                        std::shared_ptr<tools::Outlet> outlet, mcp::Reply<mcp::ToolResult> reply) {
  const auto current = snapshot();
  const Caller& caller = current->current(*request.caller());
  const Rights& rights = current->rights_of(caller);
  const auto call =
      std::make_shared<tools::Call>(request, caller, std::shared_ptr<const tools::Reach>(current, &rights),
                                    services_, std::move(outlet), std::move(reply));
  const OfferedTool* offered = name.starts_with(current->prefix)
                                   ? rights.find(std::string_view(name).substr(current->prefix.size()))
                                   : nullptr;
  call->entry.tool = offered ? offered->tool.name : utf8::prefix(name, 128);
  note_subject(*call, arguments, offered ? offered->tool.only_source : "");

  call->attempt([&] {
    if (const config::Rate& rate = current->rate_limit_of(caller); rate.calls > 0)
      rate_limits_.admit(caller.name, rate, source::Clock::now());
    if (!offered) return call->fail(mcp::Failure::unknown_tool(name));
    if (offered->refusal) throw Error(*offered->refusal);
    call->arguments = tools::Arguments(std::move(arguments), offered->tool.fields);
    offered->tool.start(*call);
  });
}

std::vector<mcp::ResourceTemplate> Gateway::resource_templates(const mcp::Request& request) const {
  const auto rights = rights_of(request);
  if (!offers_resources(*rights)) return {};
  return {resources_of(*rights).uri_template()};
}

void Gateway::list_resources(const mcp::Request& request, const std::string& cursor,
                             mcp::Reply<mcp::ResourcePage> reply) {
  const auto rights = rights_of(request);
  if (!offers_resources(*rights)) return reply(mcp::ResourcePage{});
  table_watch_.start();
  resources_of(*rights).list(request, cursor, std::move(reply));
}

void Gateway::read_resource(const mcp::Request& request, const std::string& uri,
                            mcp::Reply<mcp::ResourceContents> reply) {
  const auto rights = rights_of(request);
  if (!offers_resources(*rights)) return reply(mcp::Failure::unknown_resource());
  resources_of(*rights).read(request, uri, std::move(reply));
}

std::vector<mcp::Prompt> Gateway::prompts(const mcp::Request& request) const {
  return prompt_list(*rights_of(request));
}

void Gateway::get_prompt(const mcp::Request& request, const std::string& name,
                         const mcp::TextArguments& arguments, mcp::Reply<mcp::PromptResult> reply) {
  const auto current = snapshot();
  const tools::Databases& databases = current->rights_of(*request.caller()).databases;
  const auto argument = [&](const char* key) { return arguments.contains(key) ? arguments.at(key) : ""; };
  const tools::Database* database = tools::find(databases, argument("dataSource"));
  if (!database)
    return reply(mcp::Failure{mcp::Failure::Kind::invalid_params,
                              "dataSource must be one of: " + names_of(databases)});
  reply(render_prompt(name, current->prefix, database->settings().name, argument("sql")));
}

void Gateway::complete(const mcp::Request& request, const mcp::CompletionQuery& query,
                       mcp::Reply<mcp::Completion> reply) {
  const auto rights = rights_of(request);
  mcp::Completion names;
  if (query.argument == "source" || query.argument == "dataSource") {
    for (const tools::Database& database : rights->databases) {
      const std::string& name = database.settings().name;
      if (equal_ignoring_case(name.substr(0, query.typed.size()), query.typed)) names.values.push_back(name);
    }
  } else if (query.of == mcp::CompletionQuery::Of::resource_template && offers_resources(*rights)) {
    return resources_of(*rights).complete(request, query, std::move(reply));
  }
  reply(std::move(names));
}

}  // namespace sluice::service
