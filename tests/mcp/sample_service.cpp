#include "mcp/sample_service.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace sluice::mcp::sample {
namespace {

using namespace std::chrono_literals;

Media image() {
  return {
      "image/png",
      {"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="}};
}

Media silence() {
  return {"audio/wav", {"UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA="}};
}

ResourceContents text_resource(const std::string& uri, std::string_view text = "A resource's text") {
  return {uri, "text/plain", JsonText::of(text)};
}

ToolResult said(std::string_view text) {
  return {{JsonText::of(text)}};
}

Question question(const std::string& key, std::string_view properties = R"({"ok":{"type":"boolean"}})") {
  return {key, "Please fill in " + key, fmt::format(R"({{"type":"object","properties":{}}})", properties)};
}

struct Use {
  SampleService& service;
  const Request& request;
  const Json& arguments;
  const Reply<ToolResult>& reply;
};

/// Asks until there is an answer, and then reports it.
void ask_once(const Use& use, const Question& form) {
  const auto answer = use.request.answer(form.key);
  if (!answer) return use.reply(InputRequired{{form}, "state-ok"});
  use.reply(said(fmt::format("{} {} {}", answer->accepted ? "accepted" : "refused", answer->fields,
                             use.request.state())));
}

void confirm(const Use& use) {
  ask_once(use, question("confirm"));
}

void ask_in_two_rounds(const Use& use) {
  const std::string state = use.request.state();
  if (state == "second" && use.request.answer("step2")) return use.reply(said("Both steps are done"));
  if (state == "first" && use.request.answer("step1")) {
    return use.reply(InputRequired{{question("step2")}, "second"});
  }
  use.reply(InputRequired{{question("step1")}, "first"});
}

void ask_two_at_once(const Use& use) {
  const auto left = use.request.answer("left"), right = use.request.answer("right");
  if (!left || !right) return use.reply(InputRequired{{question("left"), question("right")}, ""});
  use.reply(said(left->fields + right->fields));
}

/// Replies with the arguments, or with `size` bytes.
void echo(const Use& use) {
  const auto size = std::min<std::size_t>(use.arguments.value("size", 0), 4 << 20);
  use.service.after(0ms, [reply = use.reply, size, text = size > 0 ? "" : use.arguments.dump()] {
    ToolResult result;
    result.content.emplace_back(size > 0 ? JsonText{std::string(size, 'x')} : JsonText::of(text));
    reply(std::move(result));
  });
}

void sleep(const Use& use) {
  auto watch = std::make_shared<std::stop_callback<std::function<void()>>>(
      use.request.stop_token(), [&service = use.service] { ++service.sleeps_stopped; });
  ++use.service.sleeps_begun;
  use.service.after(std::chrono::milliseconds(use.arguments.value("ms", 600'000)),
                    [reply = use.reply, watch] { reply(said("awake")); });
}

void count_sleeps(const Use& use) {
  use.reply(said(fmt::format(R"({{"begun":{},"stopped":{}}})", use.service.sleeps_begun.load(),
                             use.service.sleeps_stopped.load())));
}

void report_progress(const Use& use) {
  for (const int done : {0, 50, 100}) {
    use.service.after(std::chrono::milliseconds(done),
                      [request = use.request, done] { request.progress(done, 100, "working"); });
  }
  use.service.after(150ms, [reply = use.reply] { reply(said("done")); });
}

template <List list>
void announce_change(const Use& use) {
  use.service.after(0ms, [&service = use.service, reply = use.reply] {
    const bool watched = service.watched(list);
    service.announce(list);
    reply(said(watched ? "watched" : "unwatched"));
  });
}

void print(const Use& use) {
  std::puts("stray output");
  std::fflush(stdout);
  use.reply(said("printed"));
}

constexpr std::string_view fields_with_defaults =
    R"({"name":{"type":"string","default":"John Doe"},"age":{"type":"integer","default":30},)"
    R"("score":{"type":"number","default":95.5},"verified":{"type":"boolean","default":true},)"
    R"("status":{"type":"string","enum":["active","inactive"],"default":"active"}})";

constexpr std::string_view fields_with_choices =
    R"({"untitledSingle":{"type":"string","enum":["option1","option2"]},)"
    R"("titledSingle":{"type":"string","oneOf":[{"const":"value1","title":"One"}]},)"
    R"("legacyEnum":{"type":"string","enum":["opt1"],"enumNames":["One"]},)"
    R"("untitledMulti":{"type":"array","items":{"type":"string","enum":["option1","option2"]}},)"
    R"("titledMulti":{"type":"array","items":{"anyOf":[{"const":"value1","title":"One"},)"
    R"({"const":"value2","title":"Two"}]}}})";

const std::map<std::string, void (*)(const Use&)>& tool_table() {
  static const std::map<std::string, void (*)(const Use&)> table = {
      {"confirm", confirm},
      {"confirm_two", ask_two_at_once},
      {"count_sleeps", count_sleeps},
      {"echo", echo},
      {"forget", [](const Use&) {}},
      {"print", print},
      {"sleep", sleep},
      {"throw", [](const Use&) { throw std::runtime_error("a private detail"); }},
      {"trigger_resource_change", announce_change<List::resources>},

      // The conformance suite's.
      {"test_simple_text", [](const Use& use) { use.reply(said("Simple text")); }},
      {"test_logging_tool", [](const Use& use) { use.reply(said("Nothing is logged")); }},
      {"test_image_content", [](const Use& use) { use.reply(ToolResult{{image()}}); }},
      {"test_audio_content", [](const Use& use) { use.reply(ToolResult{{silence()}}); }},
      {"test_embedded_resource", [](const Use& use) { use.reply(ToolResult{{text_resource("test://a")}}); }},
      {"test_multiple_content_types",
       [](const Use& use) {
         use.reply(ToolResult{{JsonText::of("Text"), image(), text_resource("test://a")}});
       }},
      {"test_error_handling",
       [](const Use& use) {
         use.reply(ToolResult{{JsonText::of("It failed")}, true});
       }},
      {"test_tool_with_progress", report_progress},
      {"test_trigger_tool_change", announce_change<List::tools>},
      {"test_trigger_prompt_change", announce_change<List::prompts>},
      {"test_elicitation",
       [](const Use& use) {
         ask_once(use, question("user", R"({"username":{"type":"string"},"email":{"type":"string"}})"));
       }},
      {"test_elicitation_sep1034_defaults",
       [](const Use& use) { ask_once(use, question("form", fields_with_defaults)); }},
      {"test_elicitation_sep1330_enums",
       [](const Use& use) { ask_once(use, question("form", fields_with_choices)); }},
      {"test_streaming_elicitation", confirm},
      {"test_input_required_result_elicitation",
       [](const Use& use) { ask_once(use, question("user_name", R"({"name":{"type":"string"}})")); }},
      {"test_input_required_result_request_state", confirm},
      {"test_input_required_result_tampered_state", confirm},
      {"test_input_required_result_multi_round", ask_in_two_rounds},
  };
  return table;
}

}  // namespace

void Worker::after(std::chrono::milliseconds delay, std::function<void()> job) {
  {
    const std::lock_guard lock(mutex_);
    jobs_.emplace(std::chrono::steady_clock::now() + delay, std::move(job));
  }
  changed_.notify_one();
}

void Worker::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    const auto due = jobs_.begin()->first;
    if (due > std::chrono::steady_clock::now()) {
      changed_.wait_until(lock, stop, due, [&] { return jobs_.begin()->first < due; });
      continue;
    }
    auto job = jobs_.extract(jobs_.begin());
    lock.unlock();
    job.mapped()();
    job = {};
    lock.lock();
  }
}

ServerInfo SampleService::info() const {
  return {"sample", "1.0", "Call \"echo\" first."};
}

std::vector<Tool> SampleService::tools(const Request&) const {
  std::vector<Tool> listed;
  for (const auto& entry : tool_table()) {
    listed.push_back(
        {entry.first, "Sample", "A tool for tests", R"({"type":"object"})", {.read_only = true}});
  }
  return listed;
}

void SampleService::call_tool(const Request& request, const std::string& name, Json arguments,
                              Reply<ToolResult> reply) {
  const auto tool = tool_table().find(name);
  if (tool == tool_table().end()) return reply(Failure::unknown_tool(name));
  tool->second({*this, request, arguments, reply});
}

std::vector<Prompt> SampleService::prompts(const Request&) const {
  return {
      {"test_simple_prompt", "Simple", "Plain text", {}},
      {"test_prompt_with_arguments", "", "Repeats both", {{"arg1", "First", true}, {"arg2", "Second", true}}},
      {"test_prompt_with_embedded_resource", "", "Embeds one", {{"resourceUri", "Which", true}}},
      {"test_prompt_with_image", "", "Shows a pixel", {}},
      {"test_input_required_result_prompt", "", "Asks first", {}},
  };
}

void SampleService::get_prompt(const Request& request, const std::string& name,
                               const TextArguments& arguments, Reply<PromptResult> reply) {
  if (name == "test_input_required_result_prompt" && !request.answer("user_context")) {
    return reply(InputRequired{{question("user_context", R"({"context":{"type":"string"}})")}, ""});
  }
  PromptResult result{"A prompt for tests", {}};
  if (name == "test_prompt_with_image") result.messages.emplace_back(image());
  if (name == "test_prompt_with_embedded_resource") {
    result.messages.emplace_back(text_resource(arguments.at("resourceUri")));
  }
  result.messages.emplace_back(JsonText::of("Arguments: " + Json(arguments).dump()));
  reply(std::move(result));
}

std::vector<ResourceTemplate> SampleService::resource_templates(const Request&) const {
  return {{"test://template/{id}/data", "data", "Repeats its URI", "text/plain"}};
}

void SampleService::list_resources(const Request&, const std::string& cursor, Reply<ResourcePage> reply) {
  if (cursor.empty()) return reply(ResourcePage{{{"test://static-text", "text", "Text", "text/plain"}}, "2"});
  if (cursor != "2") return reply(Failure::bad_cursor());
  reply(ResourcePage{{{"test://static-binary", "binary", "A pixel", "image/png"}}, ""});
}

void SampleService::read_resource(const Request&, const std::string& uri, Reply<ResourceContents> reply) {
  if (uri == "test://static-text") return reply(text_resource(uri));
  if (uri == "test://static-binary") return reply(ResourceContents{uri, "image/png", image().data});
  if (uri.starts_with("test://template/")) return reply(text_resource(uri, uri));
  reply(Failure::unknown_resource());
}

void SampleService::complete(const Request&, const CompletionQuery& query, Reply<Completion> reply) {
  Completion completion;
  std::string start = query.typed;
  for (const auto& other : query.others) start += other.second;
  const int count = query.of == CompletionQuery::Of::prompt ? 2 : 150;
  for (int i = 0; i < count; ++i) completion.values.push_back(start + std::to_string(i));
  reply(std::move(completion));
}

}  // namespace sluice::mcp::sample
