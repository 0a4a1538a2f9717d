#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <future>
#include <iostream>
#include <iterator>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/export_files.hpp"
#include "app/installation.hpp"
#include "app/interruption.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "mcp/parse_json.hpp"
#include "service/gateway.hpp"

namespace sluice::app {
namespace {

Json arguments_from(const std::string& text) {
  Json arguments =
      mcp::parse_json(text == "-" ? std::string(std::istreambuf_iterator<char>(std::cin), {}) : text);
  if (!arguments.is_object())
    throw std::runtime_error(R"(the arguments must be a JSON object, such as {"sql": "SELECT 1"})");
  return arguments;
}

/// The data goes to standard output, so that it can be piped; notes and errors go to standard error.
void print_result(const mcp::ToolResult& result) {
  for (const mcp::Content& item : result.content) {
    const std::string text = std::get<JsonText>(item).plain();
    std::FILE* stream = &item == result.content.data() && !result.is_error ? stdout : stderr;
    if (text.empty()) continue;
    fmt::print(stream, "{}{}", text, text.ends_with('\n') ? "" : "\n");
    if (std::fflush(stream) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write the result");
  }
}

}  // namespace

int call(const Target& target, const std::string& tool, const std::string& arguments) {
  const config::Settings settings = target.load();
  if (!settings.server.log_file.empty()) log::write_to(settings.server.log_file);
  const mcp::Request request(target.caller_in(settings));
  Json parsed = arguments_from(arguments);
  const Interruption interruption(Interruption::Hangup::stops);
  std::promise<mcp::Outcome<mcp::ToolResult>> replied;
  service::Gateway gateway(settings, drivers_for(settings.server), /*probing=*/false);
  gateway.set_outlet(standard_output_outlet(interruption.token()));
  const std::stop_callback on_signal(interruption.token(), [&] { gateway.pools().stop(); });

  const std::string prefix = gateway.snapshot()->prefix;
  std::vector<std::string> names;
  for (const mcp::Tool& listed : gateway.tools(request)) names.push_back(listed.name);
  const bool lacks_prefix = std::ranges::count(names, prefix + tool) > 0 || !tool.starts_with(prefix);

  const log::Delay until_printed;
  auto reply = replied.get_future();
  gateway.call_tool(request, lacks_prefix ? prefix + tool : tool, std::move(parsed),
                    [&](mcp::Outcome<mcp::ToolResult> outcome) { replied.set_value(std::move(outcome)); });
  const auto outcome = reply.get();
  if (const auto* result = std::get_if<mcp::ToolResult>(&outcome)) {
    print_result(*result);
    return result->is_error ? 1 : 0;
  }
  // What was given is not repeated: with the arguments in the wrong order, it is a URL.
  throw std::runtime_error(fmt::format("there is no such tool; the tools are {}", join(names)));
}

}  // namespace sluice::app
