#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json.hpp"
#include "mybatis/notes.hpp"
#include "mybatis/value.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::size_t max_json_depth = 64;

/// Takes the parser's events, since a tree of Json would pass every decimal through a double.
class ValueBuilder {
 public:
  Value result() const { return open_.front().items.at(0); }

  bool null() { return add({}); }
  bool boolean(bool value) { return add(Value::boolean(value)); }
  bool number_integer(std::int64_t value) { return add(Value::integer(value)); }
  bool number_unsigned(std::uint64_t value) { return add(Value::number(std::to_string(value))); }
  bool number_float(double /*rounded*/, const std::string& digits) { return add(Value::number(digits)); }
  bool string(std::string& text) { return add(Value::string(std::move(text))); }
  static bool binary(Json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return start(); }
  bool start_array(std::size_t /*size*/) { return start(); }
  bool end_object() { return end(Value::map(std::move(open_.back().keys), std::move(open_.back().items))); }
  bool end_array() { return end(Value::list(std::move(open_.back().items))); }

  bool key(std::string& name) {
    open_.back().keys.push_back(std::move(name));
    return true;
  }

  static bool parse_error(std::size_t /*place*/, const std::string& /*token*/, const std::exception& fault) {
    const std::string_view cause = fault.what();
    throw Error(ErrorCode::invalid_argument,
                "paramsJson is not valid JSON: " + excerpt(cause.substr(cause.find("] ") + 2), 200) +
                    R"(. Give an object such as {"id": 1}.)");
  }

 private:
  struct Collection {
    std::vector<std::string> keys;
    std::vector<Value> items;
  };

  bool add(Value value) {
    open_.back().items.push_back(std::move(value));
    return true;
  }

  bool start() {
    if (open_.size() > max_json_depth) {
      throw Error(ErrorCode::invalid_argument, "paramsJson nests more than 64 levels deep.");
    }
    open_.emplace_back();
    return true;
  }

  bool end(Value value) {
    open_.pop_back();
    return add(std::move(value));
  }

  std::vector<Collection> open_{1};
};

}  // namespace

Value parse_parameters(std::string_view json) {
  ValueBuilder builder;
  Json::sax_parse(json, &builder);
  return builder.result();
}

}  // namespace sluice::mybatis
