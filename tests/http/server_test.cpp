#include "http/server.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <optional>
#include <thread>

#include "http/client.hpp"
#include "mcp/sample_service.hpp"

namespace sluice::http {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr std::string_view ping = R"({"jsonrpc":"2.0","id":1,"method":"ping"})";
constexpr std::string_view post_head =
    "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";

std::string post(std::string_view body, std::string_view headers = "") {
  return fmt::format("{}{}Content-Length: {}\r\n\r\n{}", post_head, headers, body.size(), body);
}

std::string bodiless(std::string_view line, std::string_view headers = "Host: localhost\r\n") {
  return fmt::format("{} HTTP/1.1\r\n{}\r\n", line, headers);
}

std::string tool(std::string_view name, std::string_view arguments = "{}", std::string_view meta = "{}") {
  return fmt::format(
      R"({{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"{}","arguments":{},"_meta":{}}}}})",
      name, arguments, meta);
}

bool eventually(const std::function<bool()>& condition) {
  for (int i = 0; i < 10'000; ++i) {
    if (condition()) return true;
    std::this_thread::sleep_for(2ms);
  }
  return false;
}

class Serving : public testing::Test {
 protected:
  Serving() {
    options.port = 0;
    options.threads = 2;
  }

  ~Serving() override { stop(); }

  /// Starts the server on first use, so a test can change the options before.
  std::uint16_t port() {
    if (!server) {
      server.emplace(service, options, [this] { return Readiness{ready, R"({"sources":1})"}; });
      thread = std::thread([this] { server->run(); });
    }
    return server->port();
  }

  void stop() {
    if (server) server->stop();
    if (thread.joinable()) thread.join();
    server.reset();
  }

  Received exchange(std::string_view request) { return Client(port()).send(request).receive(); }

  std::string session_header() {
    const Received opened = exchange(
        post(R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}})"));
    return "Mcp-Session-Id: " + opened.header("Mcp-Session-Id") + "\r\n";
  }

  mcp::sample::ThreadedSample sample;
  mcp::sample::SampleService& service = sample.service;
  Options options;
  std::atomic<bool> ready = true;
  std::optional<Server> server;
  std::thread thread;
};

TEST_F(Serving, PipelinedRequestsAreAnsweredInOrderOnOneConnection) {
  Client client(port());
  client.send(post(tool("sleep", R"({"ms":20})")) + bodiless("GET /healthz") + "\r\n" + post(ping));
  EXPECT_THAT(client.receive().body, HasSubstr("awake"));
  EXPECT_EQ(client.receive().body, R"({"status":"ok"})");
  const Received last = client.receive();
  EXPECT_EQ(last.body, R"({"jsonrpc":"2.0","id":1,"result":{}})");
  EXPECT_EQ(last.header("Content-Type"), "application/json");
}

TEST_F(Serving, EachClientGetsItsOwnReplies) {
  std::vector<std::jthread> clients(8);
  for (std::size_t number = 0; number < clients.size(); ++number) {
    clients[number] = std::jthread([number, at = port()] {
      Client client(at);
      for (int i = 0; i < 100; ++i) {
        const std::string mark = fmt::format("client {} call {}.", number, i);
        client.send(post(tool("echo", fmt::format(R"({{"mark":"{}"}})", mark))));
        ASSERT_THAT(client.receive().body, HasSubstr(mark));
      }
    });
  }
}

TEST_F(Serving, RepliesLargerThanTheSocketsBufferArriveWhole) {
  Client client(port());
  for (int i = 0; i < 4; ++i) client.send(post(tool("echo", R"({"size":4000000})")));
  std::this_thread::sleep_for(50ms);
  const std::string end = '"' + std::string(4'000'000, 'x') + "\"}]}}";
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(client.receive().body.ends_with(end));
}

TEST_F(Serving, AClientThatHasFinishedSendingStillGetsItsReply) {
  Client client(port());
  EXPECT_THAT(client.send(post(tool("sleep", R"({"ms":20})"))).finish_sending().receive().body,
              HasSubstr("awake"));
  EXPECT_TRUE(client.ended());
}

TEST_F(Serving, TheConnectionClosesWhenTheClientSaysSo) {
  for (const std::string& request :
       {post(ping, "Connection: close\r\n"), std::string("GET /healthz HTTP/1.0\r\n\r\n")}) {
    Client client(port());
    EXPECT_EQ(client.send(request).receive().header("Connection"), "close");
    EXPECT_TRUE(client.ended());
  }
  EXPECT_EQ(exchange("GET /healthz HTTP/1.0\r\nConnection: keep-alive\r\n\r\n").header("Connection"),
            "keep-alive");
}

TEST_F(Serving, AClientThatExpectsContinueIsToldToGoOnUnlessItsBodyIsTooLarge) {
  const auto head = [](std::size_t size) {
    return fmt::format("{}Expect: 100-continue\r\nContent-Length: {}\r\n\r\n", post_head, size);
  };
  Client client(port());
  EXPECT_EQ(client.send(head(ping.size())).receive().status, 100);
  EXPECT_EQ(client.send(ping).receive().status, 200);
  EXPECT_EQ(client.send(head(options.max_body + 1)).receive().status, 413);
}

TEST_F(Serving, ProbesAnswerGetAndHead) {
  Client client(port());
  const Received head = client.send(bodiless("HEAD /readyz")).receive_head();
  EXPECT_EQ(head.status, 200);
  EXPECT_EQ(head.header("Content-Length"), "13");
  ready = false;
  const Received unready = client.send(bodiless("GET /readyz?verbose")).receive();
  EXPECT_EQ(unready.status, 503);
  EXPECT_EQ(unready.body, R"({"sources":1})");
  EXPECT_EQ(client.send(bodiless("GET /healthz")).receive().status, 200);
}

TEST_F(Serving, EachFaultHasItsStatusAndAReason) {
  options.max_body = 1000;
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {"hello there\r\n\r\n", 400, "Malformed HTTP"},
      {post("{"), 400, "Invalid JSON"},
      {post(std::string(100, '[')), 400, "nested deeper"},
      {post(ping, "MCP-Protocol-Version: 1999-01-01\r\n"), 400, "Unsupported MCP-Protocol-Version"},
      {post(ping, "Origin: https://pages.example\r\n"), 403, "allowed_origins"},
      {bodiless("GET /readyz", "Host: pages.example\r\n"), 403, "allowed_hosts"},
      {bodiless("GET /mcp", "Host: 192.0.2.1\r\n"), 403, "allowed_hosts"},
      {bodiless("GET /readyz", "Host: 192.0.2.1:80\r\n"), 200, "sources"},
      {bodiless("GET /"), 404, "/mcp"},
      {post(ping, "Mcp-Session-Id: made-up\r\n"), 404, "initialize again"},
      {bodiless("GET /mcp"), 405, "POST"},
      {bodiless("DELETE /mcp"), 405, "POST"},
      {bodiless("POST /healthz"), 405, "GET or HEAD"},
      {post(ping, "Accept: text/html\r\n"), 406, "Accept"},
      {post(std::string(1'000'000, ' ')), 413, "1000 bytes"},
      {bodiless("POST /mcp"), 415, "application/json"},
      {post(ping, "Content-Encoding: gzip\r\n"), 415, "compressed"},
      {post(ping, "Expect: more\r\n"), 417, "100-continue"},
      {post(ping, "Cookie: " + std::string(20'000, 'a') + "\r\n"), 431, "16384 bytes"},
  };
  for (const auto& [request, status, reason] : cases) {
    const Received refused = exchange(request);
    EXPECT_EQ(refused.status, status) << reason;
    EXPECT_THAT(refused.body, HasSubstr(reason));
  }
}

TEST_F(Serving, AnAllowedPageGetsCrossOriginHeaders) {
  options.allowed_origins = {"https://*.example.com"};
  const std::string origin = "Origin: https://app.example.com\r\n";
  const Received preflight = exchange(
      bodiless("OPTIONS /mcp", "Host: localhost\r\nAccess-Control-Request-Headers: mcp-method\r\n" + origin));
  EXPECT_EQ(preflight.status, 204);
  EXPECT_EQ(preflight.header("Access-Control-Allow-Headers"), "mcp-method");
  EXPECT_EQ(exchange(post(ping, origin)).header("Access-Control-Allow-Origin"), "https://app.example.com");
}

TEST_F(Serving, ProgressTurnsTheReplyIntoEventsAndTheConnectionLivesOn) {
  const std::string call = tool("test_tool_with_progress", "{}", R"({"progressToken":1})");
  Client client(port());
  const Received streamed = client.send(post(call)).receive();
  EXPECT_EQ(streamed.header("Content-Type"), "text/event-stream");
  EXPECT_THAT(streamed.body, testing::MatchesRegex("(event: message\ndata: [^\n]*progress[^\n]*\n\n){3}"
                                                   "event: message\ndata: [^\n]*result[^\n]*\n\n"));
  EXPECT_EQ(client.send(post(call, "Accept: application/json\r\n")).receive().header("Content-Type"),
            "application/json");
  EXPECT_THAT(client.send(post(ping, "Accept: text/event-stream\r\n")).receive().body, HasSubstr("data: {"));
}

TEST_F(Serving, ANotificationCancelsTheCallOfItsOwnSessionOnly) {
  const std::string mine = session_header();
  const auto cancel = R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}})";
  Client client(port());
  client.send(post(tool("sleep"), mine));
  ASSERT_TRUE(eventually([&] { return service.sleeps_begun == 1; }));
  EXPECT_EQ(exchange(post(cancel, session_header())).status, 202);
  EXPECT_EQ(exchange(post(cancel)).status, 202);
  EXPECT_EQ(service.sleeps_stopped, 0);
  exchange(post(cancel, mine));
  EXPECT_EQ(service.sleeps_stopped, 1);
  EXPECT_THAT(client.receive().body, Not(HasSubstr("data:")));
}

TEST_F(Serving, ClosingTheConnectionCancelsAStatelessCall) {
  Client(port()).send(
      post(tool("sleep", "{}",
                R"({"io.modelcontextprotocol/protocolVersion":"2026-07-28",)"
                R"("io.modelcontextprotocol/clientCapabilities":{}})"),
           "MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: sleep\r\n"));
  EXPECT_TRUE(eventually([&] { return service.sleeps_stopped == 1; }));
}

TEST_F(Serving, AStreamOfChangesOutlastsTheIdleTimeAndEndsWithItsConnection) {
  options.idle_timeout = 500ms;
  {
    const std::string request = bodiless("GET /mcp", "Host: localhost\r\n" + session_header());
    Client client(port());
    EXPECT_EQ(client.send(request).receive_head().status, 200);
    for (int i = 0; i < 2; ++i) EXPECT_EQ(client.receive_chunk(), ":\n\n");
    service.announce(mcp::List::tools);
    std::string event;
    while ((event = client.receive_chunk()).starts_with(':')) continue;
    EXPECT_THAT(event, HasSubstr("notifications/tools/list_changed"));
  }
  EXPECT_TRUE(eventually([&] { return !service.watched(mcp::List::tools); }));
}

TEST_F(Serving, IdleAndSlowClientsAreTimedOutButASlowCallIsNot) {
  options.idle_timeout = 500ms;
  Client idle(port()), slow(port()), calling(port());
  slow.send(post_head);
  calling.send(post(tool("sleep", R"({"ms":900})")));
  EXPECT_TRUE(idle.ended());
  EXPECT_EQ(slow.receive().status, 408);
  EXPECT_THAT(calling.receive().body, HasSubstr("awake"));
}

TEST_F(Serving, AClientThatLeavesItsRepliesUnreadLosesItsPlace) {
  options.idle_timeout = 500ms;
  options.max_connections = 1;
  Client deaf(port());
  for (int i = 0; i < 10; ++i) deaf.send(post(tool("echo", R"({"size":4000000})")));
  EXPECT_EQ(deaf.receive_head().status, 200);
  EXPECT_TRUE(eventually([&] { return Client(port()).send(post(ping)).receive().status == 200; }));
}

TEST_F(Serving, AConnectionPastTheLimitIsToldToRetry) {
  options.max_connections = 1;
  Client first(port());
  EXPECT_EQ(first.send(post(ping)).receive().status, 200);
  const Received refused = exchange(post(ping));
  EXPECT_EQ(refused.status, 503);
  EXPECT_EQ(refused.header("Retry-After"), "1");
  EXPECT_EQ(first.send(post(ping)).receive().status, 200);
}

TEST_F(Serving, ARefusedConnectionHoldsNoPlace) {
  options.max_connections = 1;
  Client first(port());
  EXPECT_EQ(first.send(post(ping)).receive().status, 200);
  Client refused(port());
  EXPECT_EQ(refused.receive().status, 503);
  EXPECT_TRUE(first.finish_sending().ended());
  EXPECT_EQ(exchange(post(ping)).status, 200);
}

TEST_F(Serving, StoppingCancelsCallsAndClosesConnections) {
  Client client(port());
  client.send(post(tool("sleep")));
  ASSERT_TRUE(eventually([&] { return service.sleeps_begun == 1; }));
  server->stop();
  thread.join();
  EXPECT_EQ(service.sleeps_stopped, 1);
  EXPECT_TRUE(client.ended());
}

TEST_F(Serving, StoppingBeforeRunningEndsTheRunAtOnce) {
  options.host = "localhost";
  Server early(service, options, {});
  EXPECT_EQ(early.url(), fmt::format("http://127.0.0.1:{}/mcp", early.port()));
  early.stop();
  early.run();
}

TEST_F(Serving, ATakenPortIsNamed) {
  options.port = port();
  EXPECT_THAT([&] { Server(service, options, {}); },
              testing::ThrowsMessage<std::runtime_error>(
                  fmt::format("Cannot listen on 127.0.0.1:{}: Address already in use", options.port)));
}

}  // namespace
}  // namespace sluice::http
