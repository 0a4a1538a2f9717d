#include "source/page.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <sluice/driver.hpp>

#include "base/json.hpp"

namespace sluice::source {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Grid = std::vector<std::vector<std::optional<std::string>>>;

Grid random_grid(std::minstd_rand& random) {
  constexpr std::array pieces = {"a",  "word ", ",", "\"", "\n", "\r",  "\\",
                                 "\t", "\x01",  "é", "雪", "😀",  "\\.", "0123456789abcdef"};
  const std::size_t width = 1 + random() % 5;
  Grid grid(1 + random() % 30, Grid::value_type(width));
  for (auto& row : grid) {
    for (auto& cell : row) {
      if (random() % 6 == 0) continue;
      std::string& text = cell.emplace();
      for (auto count = random() % 7; count > 0; --count) text += pieces.at(random() % pieces.size());
    }
  }
  return grid;
}

Page page_of(const Grid& grid, Format format, PageLimits limits = {}) {
  Page page(format, std::vector<std::string>(grid[0].size(), "c"), limits);
  for (const auto& row : grid) {
    std::vector<Cell> cells(row.size());
    std::ranges::transform(row, cells.begin(),
                           [](const auto& cell) { return cell ? sdk::value(*cell) : Cell{}; });
    if (!page.add(cells)) break;
  }
  return page;
}

/// Reads a page back, by rules that owe nothing to the encoder.
Grid read_back(const JsonText& text, Format format) {
  const std::string plain = text.plain();
  Grid grid;
  if (format == Format::json) {
    const Json page = Json::parse(plain);
    for (const Json& row : page["rows"]) {
      auto& cells = grid.emplace_back();
      for (const Json& cell : row)
        cells.push_back(cell.is_null() ? std::nullopt : std::optional(cell.get<std::string>()));
    }
    return grid;
  }
  grid.emplace_back(1);
  bool quoted = false;
  for (std::size_t at = plain.find('\n') + 1; at < plain.size(); ++at) {
    std::optional<std::string>& cell = grid.back().back();
    if (plain[at] == '"') {
      cell = cell.value_or("") + (!quoted && cell ? "\"" : "");
      quoted = !quoted;
    } else if (!quoted && plain[at] == ',') {
      grid.back().emplace_back();
    } else if (!quoted && plain[at] == '\n') {
      grid.emplace_back(1);
    } else {
      cell = cell.value_or("") + plain[at];
    }
  }
  grid.pop_back();
  return grid;
}

const std::vector<std::string> some_types(5, "text");

TEST(Pages, HoldEveryRowOnceAndUnchangedWithinTheirLimits) {
  std::minstd_rand random(1);
  for (int round = 0; round < 300; ++round) {
    const Grid grid = random_grid(random);
    const Format format = round % 2 ? Format::json : Format::csv;
    PageLimits limits = {.rows = 1 + random() % 20, .bytes = 1000 + random() % 1000};
    Grid read;
    for (bool more = true; more; limits.offset = read.size()) {
      Page page = page_of(grid, format, limits);
      const JsonText text = page.take_text(some_types);
      const Grid rows = read_back(text, format);
      ASSERT_TRUE(!rows.empty() && rows.size() <= limits.rows && text.escaped.size() <= limits.bytes);
      read.insert(read.end(), rows.begin(), rows.end());
      more = page.truncated();
      ASSERT_EQ(page.notes().size(), more ? 1 : 0);
    }
    ASSERT_EQ(read, grid);
  }
}

TEST(Pages, CutOnlyTheLongCellsOfARowThatCannotFitAndSaySo) {
  std::minstd_rand random(2);
  for (int round = 0; round < 100; ++round) {
    std::string huge;
    while (huge.size() < 5000) huge += random_grid(random)[0][0].value_or("雪");
    const Format format = round % 2 ? Format::json : Format::csv;
    const std::size_t bytes = 800 + random() % 2000;
    Page page = page_of({{"short", huge, huge}, {"next", huge, huge}}, format, {.bytes = bytes});
    const JsonText text = page.take_text(some_types);
    const auto row = read_back(text, format).at(0);
    EXPECT_TRUE(text.escaped.size() <= bytes && text.escaped.size() > bytes / 2);
    EXPECT_EQ(row[0], "short");
    EXPECT_TRUE(huge.starts_with(row[1].value()));
    EXPECT_THAT(page.notes(), ElementsAre(HasSubstr("offset: 1"),
                                          HasSubstr("first " + std::to_string(row[1]->size()) + " of its")));
  }
}

TEST(Pages, StayValidJsonWhateverTheBytes) {
  std::minstd_rand random(3);
  for (int round = 0; round < 500; ++round) {
    std::string bytes = "\xff";
    for (auto count = random() % 40; count > 0; --count) bytes += static_cast<char>(random());
    const Format format = round % 2 ? Format::json : Format::csv;
    Page page = page_of({{bytes}}, format);
    EXPECT_THAT(read_back(page.take_text(some_types), format).at(0).at(0).value(),
                testing::StartsWith("\\xff"));
    EXPECT_THAT(page.notes(), ElementsAre(HasSubstr("not valid UTF-8")));
  }
}

TEST(Pages, MakeAJsonNumberOnlyOfWhatADoubleGivesBack) {
  const auto is_number = [](std::string_view text) {
    Page page(Format::json, {"n"}, {});
    page.add(std::array{sdk::value(text, SLUICE_NUMBER)});
    return Json::parse(page.take_text(some_types).plain())["rows"][0][0].is_number();
  };
  for (const char* text : {"0", "-0", "-9007199254740991", "0.10", "1200.00", "0.30000000000000004", "1e+100",
                           "5e-324", "1.5E10"}) {
    EXPECT_TRUE(is_number(text)) << text;
  }
  for (const char* text :
       {"9007199254740992", "100000000000000000000", "0.30000000000000001", "9007199254740993.0", "1e999",
        "1e-999", "NaN", "-Infinity", "007", ".5", "5.", "1,5", "1e", "-", ""}) {
    EXPECT_FALSE(is_number(text)) << text;
  }
}

TEST(Pages, SayWhenTheOffsetIsPastTheEnd) {
  EXPECT_THAT(page_of({{"a"}, {"b"}}, Format::csv, {.offset = 5}).notes(),
              ElementsAre(HasSubstr("ends at row 2")));
}

}  // namespace
}  // namespace sluice::source
