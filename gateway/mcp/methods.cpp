#include "mcp/methods.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/utf8.hpp"
#include "mcp/negotiation.hpp"
#include "mcp/reply.hpp"

namespace sluice::mcp {
namespace {

using CallPtr = std::shared_ptr<Call>;

struct WatchedList {
  List list;
  std::string_view filter;  ///< Its name in `subscriptions/listen`.
  std::string_view notification;
};

constexpr std::array<WatchedList, 3> watched_lists = {{
    {List::tools, "toolsListChanged", "notifications/tools/list_changed"},
    {List::resources, "resourcesListChanged", "notifications/resources/list_changed"},
    {List::prompts, "promptsListChanged", "notifications/prompts/list_changed"},
}};

[[noreturn]] void refuse_params(const std::string& message) {
  throw RpcError(RpcCode::invalid_params, message);
}

std::string cursor_of(const Json& params) {
  const Json* cursor = member(&params, "cursor");
  return cursor && !cursor->is_null() ? required_text(params, "cursor") : std::string();
}

/// Some clients never ask for a second page, so tools, prompts and templates all come on the first.
template <auto list>
void list_on_one_page(const CallPtr& call, Json& params) {
  if (!cursor_of(params).empty()) refuse_params(Failure::bad_cursor().message);
  succeed_with(*call, (call->context().service.*list)(Request(call)));
}

TextArguments text_arguments(const Json& holder) {
  TextArguments arguments;
  if (const Json* given = optional_object(holder, "arguments")) {
    for (const auto& item : given->items()) arguments[item.key()] = required_text(*given, item.key());
  }
  return arguments;
}

void initialize(const CallPtr& call, Json& params) {
  const Session session = negotiate(params);
  JsonWriter out = call->begin_result();
  out.text("protocolVersion", date_of(session.revision)).json("serverInfo", call->context().server_info);
  write_result(out, call->context().service.info(), session.revision);
  call->begin_session(session);
  call->succeed(std::move(out));
}

void discover(const CallPtr& call, Json&) {
  JsonWriter out = call->begin_result();
  out.array("supportedVersions").text({}, date_of(stateless_revision)).end();
  write_result(out, call->context().service.info(), stateless_revision);
  call->succeed(std::move(out));
}

void acknowledge(const CallPtr& call, Json&) {
  call->succeed(call->begin_result());
}

/// A service announces its lists and not single resources, so the capability is not declared. Some clients
/// subscribe regardless, and get an empty result rather than an error to show.
void acknowledge_resource(const CallPtr& call, Json& params) {
  required_text(params, "uri");
  acknowledge(call, params);
}

void call_tool(const CallPtr& call, Json& params) {
  const std::string& name = required_text(params, "name");
  Json arguments = optional_object(params, "arguments") ? std::move(params["arguments"]) : Json::object();
  call->context().service.call_tool(Request(call), name, std::move(arguments),
                                    reply_to<ToolResult>(call, true));
}

void list_resources(const CallPtr& call, Json& params) {
  const std::string cursor = cursor_of(params);
  call->context().service.list_resources(Request(call), cursor, reply_to<ResourcePage>(call));
}

void read_resource(const CallPtr& call, Json& params) {
  const std::string& uri = required_text(params, "uri");
  call->context().service.read_resource(Request(call), uri, reply_to<ResourceContents>(call, true, uri));
}

void get_prompt(const CallPtr& call, Json& params) {
  Service& service = call->context().service;
  const Request request(call);
  const std::string& name = required_text(params, "name");
  const TextArguments arguments = text_arguments(params);
  const std::vector<Prompt> prompts = service.prompts(request);
  const auto prompt =
      std::find_if(prompts.begin(), prompts.end(), [&](const Prompt& each) { return each.name == name; });
  if (prompt == prompts.end()) refuse_params("Unknown prompt: " + name);
  for (const PromptArgument& argument : prompt->arguments) {
    if (argument.required && !arguments.contains(argument.name)) {
      refuse_params(fmt::format("Prompt {} needs the argument '{}'", name, argument.name));
    }
  }
  service.get_prompt(request, name, arguments, reply_to<PromptResult>(call, true));
}

void complete(const CallPtr& call, Json& params) {
  const Json* ref = optional_object(params, "ref");
  const Json* argument = optional_object(params, "argument");
  if (!ref || !argument) refuse_params("Invalid params: 'ref' and 'argument' are required");
  const std::string& type = required_text(*ref, "type");
  const bool of_prompt = type == "ref/prompt";
  if (!of_prompt && type != "ref/resource") {
    refuse_params("Invalid params: 'type' must be ref/prompt or ref/resource");
  }
  CompletionQuery query;
  query.of = of_prompt ? CompletionQuery::Of::prompt : CompletionQuery::Of::resource_template;
  query.name = required_text(*ref, of_prompt ? "name" : "uri");
  query.argument = required_text(*argument, "name");
  query.typed = required_text(*argument, "value");
  if (const Json* chosen = optional_object(params, "context")) query.others = text_arguments(*chosen);
  call->context().service.complete(Request(call), query, reply_to<Completion>(call));
}

void listen(const CallPtr& call, Json& params) {
  const Json* filter = optional_object(params, "notifications");
  if (!filter) refuse_params("Invalid params: 'notifications' must be an object");
  const auto wanted = [&](const WatchedList& watched) {
    const Json* flag = member(filter, watched.filter);
    return flag && *flag == true;
  };
  const auto tagged = [&](JsonWriter out) {
    return out.object("_meta").json("io.modelcontextprotocol/subscriptionId", call->id()).take();
  };

  JsonWriter acknowledgement = begin_notification("notifications/subscriptions/acknowledged");
  acknowledgement.object("notifications");
  for (const WatchedList& watched : watched_lists) {
    if (wanted(watched)) acknowledgement.flag(watched.filter, true);
  }
  call->subscribe(tagged(std::move(acknowledgement.end())));
  for (const WatchedList& watched : watched_lists) {
    if (wanted(watched)) call->watch(watched.list, tagged(begin_notification(watched.notification)).flat());
  }
}

enum class Era { handshake, stateless, both };

struct Method {
  std::string_view name;
  void (*run)(const CallPtr& call, Json& params);
  Era era = Era::both;
  bool may_ask = false;
};

constexpr std::array<Method, 14> methods = {{
    {"tools/call", call_tool, Era::both, true},
    {"tools/list", list_on_one_page<&Service::tools>},
    {"resources/read", read_resource, Era::both, true},
    {"resources/list", list_resources},
    {"resources/templates/list", list_on_one_page<&Service::resource_templates>},
    {"prompts/get", get_prompt, Era::both, true},
    {"prompts/list", list_on_one_page<&Service::prompts>},
    {"completion/complete", complete},
    {"initialize", initialize, Era::handshake},
    {"ping", acknowledge, Era::handshake},
    {"resources/subscribe", acknowledge_resource, Era::handshake},
    {"resources/unsubscribe", acknowledge_resource, Era::handshake},
    {"server/discover", discover, Era::stateless},
    {"subscriptions/listen", listen, Era::stateless},
}};

const Method& method_named(std::string_view name, const Session& session) {
  const Era era = session.stateless() ? Era::stateless : Era::handshake;
  for (const Method& method : methods) {
    if (method.name == name && (method.era == Era::both || method.era == era)) return method;
  }
  throw RpcError(RpcCode::method_not_found, fmt::format("Method not found: {}", utf8::prefix(name, 100)),
                 session.stateless() ? Ending::unknown_method : Ending::answered);
}

/// The request without what differs between its rounds, and who made it, as JSON.
std::string lasting_part(const Call& call, std::string_view method, const Json& params) {
  JsonWriter out;
  out.text("caller", call.session().caller->name).text("method", method).object("params");
  for (const char* key : {"name", "uri", "arguments"}) {
    if (const Json* value = member(&params, key)) out.json(key, value->dump());
  }
  return out.take().flat();
}

/// Readies a call that may ask, and gives it what a stateless client brings back from the round before.
void begin_round(Call& call, std::string_view method, const Json& params) {
  if (call.session().shows_forms) call.remember(lasting_part(call, method, params));
  if (!call.session().stateless()) return;

  std::optional<std::string> state = "";
  if (member(&params, "requestState")) {
    state =
        call.context().seal.open(required_text(params, "requestState"), lasting_part(call, method, params));
  }
  if (!state) refuse_params("Invalid or outdated 'requestState'; make the request again without it");
  Call::Answers answers;
  if (const Json* responses = optional_object(params, "inputResponses")) {
    for (const auto& item : responses->items()) {
      if (const Json* response = optional_object(*responses, item.key())) {
        answers[item.key()] = answer_from(response);
      }
    }
  }
  call.resume(std::move(*state), std::move(answers));
}

}  // namespace

void run_method(const CallPtr& call, std::string_view name, Json& params) {
  try {
    const Method& method = method_named(name, call->session());
    if (method.may_ask) begin_round(*call, name, params);
    method.run(call, params);
  } catch (const RpcError& error) {
    call->fail(error);
  } catch (const std::exception& error) {
    fail_internally(*call, fmt::format("{} threw: {}", name, error.what()));
  }
}

Answer answer_from(const Json* result) {
  const Json* action = member(result, "action");
  const Json* content = member(result, "content");
  const bool accepted = action && *action == "accept";
  return {accepted, accepted && content && content->is_object() ? content->dump() : "{}",
          action && *action == "decline"};
}

void watch_all_lists(Call& call) {
  call.subscribe({});
  for (const WatchedList& watched : watched_lists) {
    call.watch(watched.list, begin_notification(watched.notification).take().flat());
  }
}

}  // namespace sluice::mcp
