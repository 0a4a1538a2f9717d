// Each line of the input is a message of one session. Whatever they are, each is finished exactly once, and
// all that comes back is JSON on one line.

#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "mcp/endpoint.hpp"
#include "mcp/lines.hpp"
#include "mcp/recorder.hpp"
#include "mcp/sample_service.hpp"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void require_json_line(const std::string& text) {
  require(text.find('\n') == std::string::npos && sluice::Json::accept(text));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sluice::mcp;
  std::vector<std::function<void()>> jobs;
  sample::SampleService service([&](auto, auto job) { jobs.push_back(std::move(job)); });
  Endpoint endpoint(service);
  Session session{.scope = "fuzz"};
  std::vector<std::shared_ptr<sample::Recorder>> channels;

  const auto receive = [&](std::string_view line) {
    const Headers http{"2026-07-28", "tools/call", line};
    for (const Headers* headers : {static_cast<const Headers*>(nullptr), &http}) {
      const auto& channel = channels.emplace_back(std::make_shared<sample::Recorder>());
      endpoint.receive(line, session, headers, channel);
      if (!channel->session.scope.empty()) session = channel->session;
    }
  };
  Lines lines(4096, receive, [] {});
  lines.feed({reinterpret_cast<const char*>(data), size});
  lines.end();
  for (const auto& job : jobs) job();
  endpoint.cancel_all();

  for (const auto& channel : channels) {
    require(channel->ending && channel->uses_after_finish == 0 && channel.use_count() == 1);
    for (const std::string& message : channel->sent) require_json_line(message);
    if (!channel->response.empty()) require_json_line(channel->response);
  }
  return 0;
}
