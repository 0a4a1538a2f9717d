#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <future>
#include <iostream>
#include <iterator>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/installation.hpp"
#include "app/interruption.hpp"
#include "base/text.hpp"
#include "mcp/parse_json.hpp"
#include "tools/gateway.hpp"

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
    fmt::print(stream, "{}{}", text, text.ends_with('\n') ? "" : "\n");
    if (std::fflush(stream) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write the result");
  }
}

}  // namespace

int call(const config::Settings& settings, const std::string& tool, const std::string& arguments) {
  Json parsed = arguments_from(arguments);
  const Interruption interruption;
  std::promise<mcp::Outcome<mcp::ToolResult>> replied;
  tools::Gateway gateway(settings, drivers_for(settings.server), /*probing=*/false);
  const std::stop_callback on_signal(interruption.token(), [&] {
    for (tools::Database& database : gateway.databases()) database.source().stop();
  });

  std::vector<std::string> names;
  for (const mcp::Tool& listed : gateway.tools({})) names.push_back(listed.name);
  const bool lacks_prefix =
      std::ranges::count(names, gateway.prefix() + tool) > 0 || !tool.starts_with(gateway.prefix());

  auto reply = replied.get_future();
  gateway.call_tool({}, lacks_prefix ? gateway.prefix() + tool : tool, std::move(parsed),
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
