#include "bridge/connection.hpp"

#include "bridge/letters.hpp"

namespace sluice::bridge {
namespace {

constexpr std::size_t most_notice_bytes = 4096;

auto* session_for(std::string_view product) {
  const std::string name = lowered(product);
  if (name == "postgresql") return postgres_session;
  if (name == "mysql" || name == "mariadb") return mysql_session;
  return name == "sqlite" ? sqlite_session : standard_session;
}

}  // namespace

/// Only what is said about the connection is searched for secrets. If a statement's errors were, a caller
/// could test guesses by having them repeated.
template <typename Action>
decltype(auto) Connection::interpreted(const Action& action) {
  try {
    return action();
  } catch (sdk::Failure& failure) {
    if (failure.sqlstate.starts_with("08")) failure.kind = SLUICE_ERROR_BROKEN;
    if (session_ && failure.kind != SLUICE_ERROR_BROKEN) session_->interpret(failure);
    if (!session_ || failure.kind == SLUICE_ERROR_BROKEN)
      failure.message = secrets_.hidden_in(failure.message);
    throw;
  }
}

Connection::Connection(const sluice_login& login, std::unique_ptr<Link> (*open)(const sluice_login&))
    : secrets_(login), statement_limit_ms_(login.statement_limit_ms) {
  interpreted([&] { link_ = open(login); });
}

void Connection::describe(sluice_session& session) {
  interpreted([&] {
    session_ = session_for(link_->product_name())(*link_, statement_limit_ms_);
    session_->describe(session);
  });
}

std::size_t Connection::execute(const sluice_request& request) {
  interpreted([&] { session_->execute(request); });
  return session_->columns().size();
}

std::size_t Connection::lookup(const sluice_lookup& lookup) {
  interpreted([&] { session_->lookup(lookup); });
  return session_->columns().size();
}

std::string_view Connection::column_type(std::size_t column) {
  return interpreted([&]() -> std::string_view { return session_->column_type(column); });
}

void Connection::fetch(sluice_batch& batch) {
  rows_.clear();
  interpreted([&] { session_->read(rows_); });
  if (rows_.empty()) return;
  const auto cells = rows_.values();
  batch.cells = cells.data();
  batch.row_count = cells.size() / std::max<std::size_t>(1, session_->columns().size());
}

void Connection::finish() {
  notices_.clear();
  try {
    interpreted([&] { session_->finish(); });
  } catch (const sdk::Failure& failure) {
    if (failure.kind == SLUICE_ERROR_BROKEN) throw;
  }
  rows_changed_ = session_->rows_changed();
  for (const std::string& notice : session_->notices()) {
    const std::string line = replaced(trimmed(notice).substr(0, most_notice_bytes), "\n", " ") + '\n';
    if (contains(notices_, line)) continue;
    if (notices_.size() >= most_notice_bytes) return void(notices_ += "Any further notices are left out.\n");
    notices_ += line;
  }
}

void Connection::reset() {
  rows_.clear();
  interpreted([&] { session_->reset(); });
}

void Connection::ping() {
  interpreted([&] { session_->ping(); });
}

void Connection::begin() {
  interpreted([&] { session_->begin(); });
}

void Connection::commit() {
  interpreted([&] { session_->commit(); });
}

}  // namespace sluice::bridge
