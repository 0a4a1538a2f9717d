#include "mcp/call.hpp"

#include <cmath>
#include <utility>

namespace sluice::mcp {
namespace {

constexpr std::string_view elicitation_method = "elicitation/create";

void write_form(JsonWriter& out, const Question& question, Revision revision) {
  if (revision >= Revision::v2025_11_25) out.text("mode", "form");
  out.text("message", question.message).json("requestedSchema", question.schema);
}

RpcError cannot_ask(const Session& session) {
  const std::string message = "This request needs a client that can show a form (the elicitation capability)";
  if (!session.stateless()) return {RpcCode::invalid_request, message};
  return {RpcCode::missing_capability, message, Ending::malformed,
          R"({"requiredCapabilities":{"elicitation":{"form":{}}}})"};
}

}  // namespace

std::shared_ptr<Call> Call::begin(std::shared_ptr<Context> context, Session session, std::string id,
                                  std::shared_ptr<Channel> channel, std::string progress_token) {
  auto call = std::make_shared<Call>(std::move(context), std::move(session), std::move(id),
                                     std::move(channel), std::move(progress_token));
  call->context_->calls.add(call, call->place_);
  return call;
}

Call::Call(std::shared_ptr<Context> context, Session session, std::string id,
           std::shared_ptr<Channel> channel, std::string progress_token)
    : context_(std::move(context)),
      session_(std::move(session)),
      id_(std::move(id)),
      progress_token_(std::move(progress_token)),
      began_(progress_token_.empty() ? Clock::time_point() : Clock::now()),
      channel_(std::move(channel)) {}

JsonWriter Call::begin_result(std::string_view type) const {
  JsonWriter out = begin_response(id_);
  if (session_.stateless()) out.text("resultType", type);
  return out;
}

void Call::succeed(JsonWriter result) {
  if (session_.stateless()) {
    result.object("_meta").json("io.modelcontextprotocol/serverInfo", context_->server_info);
  }
  end(Ending::answered, result.take());
}

void Call::fail(const RpcError& error) {
  end(error.ending, error_response(id_, error, session_.revision));
}

void Call::cancel() {
  if (end(Ending::cancelled, {})) stop_.request_stop();
}

bool Call::end(Ending ending, Rope response) {
  // An announcement locks the listeners and then the call, so the listeners must die outside the call's lock.
  std::list<Listeners::Listener> watching;
  {
    // The channel is used and released under the lock: once cancel() returns, the transport is free to go.
    const std::lock_guard lock(mutex_);
    if (!channel_) return false;
    for (const auto& question : std::exchange(unanswered_, {})) {
      channel_->send(begin_notification("notifications/cancelled").json("requestId", question.first).take());
    }
    std::exchange(channel_, nullptr)->finish(ending, std::move(response));
    watching.swap(watching_);
  }
  watching.clear();
  context_->calls.remove(place_);
  return true;
}

void Call::hang_up() {
  {
    const std::lock_guard lock(mutex_);
    hung_up_ = true;
  }
  if (session_.stateless() || !working()) cancel();
}

bool Call::working() const {
  const std::lock_guard lock(mutex_);
  return channel_ && !subscribed_ && unanswered_.empty();
}

bool Call::subscribed() const {
  const std::lock_guard lock(mutex_);
  return subscribed_;
}

void Call::begin_session(const Session& session) {
  const std::lock_guard lock(mutex_);
  if (channel_) channel_->begin_session(session);
}

void Call::subscribe(Rope first) {
  const std::lock_guard lock(mutex_);
  subscribed_ = true;
  if (channel_) channel_->send(std::move(first));
}

void Call::progress(double done, std::optional<double> total, std::string_view message) {
  if (progress_token_.empty()) return;
  const std::lock_guard lock(mutex_);
  service_reports_ = true;
  report(done, total, message);
}

void Call::tick(Clock::time_point now) {
  if (progress_token_.empty()) return;
  const double seconds = std::floor(std::chrono::duration<double>(now - began_).count());
  const std::lock_guard lock(mutex_);
  if (seconds >= 1 && !service_reports_ && !subscribed_) report(seconds, std::nullopt, {});
}

void Call::report(double done, std::optional<double> total, std::string_view message) {
  if (!channel_ || !std::isfinite(done) || (reported_ && done <= *reported_)) return;
  reported_ = done;
  JsonWriter out = begin_notification("notifications/progress");
  out.json("progressToken", progress_token_).number("progress", done);
  if (total && std::isfinite(*total)) out.number("total", *total);
  if (session_.revision >= Revision::v2025_03_26) out.text_if_any("message", message);
  channel_->send(out.take());
}

void Call::watch(List list, std::string notification) {
  std::list<Listeners::Listener> listener;
  listener.emplace_back(context_->listeners, list, [this, text = std::move(notification)] {
    Rope message;
    message.append(text);
    const std::lock_guard lock(mutex_);
    if (channel_) channel_->send(std::move(message));
  });
  const std::lock_guard lock(mutex_);
  if (channel_) watching_.splice(watching_.end(), listener);
}

void Call::remember(std::string request) {
  const std::lock_guard lock(mutex_);
  request_ = std::move(request);
}

void Call::resume(std::string state, Answers answers) {
  const std::lock_guard lock(mutex_);
  state_ = std::move(state);
  answers_ = std::move(answers);
}

void Call::ask(const InputRequired& input) {
  if (!session_.shows_forms) return fail(cannot_ask(session_));
  if (session_.stateless()) return ask_in_result(input);
  ask_by_requests(input);
}

void Call::ask_in_result(const InputRequired& input) {
  JsonWriter out = begin_result("input_required");
  out.object("inputRequests");
  for (const Question& question : input.questions) {
    out.object(question.key).text("method", elicitation_method).object("params");
    write_form(out, question, session_.revision);
    out.end().end();
  }
  std::unique_lock lock(mutex_);
  out.end().text("requestState", context_->seal.close(input.state, request_));
  lock.unlock();
  succeed(std::move(out));
}

void Call::ask_by_requests(const InputRequired& input) {
  std::unique_lock lock(mutex_);
  if (!channel_ || hung_up_) {
    lock.unlock();
    return cancel();
  }
  state_ = input.state;
  answers_.clear();
  for (const Question& question : input.questions) {
    // With counted ids, an answer meant for a process that has since restarted would confirm something else.
    const std::string id = '"' + random_token() + '"';
    unanswered_[id] = question.key;
    JsonWriter out = begin_request(id, elicitation_method);
    write_form(out, question, session_.revision);
    channel_->send(out.take());
  }
}

std::optional<std::string> Call::take_answer(const std::string& id, const Answer& answer) {
  const std::lock_guard lock(mutex_);
  const auto question = unanswered_.extract(id);
  if (!question) return std::nullopt;
  answers_[question.mapped()] = answer;
  return unanswered_.empty() ? std::optional(request_) : std::nullopt;
}

std::optional<Answer> Call::answer(const std::string& key) const {
  const std::lock_guard lock(mutex_);
  const auto found = answers_.find(key);
  return found == answers_.end() ? std::nullopt : std::optional(found->second);
}

std::string Call::state() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

}  // namespace sluice::mcp
