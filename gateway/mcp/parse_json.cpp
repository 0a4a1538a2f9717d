#include "mcp/parse_json.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

namespace sluice::mcp {
namespace {

/// The library's parser refuses a number that overflows its float type, so it is given the widest.
using WideJson =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, long double>;

/// "-0.01250e7" gives "125".
std::string significant_digits(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  digits.erase(0, digits.find_first_not_of('0'));
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits;
}

Json exact_number(const std::string& text) {
  double value = 0;
  const bool in_range = std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
  if (in_range && significant_digits(Json(value).dump()) == significant_digits(text)) return value;
  return text;
}

/// Receives the library's parse events.
class TreeBuilder {
 public:
  explicit TreeBuilder(Json& root) : slot_(&root) {}

  bool null() { return put(nullptr); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(std::int64_t value) { return put(value); }
  bool number_unsigned(std::uint64_t value) { return put(value); }
  bool number_float(long double, const std::string& text) { return put(exact_number(text)); }
  bool string(const std::string& value) { return put(value); }
  bool binary(const WideJson::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Json::value_t::object); }
  bool start_array(std::size_t) { return open(Json::value_t::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    slot_ = &open_[depth_ - 1]->get_ref<Json::object_t&>()[name];
    return true;
  }

  /// The library's message goes on to quote the input, which may be huge or secret.
  bool parse_error(std::size_t position, const std::string&, const std::exception& error) {
    std::string_view reason = error.what();
    reason = reason.substr(0, reason.find("; last read"));
    const std::size_t dash = reason.find(" - ");
    reason = dash == std::string_view::npos ? "number out of range" : reason.substr(dash + 3);
    throw BadJson(fmt::format("Invalid JSON at byte {}: {}", position, reason));
  }

 private:
  Json& next_slot() {
    return depth_ > 0 && open_[depth_ - 1]->is_array() ? open_[depth_ - 1]->emplace_back() : *slot_;
  }

  bool put(Json value) {
    next_slot().swap(value);
    return true;
  }

  bool open(Json::value_t type) {
    if (depth_ == max_json_depth) {
      throw BadJson(fmt::format("JSON is nested deeper than {} levels", max_json_depth));
    }
    Json& container = next_slot() = Json(type);
    open_[depth_++] = &container;
    return true;
  }

  bool close() {
    --depth_;
    return true;
  }

  Json* slot_;  ///< Where the next value goes, unless that is in an array.
  std::array<Json*, max_json_depth> open_{};
  std::size_t depth_ = 0;
};

}  // namespace

Json parse_json(std::string_view text) {
  // The library takes a NUL for the end of its input.
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    throw BadJson(fmt::format("Invalid JSON at byte {}: a NUL byte; the encoding must be UTF-8", nul + 1));
  }
  Json root;
  TreeBuilder builder(root);
  WideJson::sax_parse(text.begin(), text.end(), &builder);
  return root;
}

}  // namespace sluice::mcp
