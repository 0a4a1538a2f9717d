#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <ostream>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.hpp"

namespace sluice::config {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline std::ostream& operator<<(std::ostream& out, const TablePattern& pattern) {
  return out << '[' << pattern.catalog << "].[" << pattern.schema << "].[" << pattern.table << ']';
}

/// The message of the BadSettings that `action` must throw.
template <class Action>
std::string fault_of(const Action& action) {
  try {
    action();
  } catch (const BadSettings& fault) {
    return fault.what();
  }
  ADD_FAILURE() << "it was accepted";
  return "";
}

/// Up to `longest` characters, rich in those that mean something to one of the formats.
inline std::string awkward_text(std::mt19937& random, std::size_t longest = 12) {
  static const std::vector<std::string> parts = {
      "a", "u", "n", "Z", "0", "41", " ", "\t", "\n", "\\", "\"", "'", "`", "[", "]", "=",  ":", "#",
      "!", ",", ".", "$", "{", "}",  "@", "/",  "?",  "%",  "&",  "+", ";", "*", "é", "表", "😀"};
  std::string text;
  for (std::size_t n = random() % (longest + 1); n > 0; --n) text += parts[random() % parts.size()];
  return text;
}

/// A scratch folder with a space in its name, and environment variables that end with the test.
class InFolder : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "sluice settings XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = std::filesystem::canonical(name);
  }

  void TearDown() override {
    std::filesystem::remove_all(folder);
    for (const std::string& name : variables_) unsetenv(name.c_str());
  }

  std::string write(const std::string& name, std::string_view bytes) const {
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
  }

  void set(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1);
    variables_.push_back(name);
  }

  Settings toml(std::string_view text) const { return load(write("s.toml", text)); }

  /// The one source of a file that has these lines under [sources.db].
  SourceSettings source(const std::string& lines) const {
    return toml("[sources.db]\n" + lines).sources.at(0);
  }

  std::filesystem::path folder;

 private:
  std::vector<std::string> variables_;
};

}  // namespace sluice::config
