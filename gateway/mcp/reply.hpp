#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "mcp/call.hpp"
#include "mcp/results.hpp"
#include "mcp/service.hpp"

namespace sluice::mcp {

/// Logs the cause, which may not be for a client's eyes, and fails the call without it.
void fail_internally(Call& call, std::string_view cause);

template <typename Result>
void succeed_with(Call& call, Result&& result) {
  JsonWriter out = call.begin_result();
  write_result(out, std::forward<Result>(result), call.session().revision);
  call.succeed(std::move(out));
}

/// The reply that a service owes. It is shared by the copies of one Reply, and fails the call if the last of
/// them goes unused.
class OwedReply {
 public:
  /// `uri` is that of the resource being read, if one is.
  OwedReply(std::shared_ptr<Call> call, bool may_ask, std::string uri)
      : call_(std::move(call)), may_ask_(may_ask), uri_(std::move(uri)) {}
  OwedReply(const OwedReply&) = delete;
  OwedReply& operator=(const OwedReply&) = delete;
  ~OwedReply();

  template <typename Result>
  void settle(Outcome<Result> outcome) {
    if (settled_.exchange(true)) return;
    if (auto* result = std::get_if<Result>(&outcome)) return succeed_with(*call_, std::move(*result));
    if (const auto* failure = std::get_if<Failure>(&outcome)) return fail(*failure);
    ask(std::get<InputRequired>(outcome));
  }

 private:
  void fail(const Failure& failure);
  void ask(const InputRequired& input);

  std::shared_ptr<Call> call_;
  bool may_ask_;
  std::string uri_;
  std::atomic<bool> settled_ = false;
};

template <typename Result>
Reply<Result> reply_to(const std::shared_ptr<Call>& call, bool may_ask = false, std::string uri = {}) {
  return [owed = std::make_shared<OwedReply>(call, may_ask, std::move(uri))](Outcome<Result> outcome) {
    owed->settle(std::move(outcome));
  };
}

}  // namespace sluice::mcp
