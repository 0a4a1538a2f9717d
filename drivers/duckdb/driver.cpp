// A connection to a database in the same process costs microseconds, so each caller gets a new one.
#include <algorithm>
#include <mutex>
#include <optional>

#include "catalog.hpp"
#include "database.hpp"
#include "parameters.hpp"
#include "rows.hpp"

namespace sluice::duck {
namespace {

constexpr duckdb_statement_type reads[] = {DUCKDB_STATEMENT_TYPE_SELECT, DUCKDB_STATEMENT_TYPE_EXPLAIN};
constexpr duckdb_statement_type writes[] = {
    DUCKDB_STATEMENT_TYPE_INSERT, DUCKDB_STATEMENT_TYPE_UPDATE, DUCKDB_STATEMENT_TYPE_DELETE,
    DUCKDB_STATEMENT_TYPE_CREATE, DUCKDB_STATEMENT_TYPE_ALTER,  DUCKDB_STATEMENT_TYPE_DROP,
};

/// Whether a statement follows a semicolon, even one that only stands in a string or a comment.
bool may_hold_several(std::string_view sql) {
  return sql.find_first_not_of("; \t\r\n", sql.find(';')) != std::string_view::npos;
}

class Connection {
 public:
  explicit Connection(const sluice_login& login)
      : database_(Database::shared(Wish(login))),
        link_(database_->connect()),
        speller_(database_->connect()) {}

  void describe(sluice_session& session) {
    const Result name = run(link_, "SELECT current_database()");
    catalog_ = string_at(duckdb_data_chunk_get_vector(Chunk(duckdb_fetch_chunk(name.get())).get(), 0), 0);
    session.engine = sdk::text("DuckDB");
    session.version = sdk::text(duckdb_library_version() + 1);  // Without its "v".
    session.dialect = sdk::text("duckdb");
    session.catalog = sdk::text(catalog_);
    session.schema = sdk::text("main");
    sdk::offer_plans(session, "EXPLAIN", "EXPLAIN ANALYZE");
    session.flags =
        SLUICE_HAS_CATALOGS | SLUICE_HAS_SCHEMAS | SLUICE_NAMES_IGNORE_CASE | SLUICE_LISTS_FUNCTIONS;
  }

  std::size_t execute(const sluice_request& request) {
    return watched([&] { return start(request); });
  }

  std::size_t lookup(const sluice_lookup& lookup) { return execute(sdk::request(catalog_query(lookup))); }

  std::string_view column_name(std::size_t column) noexcept { return rows_->column_name(column); }
  std::string_view column_type(std::size_t column) { return rows_.value().column_type(column); }

  void fetch(sluice_batch& batch) {
    watched([&] {
      if (rows_) rows_->fetch(batch);
    });
  }

  void finish() {
    if (rows_) rows_->close();
  }

  void reset() {
    rows_.reset();
    transaction_ = Transaction::none;
    Link link = database_->connect();
    const std::lock_guard lock(link_mutex_);
    std::swap(link, link_);  // Closing a connection rolls it back.
    require_usable();
  }

  void ping() { require_usable(); }

  void begin() {
    if (!database_->writable())
      throw sdk::Failure{"the database is open for reading", SLUICE_ERROR_READ_ONLY};
    watched([&] { open(Transaction::write); });
  }

  void commit() {
    finish();
    transaction_ = Transaction::none;
    watched([&] { run(link_, "COMMIT"); });
  }

  std::int64_t rows_changed() noexcept { return rows_changed_; }

  void cancel() {
    const std::lock_guard lock(link_mutex_);
    duckdb_interrupt(link_.get());
  }

  void sever() noexcept {
    severed_ = true;
    cancel();
  }

 private:
  enum class Transaction { none, read, write };

  void require_usable() const {
    if (severed_) throw sdk::Failure{"the connection was cut", SLUICE_ERROR_BROKEN};
    if (database_->condemned()) throw sdk::Failure{"DuckDB has met a fatal error", SLUICE_ERROR_BROKEN};
  }

  template <typename Action>
  std::invoke_result_t<Action> watched(const Action& action) {
    require_usable();
    try {
      return action();
    } catch (const sdk::Failure& error) {
      if (error.kind == SLUICE_ERROR_BROKEN) database_->condemn();
      if (severed_) require_usable();
      throw;
    }
  }

  /// A failure spoils a transaction, so each read has one of its own.
  void open(Transaction kind) {
    if (transaction_ == Transaction::read) run(link_, "ROLLBACK");
    transaction_ = Transaction::none;
    run(link_, kind == Transaction::read ? "BEGIN TRANSACTION READ ONLY" : "BEGIN TRANSACTION");
    transaction_ = kind;
  }

  std::size_t start(const sluice_request& request) {
    rows_.reset();
    rows_changed_ = -1;
    if (transaction_ != Transaction::write && !database_->opened_read_only()) open(Transaction::read);

    const Prepared statement = prepare(std::string(sdk::view(request.sql)));
    const bool is_write = permit(duckdb_prepared_statement_type(statement.get()));
    bind_parameters(statement, sdk::parameters(request));
    Result result = execute_prepared(statement, is_write);
    if (duckdb_result_return_type(result.get()) == DUCKDB_RESULT_TYPE_QUERY_RESULT) {
      return rows_.emplace(std::move(result), speller_).column_count();
    }
    rows_changed_ = static_cast<std::int64_t>(duckdb_rows_changed(result.address()));
    return 0;
  }

  /// DuckDB makes several statements of a PIVOT: those before the last make temporary types of its values.
  Prepared prepare(const std::string& sql) {
    if (sql.find('\0') != std::string::npos) throw sdk::Failure{"the statement holds a NUL character"};
    Handle<duckdb_extracted_statements, duckdb_destroy_extracted> parts;
    const idx_t count = duckdb_extract_statements(link_.get(), sql.c_str(), parts.address());
    if (const char* error = duckdb_extract_statements_error(parts.get())) throw failure(error);
    if (count == 0) throw sdk::Failure{"there is no statement"};
    if (count > 1 && may_hold_several(sql)) throw sdk::Failure{"only one statement can be run at a time"};
    for (idx_t part = 0;; ++part) {
      Prepared statement;
      if (duckdb_prepare_extracted_statement(link_.get(), parts.get(), part, statement.address()) !=
          DuckDBSuccess) {
        throw failure(duckdb_prepare_error(statement.get()));
      }
      if (part + 1 == count) return statement;
      const duckdb_statement_type type = duckdb_prepared_statement_type(statement.get());
      if (type != DUCKDB_STATEMENT_TYPE_CREATE) permit(type);
      execute_prepared(statement, true);
    }
  }

  /// Returns whether it is a write. Read-only mode alone would let COPY, SET, ATTACH and CALL through.
  bool permit(duckdb_statement_type type) const {
    if (std::ranges::count(reads, type) > 0) return false;
    if (std::ranges::count(writes, type) == 0) {
      throw sdk::Failure{"only statements that read or change tables are run on DuckDB"};
    }
    if (transaction_ == Transaction::write) return true;
    throw sdk::Failure{"the statement writes, and the transaction is read-only", SLUICE_ERROR_READ_ONLY};
  }

  /// A write must be done even if nobody reads its rows, so it is not streamed.
  static Result execute_prepared(const Prepared& statement, bool to_its_end) {
    Result result;
    const auto execute = to_its_end ? duckdb_execute_prepared : duckdb_execute_prepared_streaming;
    if (execute(statement.get(), result.address()) != DuckDBSuccess) {
      throw failure(duckdb_result_error(result.address()));
    }
    return result;
  }

  const std::shared_ptr<Database> database_;
  std::mutex link_mutex_;  ///< Held to replace `link_`, and to use it from another thread.
  Link link_;
  Speller speller_;
  std::atomic<bool> severed_ = false;
  std::string catalog_;
  Transaction transaction_ = Transaction::none;
  std::optional<Rows> rows_;
  std::int64_t rows_changed_ = -1;
};

}  // namespace
}  // namespace sluice::duck

const sluice_driver* sluice_driver_entry() {
  static const sluice_driver driver = sluice::sdk::make_driver<sluice::duck::Connection>({
      .name = "DuckDB",
      .version = duckdb_library_version(),
      .schemes = "duckdb",
      .dialect = "duckdb",
      .quote = "\"",
  });
  return &driver;
}
