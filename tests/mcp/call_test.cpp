#include <thread>

#include "mcp/conversation.hpp"

namespace sluice::mcp::sample {
namespace {

using namespace std::chrono_literals;

using Cancelling = Conversation;
using Progress = Conversation;
using Changes = Conversation;
using Asking = Conversation;

Json with_token(Json request) {
  request["params"]["_meta"]["progressToken"] = 0;
  return request;
}

Json acceptance() {
  return {{"action", "accept"}, {"content", {{"ok", true}}}};
}

Json response_to(const Json& request, Json result = acceptance()) {
  return {{"jsonrpc", "2.0"}, {"id", request.at("id")}, {"result", std::move(result)}};
}

TEST_F(Cancelling, StopsTheCallAndDropsItsReply) {
  const Exchange call = send(tool_call("sleep"), alice);
  send(cancellation(1), alice);
  EXPECT_EQ(service.sleeps_stopped, 1);
  run_jobs();
  EXPECT_EQ(call.ending(), Ending::cancelled);
  EXPECT_EQ(call.channel->response, "");
  EXPECT_EQ(call.channel->uses_after_finish, 0);
}

TEST_F(Cancelling, NeverReachesAnotherClientsCallOrAnotherId) {
  const Exchange of_alice = send(tool_call("sleep"), alice), of_nobody = send(tool_call("sleep"));
  send(cancellation(1), bob);
  send(cancellation(1));
  send(cancellation("1"), alice);
  run_jobs();
  EXPECT_EQ(service.sleeps_stopped, 0);
  EXPECT_EQ(of_alice.text(), "awake");
  EXPECT_EQ(of_nobody.text(), "awake");
}

TEST_F(Cancelling, HangingUpDoesSoOnlyInTheStatelessRevision) {
  send(tool_call("sleep"), alice).receipt.hang_up();
  EXPECT_EQ(service.sleeps_stopped, 0);
  send(stateless(tool_call("sleep"))).receipt.hang_up();
  EXPECT_EQ(service.sleeps_stopped, 1);
}

TEST_F(Cancelling, AReplyIsHarmlessOnceTheEndpointHasGone) {
  const auto channel = std::make_shared<Recorder>();
  Endpoint(service).receive(with_token(tool_call("test_tool_with_progress")).dump(), {}, nullptr, channel);
  EXPECT_EQ(channel.use_count(), 1);
  run_jobs();
  EXPECT_EQ(channel->ending, Ending::cancelled);
  EXPECT_EQ(channel->uses_after_finish, 0);
}

TEST_F(Cancelling, ACallThatRacesWithItsReplyEndsExactlyOnce) {
  std::vector<Exchange> calls(500);
  for (std::size_t id = 0; id < calls.size(); ++id)
    calls[id] = send(tool_call("echo", Json::object(), id), alice);
  {
    const std::jthread worker([this] { run_jobs(); });
    for (std::size_t id = calls.size(); id-- > 0;) send(cancellation(id), alice);
  }
  for (const Exchange& call : calls) {
    EXPECT_EQ(call.ending(), call.channel->response.empty() ? Ending::cancelled : Ending::answered);
    EXPECT_EQ(call.channel->uses_after_finish, 0);
  }
  EXPECT_FALSE(endpoint.busy());
}

TEST_F(Progress, GoesOnlyToAClientThatAskedAndCanHear) {
  const Json call = tool_call("test_tool_with_progress");
  const Headers json_only{.accepts_stream = false};
  const Exchange asked = send(with_token(call)), silent = send(call),
                 deaf = send(with_token(call), {}, &json_only);
  run_jobs();
  ASSERT_EQ(asked.sent_count(), 3);
  EXPECT_EQ(asked.sent(1)["params"].dump(),
            R"({"message":"working","progress":50,"progressToken":0,"total":100})");
  EXPECT_EQ(silent.sent_count() + deaf.sent_count(), 0);
}

TEST_F(Progress, ASilentCallReportsEachElapsedSecondOnce) {
  const Exchange call = send(with_token(tool_call("sleep")));
  const auto later = std::chrono::steady_clock::now() + 1h;
  for (const auto now : {later, later, later + 1s}) endpoint.tick(now);
  ASSERT_EQ(call.sent_count(), 2);
  EXPECT_EQ(call.sent(1)["params"]["progress"], call.sent(0)["params"]["progress"].get<int>() + 1);
}

TEST_F(Progress, TheClockIsSilentOnceTheServiceReports) {
  const Exchange call = send(with_token(tool_call("test_tool_with_progress")));
  jobs.front()();
  endpoint.tick(std::chrono::steady_clock::now() + 1h);
  EXPECT_EQ(call.sent_count(), 1);
}

TEST_F(Changes, ASubscriptionGetsWhatItAskedForUntilItIsCancelled) {
  const Json filter = {
      {"toolsListChanged", true}, {"promptsListChanged", false}, {"resourceSubscriptions", {"u"}}};
  const Exchange listen =
      send(stateless(message("subscriptions/listen", {{"notifications", filter}}, "s")), alice);
  EXPECT_EQ(listen.sent(0)["params"]["notifications"].dump(), R"({"toolsListChanged":true})");
  EXPECT_TRUE(service.watched(List::tools));
  EXPECT_FALSE(service.watched(List::prompts));
  EXPECT_FALSE(endpoint.busy());

  service.announce(List::prompts);
  service.announce(List::tools);
  send(cancellation("s"), alice);
  service.announce(List::tools);
  ASSERT_EQ(listen.sent_count(), 2);
  EXPECT_EQ(listen.sent(1)["method"], "notifications/tools/list_changed");
  EXPECT_EQ(listen.sent(1)["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"], "s");
  EXPECT_FALSE(service.watched(List::tools));
}

TEST_F(Changes, ASessionHearsEachOnItsNewestStreamOnly) {
  const auto first = std::make_shared<Recorder>(), second = std::make_shared<Recorder>();
  endpoint.watch(alice, first);
  endpoint.watch(alice, second);
  service.announce(List::resources);
  EXPECT_EQ(first->ending, Ending::cancelled);
  EXPECT_EQ(first->sent.size(), 0);
  EXPECT_EQ(second->sent.size(), 1);
}

TEST_F(Changes, StreamsComeAndGoWhileAnotherThreadAnnounces) {
  const std::jthread announcer([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      service.announce(List::tools);
      std::this_thread::yield();
    }
  });
  for (int i = 0; i < 200; ++i) {
    const auto stream = std::make_shared<Recorder>();
    endpoint.watch(alice, stream).hang_up();
    EXPECT_EQ(stream->uses_after_finish, 0);
  }
  EXPECT_FALSE(service.watched(List::tools));
}

TEST_F(Asking, ASessionIsAskedOnTheCallsStreamAndOnlyItCanAnswer) {
  const Exchange call = send(tool_call("confirm"), alice);
  EXPECT_EQ(call.sent(0)["method"], "elicitation/create");
  send(response_to(call.sent(0)), bob);
  send(response_to(call.sent(0)));
  send(response_to({{"id", 1}}), alice);
  EXPECT_FALSE(call.ending());
  send(response_to(call.sent(0)), alice);
  EXPECT_EQ(call.text(), R"(accepted {"ok":true} state-ok)");
}

TEST_F(Asking, AnythingButAnAcceptanceIsARefusal) {
  for (const char* body : {R"({"result":{"action":"decline","content":{"ok":true}}})", R"({"result":7})",
                           R"({"error":{"code":-32601,"message":"No"}})"}) {
    const Exchange call = send(tool_call("confirm"), alice);
    Json response = Json::parse(body);
    response.update({{"jsonrpc", "2.0"}, {"id", call.sent(0)["id"]}});
    send(response, alice);
    EXPECT_EQ(call.text(), "refused {} state-ok");
  }
}

TEST_F(Asking, ACancelledCallWithdrawsItsForm) {
  const Exchange call = send(tool_call("confirm"), alice);
  send(cancellation(1), alice);
  EXPECT_EQ(call.sent(1)["method"], "notifications/cancelled");
  EXPECT_EQ(call.sent(1)["params"]["requestId"], call.sent(0)["id"]);
}

TEST_F(Asking, HangingUpEndsTheWaitForAnAnswer) {
  const Exchange call = send(tool_call("confirm"), alice);
  call.receipt.hang_up();
  EXPECT_EQ(call.ending(), Ending::cancelled);
}

TEST_F(Asking, StateComesBackOnlyUnchangedAndWithTheSameRequest) {
  const Json first = stateless(tool_call("confirm", {{"table", "a"}}));
  const std::string state = send(first).result().at("requestState");
  Json again = first;
  again["params"].update({{"requestState", state}, {"inputResponses", {{"confirm", acceptance()}}}});
  EXPECT_EQ(send(again).text(), R"(accepted {"ok":true} state-ok)");

  const auto code_with = [&](const char* key, const Json& value) {
    Json changed = again;
    changed["params"][key] = value;
    return send(changed).code();
  };
  EXPECT_EQ(code_with("arguments", {{"table", "b"}}), -32602);
  EXPECT_EQ(code_with("name", "confirm_two"), -32602);
  for (std::size_t at = 0; at < state.size(); ++at) {
    EXPECT_EQ(code_with("requestState", state.substr(0, at)), -32602);
    EXPECT_EQ(code_with("requestState", std::string(state).replace(at, 1, state[at] == '0' ? "1" : "0")),
              -32602);
  }
}

TEST_F(Asking, AClientWithoutFormsIsToldWhatItLacks) {
  const Exchange call = send(stateless(tool_call("confirm"), Json::object()));
  EXPECT_EQ(call.ending(), Ending::malformed);
  EXPECT_EQ(call.code(), -32021);
  EXPECT_EQ(call.response()["error"]["data"].dump(),
            R"({"requiredCapabilities":{"elicitation":{"form":{}}}})");
  EXPECT_EQ(send(tool_call("confirm")).code(), -32600);
}

}  // namespace
}  // namespace sluice::mcp::sample
