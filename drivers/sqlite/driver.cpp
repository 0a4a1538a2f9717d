#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <utility>
#include <vector>

#include "engines/sqlite.hpp"
#include "memory.hpp"
#include "open.hpp"

namespace sluice::sqlite {
namespace {

using Statement = sdk::Owned<sqlite3_stmt, sqlite3_finalize>;

constexpr std::string_view no_such_column = "no such column: ";

sluice_value cell_of(sqlite3_value* value, Digits& digits) {
  const auto bytes = [&](const void* data, std::int32_t kind) {
    const auto size = static_cast<size_t>(sqlite3_value_bytes(value));
    // Only an empty blob has no address. Otherwise SQLite could not expand or convert the value.
    if (!data && (size > 0 || kind == SLUICE_TEXT || sqlite3_value_type(value) == SQLITE_NULL))
      throw sdk::Failure{"out of memory"};
    return sluice_value{static_cast<const char*>(data), size, kind};
  };
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER: {
      char* end = std::to_chars(digits.begin(), digits.end(), sqlite3_value_int64(value)).ptr;
      return sdk::value({digits.begin(), end}, SLUICE_NUMBER);
    }
    case SQLITE_FLOAT:
      return sdk::value(real_text(sqlite3_value_double(value), digits), SLUICE_NUMBER);
    case SQLITE_TEXT:
      return bytes(sqlite3_value_text(value), SLUICE_TEXT);
    case SQLITE_BLOB:
      return bytes(sqlite3_value_blob(value), SLUICE_BINARY);
    default:
      return {};
  }
}

int bind(sqlite3_stmt* statement, int index, const sluice_value& value) {
  const char* end = value.data + value.size;
  if (value.kind == SLUICE_NULL) return sqlite3_bind_null(statement, index);
  if (value.kind == SLUICE_BOOLEAN) return sqlite3_bind_int(statement, index, sdk::view(value) == "true");
  if (value.kind == SLUICE_NUMBER) {
    sqlite3_int64 integer = 0;
    const auto [stop, fault] = std::from_chars(value.data, end, integer);
    if (stop == end && fault == std::errc()) return sqlite3_bind_int64(statement, index, integer);
    double real = 0;
    std::from_chars(value.data, end, real);
    return sqlite3_bind_double(statement, index, real);
  }
  return sqlite3_bind_text64(statement, index, value.size ? value.data : "", value.size, SQLITE_TRANSIENT,
                             SQLITE_UTF8);
}

class Connection {
 public:
  explicit Connection(const sluice_login& login)
      : database_(open(login, access_)), keeps_state_(login.writable && is_state_file(login)) {
    if (login.writable) command("PRAGMA foreign_keys = 1; PRAGMA query_only = 1");
    accept_quoted_strings(false);
    // sqlite3_interrupt is lost on a statement that has not started, so there is a flag as well.
    sqlite3_progress_handler(
        database_.get(), 1000, [](void* flag) -> int { return *static_cast<std::atomic<bool>*>(flag); },
        &cancelled_);
    // Another program's write lock is waited out, until the host cancels.
    sqlite3_busy_handler(
        database_.get(),
        [](void* flag, int tries) -> int {
          sqlite3_sleep(std::min(tries + 1, 10));
          return !*static_cast<std::atomic<bool>*>(flag);
        },
        &cancelled_);
  }

  void describe(sluice_session& session) {
    execute(sdk::request(read_schema));  // Fails if the file is no database.
    finish();
    if (keeps_state_) write_ahead();
    session.engine = sdk::text("SQLite");
    session.version = sdk::text(sqlite3_libversion());
    session.version_number = static_cast<std::uint32_t>(sqlite3_libversion_number());
    session.dialect = sdk::text("sqlite");
    session.schema = sdk::text("main");
    session.flags = SLUICE_NAMES_IGNORE_CASE;
    sdk::offer_plans(session, explain, {});
  }

  std::size_t execute(const sluice_request& request) {
    require_same_file();
    changes_before_ = sqlite3_total_changes64(database_.get());
    if (statement_ && !sqlite3_stmt_isexplain(statement_.get()) &&
        sqlite3_sql(statement_.get()) == sdk::view(request.sql)) {
      sqlite3_reset(statement_.get());
      sqlite3_clear_bindings(statement_.get());
    } else {
      notices_.clear();
      statement_ = prepare(sdk::view(request.sql));
    }
    int index = 0;
    for (const sluice_value& parameter : sdk::parameters(request)) {
      if (bind(statement_.get(), ++index, parameter) != SQLITE_OK) throw failure();
    }
    // The first step prepares again if the schema has changed, and may change the columns.
    first_step_ = step();
    const auto count = static_cast<std::size_t>(sqlite3_column_count(statement_.get()));
    row_.resize(count);
    digits_.resize(count);
    first_kinds_.clear();
    for (int column = 0; column < static_cast<int>(count); ++column) {
      first_kinds_.push_back(sqlite3_column_type(statement_.get(), column));
    }
    return count;
  }

  std::size_t lookup(const sluice_lookup& lookup) {
    return execute(sdk::request(catalog_query(lookup, [&](const std::string& sql) { return ask(sql); })));
  }

  std::string_view column_name(std::size_t column) noexcept {
    const char* name = sqlite3_column_name(statement_.get(), static_cast<int>(column));
    return name ? name : "";
  }

  /// An expression has no declared type, and goes by its first value.
  std::string_view column_type(std::size_t column) {
    constexpr std::array storage_classes = {"", "INTEGER", "REAL", "TEXT", "BLOB", "NULL"};
    const char* declared = sqlite3_column_decltype(statement_.get(), static_cast<int>(column));
    return declared ? declared : storage_classes.at(static_cast<std::size_t>(first_kinds_.at(column)));
  }

  void fetch(sluice_batch& batch) {
    if ((first_step_ ? std::exchange(first_step_, 0) : step()) != SQLITE_ROW) return;
    for (std::size_t column = 0; column < row_.size(); ++column) {
      row_[column] =
          cell_of(sqlite3_column_value(statement_.get(), static_cast<int>(column)), digits_[column]);
    }
    batch.cells = row_.data();
    batch.row_count = 1;
  }

  void finish() { sqlite3_reset(statement_.get()); }

  std::string_view notices() noexcept { return notices_; }

  /// The authorizer lets a statement that reads leave nothing behind.
  void reset() {
    statement_.reset();
    if (access_ != Access::write) return;
    if (!sqlite3_get_autocommit(database_.get())) command("ROLLBACK");
    command("PRAGMA query_only = 1");
    access_ = Access::read;
  }

  void begin() {
    statement_.reset();
    access_ = Access::write;
    command("PRAGMA query_only = 0; BEGIN IMMEDIATE");
  }

  void commit() {
    statement_.reset();
    command("COMMIT");
  }

  std::int64_t rows_changed() noexcept {
    return sqlite3_total_changes64(database_.get()) == changes_before_ ? 0
                                                                       : sqlite3_changes64(database_.get());
  }

  void ping() {
    cancelled_ = false;
    require_same_file();
  }

  void cancel() {
    cancelled_ = true;
    sqlite3_interrupt(database_.get());
  }

 private:
  void command(const char* sql) {
    const Access before = std::exchange(access_, Access::driver);
    const int status = sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr);
    access_ = before;
    if (status != SQLITE_OK) throw failure();
  }

  std::vector<std::vector<std::string>> ask(const std::string& sql) {
    std::vector<std::vector<std::string>> rows;
    execute(sdk::request(sql));
    for (sluice_batch batch{}; fetch(batch), batch.row_count > 0; batch = {}) {
      rows.emplace_back();
      for (const sluice_value& cell : row_) rows.back().emplace_back(sdk::view(cell));
    }
    return rows;
  }

  /// Readers then never hold up the writer. If several processes switch at once, SQLite does not wait for its
  /// lock, but fails.
  void write_ahead() {
    for (int tries = 100;; --tries, sqlite3_sleep(10)) {
      try {
        return command(
            "PRAGMA query_only = 0; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; "
            "PRAGMA journal_size_limit = 8388608; PRAGMA cache_size = -512; PRAGMA query_only = 1");
      } catch (const sdk::Failure& cause) {
        if (cause.vendor_code != SQLITE_BUSY || tries == 0) throw;
      }
    }
  }

  /// A file that is replaced, as a fresh copy of a database often is, would go on giving its old rows.
  void require_same_file() {
    int moved = 0;
    sqlite3_file_control(database_.get(), nullptr, SQLITE_FCNTL_HAS_MOVED, &moved);
    if (moved) throw sdk::Failure{"the database file was replaced or removed", SLUICE_ERROR_BROKEN};
  }

  void accept_quoted_strings(bool accept) {
    sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_DQS_DML, accept ? 1 : 0, nullptr);
    accepts_quoted_strings_ = accept;
  }

  /// Null if it fails.
  Statement try_prepare(std::string_view sql, const char** tail = nullptr) {
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(database_.get(), sql.data(), static_cast<int>(sql.size()), &statement, tail);
    return Statement(statement);
  }

  /// SQLite takes a double-quoted name that matches no column for a string. Applications rely on that, but it
  /// hides misspellings, so a statement is tried without it first.
  Statement prepare(std::string_view sql) {
    if (accepts_quoted_strings_) accept_quoted_strings(false);
    const char* tail = nullptr;
    Statement statement = try_prepare(sql, &tail);
    if (!statement && message().starts_with(no_such_column)) {
      note_quoted_strings(std::string(sql));
      accept_quoted_strings(true);
      statement = try_prepare(sql, &tail);
    }
    if (!statement) throw failure(sql);
    if (sqlite3_stmt_isexplain(statement.get())) {
      command(read_schema);
      statement = try_prepare(sql, &tail);
      if (!statement) throw failure(sql);
    }
    const std::string_view rest(tail, sql.data() + sql.size());
    if (!rest.empty() && (try_prepare(rest) || sqlite3_errcode(database_.get()) != SQLITE_OK)) {
      throw sdk::Failure{"only one statement can be run at a time"};
    }
    return statement;
  }

  /// Each failure to prepare shows one such name, which is then blanked out to find the next.
  void note_quoted_strings(std::string sql) {
    for (int most = 10; most > 0 && message().starts_with(no_such_column); --most) {
      std::string quoted(message().substr(no_such_column.size()));
      if (!quoted.starts_with('"')) quoted.insert(0, 1, '"').push_back('"');
      const std::string note = quoted +
                               " matches no column, so SQLite took it for a string. If a column was " +
                               "meant, check its name; if a string, use single quotes.\n";
      if (notices_.find(note) == std::string::npos) notices_ += note;
      const auto at = static_cast<std::size_t>(sqlite3_error_offset(database_.get()));
      if (at >= sql.size() || sql.compare(at, quoted.size(), quoted) != 0) return;
      if (try_prepare(sql.replace(at, quoted.size(), "''"))) return;
    }
  }

  int step() {
    const int status = sqlite3_step(statement_.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) throw failure();
    return status;
  }

  std::string_view message() const { return sqlite3_errmsg(database_.get()); }

  sdk::Failure failure(std::string_view sql = {}) const {
    sdk::Failure result{std::string(message())};
    const int code = sqlite3_extended_errcode(database_.get());
    if (code != SQLITE_ERROR) result.vendor_code = code;
    if (code == SQLITE_READONLY || code == SQLITE_AUTH) result.kind = SLUICE_ERROR_READ_ONLY;
    if (message().starts_with("no such table: ")) result.kind = SLUICE_ERROR_UNKNOWN_TABLE;
    if (message().starts_with(no_such_column)) result.kind = SLUICE_ERROR_UNKNOWN_COLUMN;
    if (const auto at = static_cast<std::size_t>(sqlite3_error_offset(database_.get())); at < sql.size()) {
      const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
      result.position =
          static_cast<std::uint32_t>(std::ranges::count_if(sql.substr(0, at + 1), starts_character));
    }
    return result;
  }

  std::atomic<bool> cancelled_ = false;
  Access access_ = Access::read;
  Database database_;
  const bool keeps_state_;
  Statement statement_;
  bool accepts_quoted_strings_ = false;
  std::int64_t changes_before_ = 0;
  int first_step_ = 0;  ///< Its status, until `fetch` has used it.
  std::vector<int> first_kinds_;
  std::vector<sluice_value> row_;
  std::vector<Digits> digits_;
  std::string notices_;
};

}  // namespace
}  // namespace sluice::sqlite

const sluice_driver* sluice_driver_entry() {
  static const sluice_driver driver = [] {
    sluice::sqlite::limit_memory();
    return sluice::sdk::make_driver<sluice::sqlite::Connection>({.name = "SQLite",
                                                                 .version = sqlite3_libversion(),
                                                                 .schemes = "sqlite",
                                                                 .dialect = "sqlite",
                                                                 .quote = "\""});
  }();
  return &driver;
}
