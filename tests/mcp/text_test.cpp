#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "mcp/json_writer.hpp"
#include "mcp/lines.hpp"
#include "mcp/parse_json.hpp"

namespace sluice::mcp {
namespace {

std::string complaint_about(std::string_view text) {
  try {
    parse_json(text);
  } catch (const BadJson& error) {
    return error.what();
  }
  return "";
}

Json random_tree(std::mt19937_64& random, int depth) {
  const std::array<Json, 7> leaves = {nullptr, true, -5, UINT64_MAX, 0.25, "", "\"\\\n\x01 \u00e9\U0001F642"};
  if (depth == 0 || random() % 3 == 0) return leaves.at(random() % leaves.size());
  Json tree = random() % 2 == 0 ? Json::array() : Json::object();
  for (auto count = random() % 5; count > 0; --count) {
    (tree.is_array() ? tree[tree.size()] : tree[std::string(random() % 3, '"')]) =
        random_tree(random, depth - 1);
  }
  return tree;
}

void write_tree(JsonWriter& out, std::string_view key, const Json& tree) {
  if (tree.is_string()) {
    out.text(key, tree.get<std::string>());
  } else if (tree.is_structured()) {
    tree.is_array() ? out.array(key) : out.object(key);
    for (const auto& item : tree.items()) write_tree(out, item.key(), item.value());
    out.end();
  } else {
    out.json(key, tree.dump());
  }
}

TEST(ParseJson, KeepsAsTextANumberThatWouldBeRounded) {
  for (const std::string& number :
       {std::string("18446744073709551616"), std::string("-9223372036854775809"), std::string("1e99999"),
        std::string("1e-999"), std::string("0.1234567890123456789"), std::string("9007199254740993.0"),
        std::string(400, '7')}) {
    EXPECT_EQ(parse_json(number), Json(number));
  }
}

TEST(ParseJson, KeepsAsANumberOneThatPrintsBack) {
  for (const char* number :
       {"18446744073709551615", "-9223372036854775808", "0.1", "19.90", "1E3", "0.0", "5e-324"}) {
    EXPECT_EQ(parse_json(number).dump(), Json::parse(number).dump());
  }
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isfinite(value)) continue;
    EXPECT_EQ(parse_json(Json(value).dump()), Json(value));
  }
}

TEST(ParseJson, LimitsNesting) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_EQ(complaint_about(nested(max_json_depth)), "");
  EXPECT_EQ(complaint_about(nested(max_json_depth + 1)), "JSON is nested deeper than 64 levels");
  EXPECT_EQ(complaint_about(nested(1'000'000)), "JSON is nested deeper than 64 levels");
}

TEST(ParseJson, SaysWhereItFailedWithoutQuotingTheInput) {
  using namespace std::string_view_literals;
  for (const auto text : {R"({"password":"secret)"sv, R"(["secret\x"])"sv, "\"secret\xff\""sv, "{} secret"sv,
                          "{}\0secret"sv, R"({"secret" "secret"})"sv, ""sv}) {
    EXPECT_THAT(complaint_about(text), testing::AllOf(testing::StartsWith("Invalid JSON at byte "),
                                                      Not(testing::HasSubstr("secret"))));
  }
}

TEST(ParseJson, SkipsAByteOrderMark) {
  EXPECT_EQ(parse_json("\xEF\xBB\xBF[1]").dump(), "[1]");
}

TEST(JsonWriting, AnyTreeReadsBackTheSame) {
  std::mt19937_64 random(2);
  for (int i = 0; i < 500; ++i) {
    const Json tree = random_tree(random, 5);
    JsonWriter out;
    write_tree(out, "", tree);
    const std::string text = out.take().flat();
    EXPECT_EQ(text, (Json{{"", tree}}.dump()));
    EXPECT_EQ(parse_json(text).at(""), tree);
  }
}

TEST(JsonWriting, ALargeTextIsNotCopied) {
  JsonText text{std::string(100'000, 'x')};
  const char* bytes = text.escaped.data();
  Rope out;
  out.append("head");
  out.splice(JsonWriter().text("text", std::move(text)).take());
  out.append("tail");
  ASSERT_EQ(out.piece_count(), 3);
  EXPECT_EQ(static_cast<const void*>(out.piece(1).data()), bytes);
}

TEST(Rope, BehavesAsAString) {
  std::mt19937_64 random(3);
  Rope rope;
  std::string expected;
  for (int i = 0; i < 3000; ++i) {
    const std::string bytes(random() % 2 == 0 ? random() % 10 : random() % 9000,
                            static_cast<char>('a' + i % 26));
    const auto action = random() % 4;
    if (action == 0) {
      const std::size_t count = random() % 4 == 0 ? expected.size() : random() % (expected.size() + 1);
      rope.drop(count);
      expected.erase(0, count);
    } else if (action == 1) {
      Rope whole;
      whole.splice(std::exchange(rope, {}));
      rope = std::move(whole);
    } else {
      action == 2 ? rope.append(bytes) : rope.adopt(bytes);
      expected += bytes;
    }
    ASSERT_EQ(rope.size(), expected.size());
    ASSERT_EQ(rope.empty(), expected.empty());
    ASSERT_TRUE(rope.flat() == expected);
  }
}

TEST(Lines, AreTheSameHoweverTheBytesArrive) {
  const std::string_view input = "\xEF\xBB\xBFone\r\n\r\n \t\n0123456789\n0123456789X and more\n two";
  for (std::size_t step = 1; step <= input.size(); ++step) {
    std::vector<std::string> seen;
    Lines lines(
        10, [&](std::string_view line) { seen.emplace_back(line); }, [&] { seen.emplace_back("too long"); });
    for (std::size_t at = 0; at < input.size(); at += step) lines.feed(input.substr(at, step));
    lines.end();
    EXPECT_THAT(seen, testing::ElementsAre("one", "0123456789", "too long", "two"));
  }
}

}  // namespace
}  // namespace sluice::mcp
