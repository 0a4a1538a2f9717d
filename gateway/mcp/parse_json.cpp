#include "mcp/parse_json.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/json/basic_parser_impl.hpp>
#include <charconv>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "base/text.hpp"

namespace sluice::mcp {
namespace {

Json exact_number(std::string_view text) {
  double value = 0;
  const bool in_range = std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
  if (in_range && significant_digits(Json(value).dump()) == significant_digits(text)) return value;
  return text;
}

/// Receives the events of Boost.JSON's parser, which is several times as fast as nlohmann's own, and gives a
/// number's text. A string or a number may come in parts.
class TreeBuilder {
 public:
  using Fault = boost::json::error_code;
  using Text = boost::json::string_view;

  static constexpr std::size_t max_object_size = SIZE_MAX, max_array_size = SIZE_MAX, max_key_size = SIZE_MAX,
                               max_string_size = SIZE_MAX;

  explicit TreeBuilder(Json& root) : slot_(&root) {}

  bool on_null(Fault&) { return put(nullptr); }
  bool on_bool(bool value, Fault&) { return put(value); }
  bool on_int64(std::int64_t value, Text, Fault&) {
    parts_.clear();
    return value < 0 ? put(value) : put(static_cast<std::uint64_t>(value));
  }
  bool on_uint64(std::uint64_t value, Text, Fault&) {
    parts_.clear();
    return put(value);
  }
  bool on_double(double, Text text, Fault&) { return put(exact_number(whole(text))); }
  bool on_string(Text text, std::size_t, Fault&) { return put(whole(text)); }
  bool on_key(Text text, std::size_t, Fault&) {
    slot_ = &open_[depth_ - 1]->get_ref<Json::object_t&>()[whole(text)];
    return true;
  }

  bool on_number_part(Text text, Fault&) { return keep(text); }
  bool on_string_part(Text text, std::size_t, Fault&) { return keep(text); }
  bool on_key_part(Text text, std::size_t, Fault&) { return keep(text); }

  bool on_object_begin(Fault&) { return open(Json::value_t::object); }
  bool on_array_begin(Fault&) { return open(Json::value_t::array); }
  bool on_object_end(std::size_t, Fault&) { return close(); }
  bool on_array_end(std::size_t, Fault&) { return close(); }

  bool on_document_begin(Fault&) { return true; }
  bool on_document_end(Fault&) { return true; }
  bool on_comment_part(Text, Fault&) { return false; }
  bool on_comment(Text, Fault&) { return false; }

 private:
  bool keep(Text part) {
    parts_.append(part.data(), part.size());
    return true;
  }

  std::string whole(Text last_part) {
    keep(last_part);
    return std::exchange(parts_, {});
  }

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
  std::string parts_;
};

}  // namespace

Json parse_json(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::size_t at = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  boost::json::parse_options options;
  options.max_depth = max_json_depth + 1;
  Json root;
  boost::json::basic_parser<TreeBuilder> parser(options, root);
  TreeBuilder::Fault fault;
  at += parser.write_some(/*more=*/false, text.data() + at, text.size() - at, fault);
  if (!fault && at == text.size()) return root;

  const std::string reason = text.substr(at, 1) == std::string_view("\0", 1)
                                 ? "a NUL byte; the encoding must be UTF-8"
                             : fault ? fault.message()
                                     : "more follows the value";
  throw BadJson(fmt::format("Invalid JSON at byte {}: {}", at + 1, reason));
}

}  // namespace sluice::mcp
