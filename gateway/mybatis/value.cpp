#include "mybatis/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cstdlib>

#include "base/json_text.hpp"

namespace sluice::mybatis {

const std::shared_ptr<const Value::Content>& Value::no_content() {
  static const Content empty;
  // It owns nothing, so that copying a scalar counts no reference.
  static const std::shared_ptr<const Content> pointer(std::shared_ptr<const Content>(), &empty);
  return pointer;
}

Value Value::boolean(bool value) {
  Value made = integer(value ? 1 : 0);
  made.kind_ = Kind::boolean;
  return made;
}

Value Value::integer(std::int64_t value) {
  Value made;
  made.kind_ = Kind::integer;
  made.whole_ = value;
  return made;
}

Value Value::decimal(double value) {
  std::string digits = fmt::format("{}", value);
  if (digits.find_first_not_of("-0123456789") == std::string::npos) digits += ".0";
  return string(std::move(digits), Kind::decimal);
}

Value Value::number(std::string digits) {
  std::int64_t value = 0;
  const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  const bool fits = fault == std::errc() && end == digits.data() + digits.size();
  return fits ? integer(value) : string(std::move(digits), Kind::decimal);
}

Value Value::string(std::string text, Kind kind) {
  Value made;
  made.kind_ = kind;
  if (kind == Kind::character) made.whole_ = boost::locale::conv::utf_to_utf<char32_t>(text)[0];
  const auto content = std::make_shared<Content>();
  content->weight += text.size();
  content->text = std::move(text);
  made.content_ = content;
  return made;
}

Value Value::list(std::vector<Value> items) {
  Value made = map({}, std::move(items));
  made.kind_ = Kind::list;
  return made;
}

Value Value::map(std::vector<std::string> keys, std::vector<Value> items) {
  const auto content = std::make_shared<Content>();
  content->keys = std::move(keys);
  content->items = std::move(items);
  for (const Value& item : content->items) content->weight += item.weight() + 8;
  for (std::size_t i = 0; i < content->keys.size(); ++i) {
    content->places[content->keys[i]] = i;
    content->weight += content->keys[i].size();
  }
  Value made;
  made.kind_ = Kind::map;
  made.content_ = content;
  return made;
}

const Value* Value::find(std::string_view key) const {
  const auto found = content_->places.find(key);
  return found == content_->places.end() ? nullptr : &content_->items[found->second];
}

std::string Value::java_text() const {
  if (is(Kind::null)) return "null";
  if (is(Kind::boolean)) return whole_ != 0 ? "true" : "false";
  if (is(Kind::integer)) return std::to_string(whole_);
  if (!is_collection()) return text();
  std::string out;
  for (std::size_t i = 0; i < items().size(); ++i) {
    out += (i > 0 ? ", " : "") + (is(Kind::map) ? keys()[i] + '=' : "") + items()[i].java_text();
  }
  return is(Kind::map) ? '{' + out + '}' : '[' + out + ']';
}

std::string Value::json() const {
  const auto quoted = [](std::string_view plain) { return '"' + JsonText::of(plain).escaped + '"'; };
  if (is_text() || is(Kind::subquery)) return quoted(text());
  if (!is_collection()) return java_text();
  std::string out;
  for (std::size_t i = 0; i < items().size(); ++i) {
    out += (i > 0 ? "," : "") + (is(Kind::map) ? quoted(keys()[i]) + ':' : "") + items()[i].json();
  }
  return is(Kind::map) ? '{' + out + '}' : '[' + out + ']';
}

bool Value::operator==(const Value& other) const {
  if (is_number() && other.is_number() && (is(Kind::decimal) || other.is(Kind::decimal))) {
    return std::strtod(java_text().c_str(), nullptr) == std::strtod(other.java_text().c_str(), nullptr);
  }
  return kind_ == other.kind_ && whole_ == other.whole_ && text() == other.text() &&
         std::ranges::equal(keys(), other.keys()) &&
         std::equal(items().begin(), items().end(), other.items().begin(), other.items().end());
}

}  // namespace sluice::mybatis
