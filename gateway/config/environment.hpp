#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice::config {

using Variables = std::map<std::string, std::string, std::less<>>;

/// Reads the lines of a .env file: `NAME=value`, `NAME='as is'` or `NAME="with \n escapes"`. Throws
/// BadSettings that starts with the line's number.
Variables parse_dotenv(std::string_view text);

/// A stretch of a string: either what its author wrote, or what a `${...}` stands for.
struct Piece {
  std::string text;
  bool expanded = false;
};

std::string text_of(const std::vector<Piece>& pieces);

/// The process's variables, and behind them those of a .env file.
class Environment {
 public:
  explicit Environment(std::filesystem::path dotenv) : dotenv_(std::move(dotenv)) {}

  /// Replaces `${NAME}` and `${NAME:-default}`; `$${` is a plain `${`. Throws BadSettings.
  std::vector<Piece> expand(std::string_view text);

 private:
  std::optional<std::string> find(const std::string& name);

  std::filesystem::path dotenv_;
  /// Read when first needed, since the folder's .env may be meant for another program.
  std::optional<Variables> from_file_;
};

}  // namespace sluice::config
