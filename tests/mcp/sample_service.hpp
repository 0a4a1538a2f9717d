#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>
#include <thread>

#include "mcp/service.hpp"

namespace sluice::mcp::sample {

/// Runs jobs once their delay has passed, on a thread of its own, as a source's workers would.
class Worker {
 public:
  void after(std::chrono::milliseconds delay, std::function<void()> job);

 private:
  void run(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::multimap<std::chrono::steady_clock::time_point, std::function<void()>> jobs_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

/// What the conformance suite expects a server to offer, and a few tools for the project's own tests.
class SampleService : public Service {
 public:
  using Scheduler = std::function<void(std::chrono::milliseconds delay, std::function<void()> job)>;

  /// Work that a real service would do on another thread is handed to `scheduler`.
  explicit SampleService(Scheduler scheduler) : after(std::move(scheduler)) {}

  ServerInfo info() const override;
  std::vector<Tool> tools(const Request& request) const override;
  std::vector<Prompt> prompts(const Request& request) const override;
  std::vector<ResourceTemplate> resource_templates(const Request& request) const override;
  void call_tool(const Request& request, const std::string& name, Json arguments,
                 Reply<ToolResult> reply) override;
  void list_resources(const Request& request, const std::string& cursor, Reply<ResourcePage> reply) override;
  void read_resource(const Request& request, const std::string& uri, Reply<ResourceContents> reply) override;
  void get_prompt(const Request& request, const std::string& name, const TextArguments& arguments,
                  Reply<PromptResult> reply) override;
  void complete(const Request& request, const CompletionQuery& query, Reply<Completion> reply) override;

  const Scheduler after;
  /// Calls of the tool `sleep` that have begun, and that have been told to stop.
  std::atomic<int> sleeps_begun = 0;
  std::atomic<int> sleeps_stopped = 0;
};

/// A service with a worker thread, which ends before the service does.
struct ThreadedSample {
  SampleService service{[this](auto delay, auto job) { worker.after(delay, std::move(job)); }};
  Worker worker;
};

}  // namespace sluice::mcp::sample
