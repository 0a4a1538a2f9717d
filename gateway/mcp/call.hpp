#pragma once

#include <chrono>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "mcp/calls.hpp"
#include "mcp/channel.hpp"
#include "mcp/jsonrpc.hpp"
#include "mcp/listeners.hpp"
#include "mcp/seal.hpp"
#include "mcp/service.hpp"

namespace sluice::mcp {

/// What an endpoint's calls have in common. A call that outlives the endpoint uses neither reference.
struct Context {
  Service& service;
  Listeners& listeners;
  std::string server_info;  ///< As JSON.
  Seal seal{};
  Calls calls{};
};

/// One request, from its arrival until it is answered or cancelled. Safe from any thread. Once it has ended
/// it has let go of its channel, and whatever is done to it has no effect.
class Call {
 public:
  using Clock = std::chrono::steady_clock;
  using Answers = std::map<std::string, Answer>;

  /// `progress_token` is JSON, or empty.
  static std::shared_ptr<Call> begin(std::shared_ptr<Context> context, Session session, std::string id,
                                     std::shared_ptr<Channel> channel, std::string progress_token = {});

  /// For begin() alone.
  Call(std::shared_ptr<Context> context, Session session, std::string id, std::shared_ptr<Channel> channel,
       std::string progress_token);

  Context& context() const { return *context_; }
  const Session& session() const { return session_; }
  const std::string& id() const { return id_; }
  std::stop_token stop_token() const { return stop_.get_token(); }

  // Ending it.

  /// A response, open for the members of the result.
  JsonWriter begin_result(std::string_view type = "complete") const;
  void succeed(JsonWriter result);
  void fail(const RpcError& error);
  void cancel();

  /// Nothing can reach the client any more. Before the stateless revision, that does not stop work under way.
  void hang_up();

  /// Whether it waits on the service, rather than on the client or on a change.
  bool working() const;
  bool subscribed() const;

  // Messages ahead of the response.

  void begin_session(const Session& session);
  void progress(double done, std::optional<double> total, std::string_view message);

  /// Reports the elapsed seconds, unless the service reports progress itself.
  void tick(Clock::time_point now);

  /// Makes the call a stream of changes, which opens with `first`.
  void subscribe(Rope first);

  /// Sends `notification` whenever the list changes, until the call ends.
  void watch(List list, std::string notification);

  // Asking the person.

  /// Keeps the request, as JSON, for ask() to seal state to or to repeat.
  void remember(std::string request);
  void resume(std::string state, Answers answers);
  void ask(const InputRequired& input);

  /// Takes the client's response to a form, if this call sent it. After the last, gives the request to
  /// repeat.
  std::optional<std::string> take_answer(const std::string& id, const Answer& answer);

  std::optional<Answer> answer(const std::string& key) const;
  std::string state() const;

 private:
  /// False if it had ended already.
  bool end(Ending ending, Rope response);
  void report(double done, std::optional<double> total, std::string_view message);
  void ask_in_result(const InputRequired& input);
  void ask_by_requests(const InputRequired& input);

  const std::shared_ptr<Context> context_;
  const Session session_;
  const std::string id_;
  const std::string progress_token_;
  const Clock::time_point began_;
  Calls::Place place_;
  std::stop_source stop_;

  mutable std::mutex mutex_;
  std::shared_ptr<Channel> channel_;  ///< Null once it has ended.
  bool hung_up_ = false;
  bool subscribed_ = false;
  bool service_reports_ = false;
  std::optional<double> reported_;
  std::list<Listeners::Listener> watching_;
  std::string request_;
  std::string state_;
  Answers answers_;
  std::map<std::string, std::string> unanswered_;  ///< The key of each question, by the id of its request.
};

}  // namespace sluice::mcp
