#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "mcp/channel.hpp"

namespace sluice::mcp::sample {

/// A channel that keeps what it is given. Read it once nothing writes to it any more.
struct Recorder final : Channel {
  void begin_session(const Session& begun) override { session = begun; }

  void send(Rope message) override {
    const std::lock_guard lock(mutex);
    if (ending) ++uses_after_finish;
    if (!message.empty()) sent.push_back(message.flat());
  }

  void finish(Ending how, Rope text) override {
    const std::lock_guard lock(mutex);
    if (ending) ++uses_after_finish;
    ending = how;
    response = text.flat();
  }

  std::mutex mutex;
  Session session;
  std::vector<std::string> sent;
  std::optional<Ending> ending;
  std::string response;
  int uses_after_finish = 0;
};

}  // namespace sluice::mcp::sample
