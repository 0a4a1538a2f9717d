#include "mcp/json_writer.hpp"

#include <fmt/core.h>

#include <utility>

namespace sluice::mcp {

std::string& JsonWriter::begin_value(std::string_view key) {
  std::string& out = out_.tail(key.size());
  if (!std::exchange(first_, false)) out += ',';
  if (closers_.back() == '}') {
    out += '"';
    append_json_escaped(out, key);
    out += "\":";
  }
  return out;
}

JsonWriter& JsonWriter::open(std::string_view key, char opener, char closer) {
  begin_value(key) += opener;
  closers_ += closer;
  first_ = true;
  return *this;
}

JsonWriter& JsonWriter::end() {
  out_.tail(1) += closers_.back();
  closers_.pop_back();
  first_ = false;
  return *this;
}

JsonWriter& JsonWriter::text(std::string_view key, std::string_view value) {
  std::string& out = begin_value(key);
  out += '"';
  append_json_escaped(out, value);
  out += '"';
  return *this;
}

JsonWriter& JsonWriter::text(std::string_view key, JsonText value) {
  begin_value(key) += '"';
  out_.adopt(std::move(value.escaped));
  out_.tail(1) += '"';
  return *this;
}

JsonWriter& JsonWriter::number(std::string_view key, double value) {
  return json(key, fmt::format("{}", value));
}

JsonWriter& JsonWriter::json(std::string_view key, std::string_view value) {
  begin_value(key) += value;
  return *this;
}

Rope JsonWriter::take() {
  while (!closers_.empty()) end();
  return std::move(out_);
}

}  // namespace sluice::mcp
