#include "source/connection.hpp"

#include <fmt/core.h>

#include <cstring>
#include <sluice/driver.hpp>
#include <utility>

#include "base/text.hpp"

namespace sluice::source {
namespace {

template <std::size_t size>
std::string_view text_of(const char (&field)[size]) {
  return trim({field, strnlen(field, size)});
}

std::string message_of(const sluice_error& error) {
  std::vector<std::string> facts;
  if (error.vendor_code != 0) facts.push_back(fmt::format("error {}", error.vendor_code));
  if (error.sqlstate[0] != '\0') facts.push_back(fmt::format("SQLSTATE {}", text_of(error.sqlstate)));
  if (error.position != 0) facts.push_back(fmt::format("position {}", error.position));

  std::string message(text_of(error.message));
  if (!facts.empty()) message += fmt::format(" ({})", join(facts));
  if (error.hint[0] != '\0') message += fmt::format("\nHint: {}", text_of(error.hint));
  return message;
}

template <typename Struct>
Struct sized() {
  Struct result{};
  result.struct_size = sizeof result;
  return result;
}

}  // namespace

DatabaseError::DatabaseError(const sluice_error& error)
    : Error(error.kind == SLUICE_ERROR_READ_ONLY ? ErrorCode::read_only : ErrorCode::query_failed,
            message_of(error)),
      kind_(error.kind),
      vendor_code_(error.vendor_code),
      message_size_(text_of(error.message).size()),
      hint_start_(std::strlen(what()) - text_of(error.hint).size()) {
  text_of(error.sqlstate).copy(sqlstate_.data(), sqlstate_.size() - 1);
}

void Connection::call(auto function, auto... arguments) {
  if (broken_) throw DatabaseError(error_);
  if (function(handle_, arguments..., &error_) == SLUICE_OK) return;
  broken_ = error_.kind == SLUICE_ERROR_BROKEN;
  throw DatabaseError(broken_ ? error_ : std::exchange(error_, sized<sluice_error>()));
}

Connection::Connection(const sluice_driver& driver, const sluice_login& login)
    : driver_(driver), error_(sized<sluice_error>()) {
  if (driver.connect(&login, &handle_, &error_) != SLUICE_OK) throw DatabaseError(error_);
}

void Connection::describe() {
  auto facts = sized<sluice_session>();
  call(driver_.describe, &facts);
  const auto copy = [](sluice_text text) { return std::string(sdk::view(text)); };
  session_ = std::make_shared<const Session>(
      Session{copy(facts.engine), copy(facts.version), copy(facts.dialect), copy(facts.catalog),
              copy(facts.schema), facts.quote.size > 0 ? copy(facts.quote) : driver_.quote,
              facts.version_number, facts.flags, copy(facts.explain), copy(facts.explain_analyze)});
}

std::vector<std::string> Connection::execute(const sluice_request& request) {
  std::size_t count = 0;
  call(driver_.execute, &request, &count);
  return column_names(count);
}

std::vector<std::string> Connection::lookup(const sluice_lookup& lookup) {
  std::size_t count = 0;
  call(driver_.lookup, &lookup, &count);
  return column_names(count);
}

std::vector<std::string> Connection::column_names(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t column = 0; column < count; ++column)
    names[column] = sdk::view(driver_.column_name(handle_, column));
  return names;
}

sluice_batch Connection::fetch() {
  auto batch = sized<sluice_batch>();
  call(driver_.fetch, &batch);
  return batch;
}

void Connection::finish() {
  call(driver_.finish);
}

std::string Connection::column_type(std::size_t column) {
  sluice_text type{};
  if (driver_.column_type && !broken_) call(driver_.column_type, column, &type);
  return std::string(sdk::view(type));
}

std::string Connection::notices() {
  return std::string(driver_.notices ? trim(sdk::view(driver_.notices(handle_))) : "");
}

void Connection::reset() {
  call(driver_.reset);
}

void Connection::ping() {
  call(driver_.ping);
}

void Connection::begin() {
  if (!driver_.begin)
    throw Error(ErrorCode::read_only, fmt::format("The {} driver cannot write.", driver_.name));
  call(driver_.begin);
}

void Connection::commit() {
  call(driver_.commit);
}

std::optional<std::uint64_t> Connection::rows_changed() {
  const std::int64_t count = driver_.rows_changed(handle_);
  return count < 0 ? std::nullopt : std::optional<std::uint64_t>(count);
}

void Connection::cancel() const {
  if (driver_.cancel) driver_.cancel(handle_);
}

void Connection::sever() const {
  if (driver_.sever) driver_.sever(handle_);
}

}  // namespace sluice::source
