#include "source/lease.hpp"

#include <sluice/driver.hpp>
#include <utility>

#include "source/leash.hpp"

namespace sluice::source {
namespace {

/// A cancel takes a new connection, so a short rest is cheaper to read and drop.
constexpr Duration time_to_drain{3};

constexpr std::size_t bloating_cell_bytes = std::size_t{8} << 20;

}  // namespace

bool Rows::next() {
  if (rest_of_batch_ > 0) {
    --rest_of_batch_;
    row_ += names_.size();
    return true;
  }
  if (ended_) return false;
  lease_.require_running();
  const sluice_batch batch = lease_.connection_.fetch();
  ended_ = batch.row_count == 0;
  if (ended_) return false;
  row_ = batch.cells;
  rest_of_batch_ = batch.row_count - 1;
  for (const Cell& cell : row()) lease_.bloated_ |= cell.size > bloating_cell_bytes;
  return true;
}

void Rows::close() {
  if (!ended_) return lease_.close_result();
  lease_.result_open_ = false;
  lease_.connection_.finish();
}

std::string Rows::notices() const {
  return lease_.connection_.notices();
}

std::vector<std::string> Rows::types() const {
  lease_.require_running();
  std::vector<std::string> types(names_.size());
  for (std::size_t column = 0; column < types.size(); ++column)
    types[column] = lease_.connection_.column_type(column);
  return types;
}

std::optional<std::uint64_t> Rows::changed() const {
  return lease_.connection_.rows_changed();
}

Rows Lease::query(std::string_view sql, std::span<const Cell> parameters, std::uint64_t rows_wanted) {
  close_result();
  require_running();
  sluice_request request = sdk::request(sql, parameters);
  request.rows_wanted = rows_wanted;
  return open(connection_.execute(request));
}

Rows Lease::lookup(std::int32_t subject, std::string_view schema, std::span<const std::string> names) {
  close_result();
  require_running();
  std::vector<sluice_text> texts;
  for (const std::string& name : names) texts.push_back(sdk::text(name));
  return open(
      connection_.lookup({sizeof(sluice_lookup), subject, sdk::text(schema), texts.data(), texts.size()}));
}

void Lease::ping() {
  connection_.ping();
  answered_ = true;
}

void Lease::begin() {
  close_result();
  require_running();
  connection_.begin();
  answered_ = true;
}

void Lease::commit() {
  close_result();
  require_running();
  connection_.commit();
}

void Lease::rollback() {
  close_result();
  require_running();
  try {
    connection_.reset();
  } catch (const DatabaseError&) {
    connection_.mark_broken();
    throw;
  }
}

void Lease::close_result() {
  if (!std::exchange(result_open_, false)) return;
  leash_.cancel_from(Clock::now() + time_to_drain);
  try {
    connection_.finish();
  } catch (const DatabaseError&) {
    connection_.mark_broken();  // The rows that were read are good all the same.
  }
  leash_.slacken();
}

void Lease::require_running() const {
  if (stopped_) throw Error(ErrorCode::cancelled, "The call was stopped.");
}

Rows Lease::open(std::vector<std::string> names) {
  result_open_ = answered_ = true;
  return {*this, std::move(names)};
}

}  // namespace sluice::source
