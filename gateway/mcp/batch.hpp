#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

#include "mcp/channel.hpp"

namespace sluice::mcp {

/// The channel of every message in a batch. It gathers their responses into one array.
class Batch final : public Channel {
 public:
  Batch(std::shared_ptr<Channel> channel, std::size_t size)
      : channel_(std::move(channel)), unfinished_(size) {}

  /// No batch holds an `initialize`.
  void begin_session(const Session&) override {}

  void send(Rope message) override { channel_->send(std::move(message)); }

  void finish(Ending ending, Rope response) override {
    const std::lock_guard lock(mutex_);
    if (ending == Ending::cancelled) ending_if_silent_ = ending;
    if (!response.empty()) {
      responses_.append(responses_.empty() ? "[" : ",");
      responses_.splice(std::move(response));
    }
    if (--unfinished_ > 0) return;
    if (responses_.empty()) return channel_->finish(ending_if_silent_, {});
    responses_.append("]");
    channel_->finish(Ending::answered, std::move(responses_));
  }

 private:
  std::shared_ptr<Channel> channel_;
  std::mutex mutex_;
  std::size_t unfinished_;
  Ending ending_if_silent_ = Ending::accepted;
  Rope responses_;
};

}  // namespace sluice::mcp
