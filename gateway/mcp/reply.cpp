#include "mcp/reply.hpp"

#include <fmt/core.h>

#include "base/log.hpp"

namespace sluice::mcp {

void fail_internally(Call& call, std::string_view cause) {
  log::error(fmt::format("An MCP request failed: {}", cause));
  call.fail({RpcCode::internal_error, "Internal error; the server's log has the cause"});
}

OwedReply::~OwedReply() {
  if (!settled_ && !call_->stop_token().stop_requested()) fail_internally(*call_, "it was left unanswered");
}

void OwedReply::fail(const Failure& failure) {
  switch (failure.kind) {
    case Failure::Kind::invalid_params:
      return call_->fail({RpcCode::invalid_params, failure.message});
    case Failure::Kind::unknown_resource:
      return call_->fail(
          {call_->session().stateless() ? RpcCode::invalid_params : RpcCode::resource_not_found,
           failure.message, Ending::answered, JsonWriter().text("uri", uri_).take().flat()});
    case Failure::Kind::internal:
      return call_->fail({RpcCode::internal_error, failure.message});
  }
}

void OwedReply::ask(const InputRequired& input) {
  if (!may_ask_) return fail_internally(*call_, "its method cannot ask for input");
  if (input.questions.empty()) return fail_internally(*call_, "it asked for input without a question");
  call_->ask(input);
}

}  // namespace sluice::mcp
