#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::mybatis {

/// A Java value, as far as a mapper can tell them apart. A bean is a map. Copies share their content.
class Value {
 public:
  enum class Kind : std::uint8_t {
    null,
    boolean,
    integer,
    decimal,
    character,
    string,
    list,
    map,
    subquery,  ///< What a <selectKey> will give; the text is its SQL.
  };

  Value() = default;

  static Value boolean(bool value);
  static Value integer(std::int64_t value);
  static Value decimal(double value);
  /// An integer if it is one and fits; else a decimal that keeps its digits.
  static Value number(std::string digits);
  static Value string(std::string text, Kind kind = Kind::string);
  static Value list(std::vector<Value> items);
  static Value map(std::vector<std::string> keys, std::vector<Value> items);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_number() const { return is(Kind::integer) || is(Kind::decimal); }
  bool is_text() const { return is(Kind::string) || is(Kind::character); }
  bool is_collection() const { return is(Kind::list) || is(Kind::map); }

  /// Of a boolean, an integer or a character.
  std::int64_t whole() const { return whole_; }
  /// Of a decimal, a character, a string or a subquery.
  const std::string& text() const { return content_->text; }
  std::span<const Value> items() const { return content_->items; }
  std::span<const std::string> keys() const { return content_->keys; }
  const Value* find(std::string_view key) const;

  /// What copying or comparing all of it costs, in bytes.
  std::size_t weight() const { return content_->weight; }

  /// As `String.valueOf` writes it.
  std::string java_text() const;
  std::string json() const;

  /// As `equals` judges, but a number equals one of any other type.
  bool operator==(const Value& other) const;

 private:
  struct Content {
    std::string text;
    std::vector<Value> items;
    std::vector<std::string> keys;
    std::map<std::string_view, std::size_t> places;
    std::size_t weight = 1;
  };

  static const std::shared_ptr<const Content>& no_content();

  Kind kind_ = Kind::null;
  std::int64_t whole_ = 0;
  std::shared_ptr<const Content> content_ = no_content();
};

/// Keeps the order of keys and the digits of numbers. Throws Error (`invalid_argument`).
Value parse_parameters(std::string_view json);

}  // namespace sluice::mybatis
