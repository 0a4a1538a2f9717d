#include "mcp/conversation.hpp"

namespace sluice::mcp::sample {
namespace {

using Messages = Conversation;
using Revisions = Conversation;
using Batches = Conversation;

TEST_F(Messages, ACallNeedsNoHandshake) {
  const Exchange call = send(tool_call("test_simple_text"));
  EXPECT_EQ(call.ending(), Ending::answered);
  EXPECT_EQ(call.channel->response,
            R"({"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"Simple text"}]}})");
}

TEST_F(Messages, AnIdComesBackWithItsType) {
  for (const Json& id : {Json(0), Json(-1), Json("0"), Json(""), Json("a\"\n\u00e9"), Json(UINT64_MAX)}) {
    EXPECT_EQ(send(message("ping", Json::object(), id)).response()["id"].dump(), id.dump());
  }
}

TEST_F(Messages, WhatIsNotJsonRpcIsRefused) {
  for (const char* text :
       {"1", "{}", R"({"jsonrpc":"1.0","id":1,"method":"ping"})", R"({"jsonrpc":"2.0","id":1})",
        R"({"jsonrpc":"2.0","id":null,"method":"ping"})", R"({"jsonrpc":"2.0","id":1.5,"method":"ping"})",
        R"({"jsonrpc":"2.0","id":1,"method":7})",
        R"({"jsonrpc":"2.0","id":1,"method":"ping","params":[]})"}) {
    const Exchange refused = send_text(text);
    EXPECT_EQ(refused.ending(), Ending::malformed) << text;
    EXPECT_EQ(refused.code(), -32600) << text;
  }
}

TEST_F(Messages, AnUnreadableIdIsNullOrLeftOutAsTheRevisionSays) {
  EXPECT_EQ(send_text("{").code(), -32700);
  EXPECT_TRUE(send_text("{").response().at("id").is_null());
  EXPECT_FALSE(send_text("{", alice).response().contains("id"));
}

TEST_F(Messages, NotificationsAndResponsesGetNoResponse) {
  for (const Json& document : {message("notifications/unheard-of", Json::object(), nullptr),
                               Json{{"jsonrpc", "2.0"}, {"id", 9}, {"result", Json::object()}}}) {
    const Exchange exchange = send(document, alice);
    EXPECT_EQ(exchange.ending(), Ending::accepted);
    EXPECT_EQ(exchange.channel->response, "");
  }
}

TEST_F(Messages, BadParamsAreNamed) {
  const std::vector<std::pair<Json, std::string>> cases = {
      {message("tools/call"), "'name' must be a string"},
      {tool_call("echo", "text"), "'arguments' must be an object"},
      {tool_call("absent"), "Unknown tool: absent"},
      {message("tools/list", {{"cursor", "x"}}), "Invalid cursor"},
      {message("resources/list", {{"cursor", 2}}), "'cursor' must be a string"},
      {message("prompts/get", {{"name", "absent"}}), "Unknown prompt: absent"},
      {message("prompts/get", {{"name", "test_prompt_with_arguments"}, {"arguments", {{"arg1", "a"}}}}),
       "'arg2'"},
      {message("completion/complete"), "'ref' and 'argument'"},
      {message("initialize"), "'protocolVersion' must be a string"},
  };
  for (const auto& [request, reason] : cases) {
    const Exchange refused = send(request);
    EXPECT_EQ(refused.ending(), Ending::answered);
    EXPECT_EQ(refused.code(), -32602);
    EXPECT_THAT(refused.channel->response, testing::HasSubstr(reason));
  }
}

TEST_F(Messages, AServiceThatThrowsOrForgetsGivesAnInternalErrorWithoutTheCause) {
  for (const char* tool : {"throw", "forget"}) {
    const Exchange failed = send(tool_call(tool));
    EXPECT_EQ(failed.code(), -32603);
    EXPECT_THAT(failed.channel->response, testing::Not(testing::HasSubstr("private")));
    EXPECT_EQ(failed.channel->uses_after_finish, 0);
  }
}

TEST_F(Messages, CompletionsAreCutAtAHundredAndCounted) {
  const Json completion =
      send(message("completion/complete", {{"ref", {{"type", "ref/resource"}, {"uri", "u"}}},
                                           {"argument", {{"name", "id"}, {"value", "a"}}},
                                           {"context", {{"arguments", {{"other", "b"}}}}}}))
          .result()["completion"];
  EXPECT_EQ(completion["values"].size(), 100);
  EXPECT_EQ(completion["values"][99], "ab99");
  EXPECT_EQ(completion["total"], 150);
  EXPECT_EQ(completion["hasMore"], true);
}

TEST_F(Revisions, InitializeEchoesAKnownRevisionAndOtherwiseOffersTheNewestWithAHandshake) {
  for (const auto& [asked, given] : std::map<std::string, std::string>{{"2024-11-05", "2024-11-05"},
                                                                       {"2025-06-18", "2025-06-18"},
                                                                       {"2026-07-28", "2025-11-25"},
                                                                       {"soon", "2025-11-25"}}) {
    const Exchange opened = send(message("initialize", {{"protocolVersion", asked}}));
    EXPECT_EQ(opened.result()["protocolVersion"], given);
    EXPECT_EQ(date_of(opened.channel->session.revision), given);
  }
}

TEST_F(Revisions, OnlyAClientThatShowsFormsIsAsked) {
  const auto shows_forms = [&](const char* capabilities) {
    const Json params = {{"protocolVersion", "2025-11-25"}, {"capabilities", Json::parse(capabilities)}};
    return send(message("initialize", params)).channel->session.shows_forms;
  };
  EXPECT_TRUE(shows_forms(R"({"elicitation":{}})"));
  EXPECT_TRUE(shows_forms(R"({"elicitation":{"form":{},"url":{}}})"));
  EXPECT_FALSE(shows_forms(R"({"elicitation":{"url":{}}})"));
  EXPECT_FALSE(shows_forms("{}"));
}

TEST_F(Revisions, ASessionIdSpellsOutItsSession) {
  const auto read = Session::from_id(alice.id());
  ASSERT_TRUE(read);
  EXPECT_EQ(read->revision, alice.revision);
  EXPECT_EQ(read->scope, alice.scope);
  EXPECT_TRUE(read->shows_forms);
  EXPECT_NE(alice.scope, bob.scope);
  for (const std::string& id : {std::string("abc"), alice.id() + "0", "2026-07-28" + alice.id().substr(10)}) {
    EXPECT_FALSE(Session::from_id(id)) << id;
  }
}

TEST_F(Revisions, AMissingResourceHasItsRevisionsCode) {
  const Json read = message("resources/read", {{"uri", "test://\"absent\""}});
  EXPECT_EQ(send(read).code(), -32002);
  EXPECT_EQ(send(stateless(read)).code(), -32602);
  EXPECT_EQ(send(read).response()["error"]["data"]["uri"], "test://\"absent\"");
}

TEST_F(Revisions, AMethodOfTheOtherEraIsUnknown) {
  EXPECT_EQ(send(stateless(message("ping"))).ending(), Ending::unknown_method);
  EXPECT_EQ(send(message("server/discover")).ending(), Ending::answered);
  EXPECT_EQ(send(message("server/discover")).code(), -32601);
}

TEST_F(Revisions, ASoundIsNamedWhereItCannotBeCarried) {
  const Session oldest = Session::begin(Revision::v2024_11_05, false);
  EXPECT_THAT(send(tool_call("test_audio_content"), oldest).text(), testing::HasSubstr("sound was left out"));
  EXPECT_EQ(send(tool_call("test_audio_content")).result()["content"][0]["type"], "audio");
}

TEST_F(Revisions, HeadersMustAgreeWithTheBody) {
  const Json call = stateless(tool_call("test_simple_text"));
  const auto code = [&](const Json& request, const Headers& headers) {
    const Exchange exchange = send(request, {}, &headers);
    return exchange.ending() == Ending::malformed ? exchange.code() : 0;
  };
  EXPECT_EQ(code(call, {"2026-07-28", "tools/call", "test_simple_text"}), 0);
  EXPECT_EQ(code(call, {"2026-07-28", "tools/call", "=?base64?dGVzdF9zaW1wbGVfdGV4dA==?="}), 0);
  EXPECT_EQ(code(call, {"2026-07-28", "tools/call", "=?base64?*?="}), -32020);
  EXPECT_EQ(code(call, {"2026-07-28", "tools/call", "echo"}), -32020);
  EXPECT_EQ(code(call, {"2026-07-28", "tools/list", "test_simple_text"}), -32020);
  EXPECT_EQ(code(call, {"2026-07-28", "", "test_simple_text"}), -32020);
  EXPECT_EQ(code(call, {"", "tools/call", "test_simple_text"}), -32020);
  EXPECT_EQ(code(message("ping"), {"2026-07-28", "ping", ""}), -32602);
  EXPECT_EQ(code(message("initialize"), {"2026-07-28", "", ""}), -32020);
  EXPECT_EQ(code(message("ping"), {"1999-01-01", "", ""}), -32600);
}

TEST_F(Revisions, AnUnknownStatelessRevisionIsToldWhatIsServed) {
  Json request = stateless(message("tools/list"));
  request["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2099-01-01";
  EXPECT_EQ(send(request).code(), -32022);
  EXPECT_EQ(send(request).response()["error"]["data"].dump(),
            R"({"requested":"2099-01-01","supported":["2026-07-28"]})");
}

TEST_F(Batches, EachRequestHasItsResponseOnceAllAreDone) {
  const Exchange batch =
      send({tool_call("echo", {{"size", 5000}}, "a"), cancellation(7), 3, message("ping")});
  EXPECT_FALSE(batch.ending());
  run_jobs();
  const Json responses = batch.response();
  ASSERT_EQ(responses.size(), 3);
  EXPECT_EQ(responses[0]["error"]["code"], -32600);
  EXPECT_EQ(responses[1]["id"], 1);
  EXPECT_EQ(responses[2]["result"]["content"][0]["text"], std::string(5000, 'x'));
}

TEST_F(Batches, OneOfNotificationsAloneHasNoResponse) {
  EXPECT_EQ(send(Json::array({message("notifications/initialized", Json::object(), nullptr)})).ending(),
            Ending::accepted);
}

TEST_F(Batches, TheyAreRefusedWhereTheProtocolHasNone) {
  EXPECT_EQ(send(Json::array({message("ping")}), alice).code(), -32600);
  EXPECT_EQ(send(Json::array({stateless(message("tools/list"))})).code(), -32600);
  EXPECT_EQ(send(Json::array({message("initialize")})).code(), -32600);
  EXPECT_EQ(send(Json::array()).code(), -32600);
  EXPECT_EQ(send(Json(max_batch_size, message("ping"))).response().size(), max_batch_size);
  EXPECT_EQ(send(Json(max_batch_size + 1, message("ping"))).code(), -32600);
}

}  // namespace
}  // namespace sluice::mcp::sample
