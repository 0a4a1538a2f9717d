#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/json_text.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sluice {
namespace {

using testing::ElementsAre;

bool nlohmann_accepts(const std::string& text) {
  const auto dumped = [&](auto handler) { return Json(text).dump(-1, ' ', false, handler); };
  return dumped(Json::error_handler_t::replace) == dumped(Json::error_handler_t::ignore);
}

TEST(JsonText, AgreesWithNlohmannOnRandomBytes) {
  const std::string parts[] = {
      "a", "\"", "\\", "é", "表", "😀", "\xed\xa0\x80", "\xc0\x80", "\xf4\x90\x80\x80"};
  std::mt19937 random(1);
  int valid = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto n = random() % 8; n > 0; --n) {
      text += random() % 2 == 0 ? parts[random() % std::size(parts)]
                                : std::string(1, static_cast<char>(random()));
    }
    std::string json = "\"";
    const bool exact = append_json_escaped(json, text);
    ASSERT_EQ(exact, nlohmann_accepts(text)) << json;
    ASSERT_EQ(Json::parse(json + '"').get<std::string>() == text, exact) << json;
    valid += exact ? 1 : 0;
  }
  EXPECT_THAT(valid, testing::AllOf(testing::Gt(500), testing::Lt(4500)));
}

TEST(JsonText, SpellsOutBytesThatAreNotUtf8) {
  EXPECT_EQ(JsonText::of("é\xff\n\xe8\xa1").plain(), "é\\xff\n\\xe8\\xa1");
}

TEST(Utf8, ACharacterHasALengthOnlyIfItIsValid) {
  EXPECT_EQ(utf8::character_length("ab"), 1U);
  EXPECT_EQ(utf8::character_length("😀a"), 4U);
  for (const char* text : {"", "\x80", "\xc3", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    EXPECT_EQ(utf8::character_length(text), 0U);
  }
}

TEST(Utf8, APrefixSplitsNoCharacter) {
  const std::string_view prefixes[] = {"", "a", "a", "aé", "aé", "aé", "aé", "aé😀", "aé😀"};
  for (std::size_t bytes = 0; bytes < std::size(prefixes); ++bytes) {
    EXPECT_EQ(utf8::prefix("aé😀", bytes), prefixes[bytes]);
  }
}

TEST(Text, OnlyAsciiLettersFold) {
  EXPECT_EQ(to_lower("AÉ[Z"), "aÉ[z");
  EXPECT_TRUE(equal_ignoring_case("Select", "sELECT"));
  EXPECT_FALSE(equal_ignoring_case("select", "selects"));
}

TEST(Text, TrimKeepsInnerSpace) {
  EXPECT_EQ(trim("\t a b\r\n"), "a b");
  EXPECT_EQ(trim(" \n"), "");
}

TEST(Text, AWildcardMatchesAnyRun) {
  EXPECT_TRUE(matches("*", ""));
  EXPECT_TRUE(matches("in*ce*", "Invoice"));
  EXPECT_TRUE(matches("*ab", "aabab"));
  EXPECT_TRUE(matches("a%", "abc", "%"));
  EXPECT_FALSE(matches("a%", "abc"));
  EXPECT_FALSE(matches("in*ce", "invoices"));
}

TEST(Text, CloseNamesComeBestFirst) {
  const std::vector<std::string> names = {"invoice_line", "Invoice", "customer"};
  EXPECT_THAT(close_names("invoice", names), ElementsAre("Invoice", "invoice_line"));
  EXPECT_THAT(close_names("cusotmer", names), ElementsAre("customer"));
  EXPECT_THAT(close_names("album", names), testing::IsEmpty());
}

TEST(Error, ItsTextStartsWithItsCode) {
  EXPECT_EQ(Error(ErrorCode::read_only, "No.").text(), "[MCP_READ_ONLY] No.");
}

TEST(Log, AMessageCannotForgeALine) {
  testing::internal::CaptureStderr();
  log::warning("a\nb{}\x1b");
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::EndsWith("Z warning a\\x0ab{}\\x1b\n"));
}

// The log's settings last as long as the process, so this runs in a child.
TEST(LogDeathTest, AFileGetsOnlyErrorsWhenAsked) {
  const std::string file = testing::TempDir() + "sluice-log-" + std::to_string(getpid());
  const auto write_and_exit = [&] {
    log::write_to(file);
    log::only_errors();
    log::info("quiet");
    log::error("loud");
    std::_Exit(0);
  };
  EXPECT_EXIT(write_and_exit(), testing::ExitedWithCode(0), "^$");
  std::string text;
  std::getline(std::ifstream(file), text, '\0');
  std::remove(file.c_str());
  EXPECT_THAT(text, testing::MatchesRegex("[-0-9T:.]+Z error loud\n"));
}

}  // namespace
}  // namespace sluice
