#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "advice/finding.hpp"
#include "mybatis/mapper.hpp"

namespace sluice::mybatis {

/// The findings under one header, each with its place in a mapper or a Java file.
class Remarks {
 public:
  /// A place in `home` is given by its line alone.
  explicit Remarks(const Mapper* home) : home_(home) {}

  void add(advice::Severity severity, std::string_view rule, const Mapper& mapper, std::size_t line,
           std::string reason, std::string fix) {
    add({severity, rule, {}, std::move(reason), std::move(fix)}, mapper.place(line, home_));
  }

  void add(const advice::Finding& finding, std::string_view place) {
    if (lines_.size() >= most) {
      ++left_out_;
      return;
    }
    const std::pair line(finding.severity, advice::line_of(finding, place));
    if (std::ranges::count(lines_, line) == 0) lines_.push_back(line);
  }

  std::size_t size() const { return lines_.size() + left_out_; }

  /// A line each, the most severe first.
  std::string text() {
    std::ranges::stable_sort(lines_, {}, [](const auto& line) { return line.first; });
    std::string all;
    for (const auto& line : lines_) all += line.second + '\n';
    return left_out_ == 0 ? all : all + std::to_string(left_out_) + " more findings are left out.\n";
  }

 private:
  static constexpr std::size_t most = 100;

  const Mapper* home_;
  std::vector<std::pair<advice::Severity, std::string>> lines_;
  std::size_t left_out_ = 0;
};

}  // namespace sluice::mybatis
