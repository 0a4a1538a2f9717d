#include "config/environment.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "config/settings.hpp"
#include "config/text_file.hpp"

namespace sluice::config {
namespace {

bool is_variable_name(std::string_view name) {
  const auto starts_name = [](char c) { return c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z'); };
  return !name.empty() && starts_name(name.front()) &&
         std::all_of(name.begin(), name.end(), [&](char c) { return starts_name(c) || is_digit(c); });
}

std::string_view take_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return line;
}

/// Takes a value that starts with a quote and may span lines.
std::string take_quoted_value(std::string_view& rest) {
  constexpr std::string_view escapes = "nrt\"\\$", meanings = "\n\r\t\"\\$";
  const char quote = rest.front();
  std::string value;
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == quote) {
      rest.remove_prefix(at + 1);
      const std::string_view after = trim(take_line(rest));
      if (!after.empty() && !after.starts_with('#')) throw BadSettings("text follows the closing quote");
      return value;
    }
    const bool escaped = quote == '"' && rest[at] == '\\' && rest.find_first_of(escapes, at + 1) == at + 1;
    value += escaped ? meanings[escapes.find(rest[++at])] : rest[at];
  }
  throw BadSettings("the quote is never closed");
}

std::string take_variable_value(std::string_view& rest) {
  const std::size_t start = rest.find_first_not_of(" \t");
  if (start != std::string_view::npos && (rest[start] == '"' || rest[start] == '\'')) {
    rest.remove_prefix(start);
    return take_quoted_value(rest);
  }
  const std::string_view line = take_line(rest);
  return std::string(trim(line.substr(0, std::min(line.find(" #"), line.find("\t#")))));
}

void take_variable(std::string_view& rest, Variables& variables) {
  const std::size_t equals = rest.find_first_of("=\n");
  std::string_view name = trim(rest.substr(0, equals));
  if (name.starts_with("export ") || name.starts_with("export\t")) name = trim(name.substr(6));
  // Other programs' names may hold dots and dashes, so only white space marks a line as no assignment.
  if (equals == std::string_view::npos || rest[equals] != '=' || name.empty() ||
      name.find_first_of(" \t") != std::string_view::npos) {
    throw BadSettings("expected NAME=value");
  }
  rest.remove_prefix(equals + 1);
  variables.insert_or_assign(std::string(name), take_variable_value(rest));
}

}  // namespace

Variables parse_dotenv(std::string_view text) {
  Variables variables;
  for (std::string_view rest = text; !(rest = trim(rest)).empty();) {
    const char* start = rest.data();
    try {
      if (rest.starts_with('#')) {
        take_line(rest);
      } else {
        take_variable(rest, variables);
      }
    } catch (const BadSettings& fault) {
      throw BadSettings("line " + std::to_string(1 + std::count(text.data(), start, '\n')) + ": " +
                        fault.what());
    }
  }
  return variables;
}

std::string text_of(const std::vector<Piece>& pieces) {
  std::string text;
  for (const Piece& piece : pieces) text += piece.text;
  return text;
}

std::optional<std::string> Environment::find(const std::string& name) {
  if (const char* value = std::getenv(name.c_str())) return value;
  if (!from_file_) {
    std::error_code absent;
    const auto status = std::filesystem::status(dotenv_, absent);
    try {
      // Python's virtual environments are often folders of this name.
      from_file_ = exists(status) && !is_directory(status) ? parse_dotenv(read_text(dotenv_)) : Variables();
    } catch (const BadSettings& fault) {
      throw BadSettings("looking for " + name + " in " + dotenv_.string() + ": " + fault.what());
    }
  }
  const auto found = from_file_->find(name);
  return found == from_file_->end() ? std::nullopt : std::optional(found->second);
}

std::vector<Piece> Environment::expand(std::string_view text) {
  constexpr auto none = std::string_view::npos;
  std::vector<Piece> pieces;
  std::vector<std::string> unset;
  for (std::size_t open = 0; (open = text.find("${")) != none;) {
    pieces.push_back({std::string(text.substr(0, open))});
    text.remove_prefix(open + 2);
    if (pieces.back().text.ends_with('$')) {
      pieces.back().text += '{';
      continue;
    }
    const std::size_t close = text.find('}');
    const std::string_view inside = text.substr(0, close);
    const std::size_t fallback = inside.find(":-");
    const std::string name(inside.substr(0, fallback));
    if (close == none || !is_variable_name(name) || inside.find("${") != none) {
      throw BadSettings("expected ${NAME} or ${NAME:-default}, not nested; write $${ for a plain ${");
    }
    std::optional<std::string> value = find(name);
    if (fallback != none && value.value_or("").empty()) value = inside.substr(fallback + 2);
    if (!value) unset.push_back(name);
    pieces.push_back({value.value_or(""), true});
    text.remove_prefix(close + 1);
  }
  if (!unset.empty()) {
    throw BadSettings(join(unset) + (unset.size() == 1 ? " is" : " are") +
                      " not set in the environment or in " + dotenv_.string());
  }
  pieces.push_back({std::string(text)});
  return pieces;
}

}  // namespace sluice::config
