#include <mutex>
#include <utility>

#include "bridge/connection.hpp"
#include "login.hpp"
#include "parameters.hpp"
#include "result.hpp"

namespace sluice::odbc {
namespace {

using bridge::CatalogCall;

/// It lasts as long as the process, and so do the vendors' drivers that it loads.
SQLHENV environment() {
  static SQLHENV shared = [] {
    SQLHENV created = nullptr;
    SQLAllocHandle(SQL_HANDLE_ENV, nullptr, &created);
    SQLSetEnvAttr(created, SQL_ATTR_ODBC_VERSION, attribute(SQL_OV_ODBC3), 0);
    return created;
  }();
  return shared;
}

/// An argument of a catalog call, which is null for any name.
class Name {
 public:
  explicit Name(const std::string& name) : text_(name), wide_text_(widened(name)) {}
  SQLCHAR* narrow() { return text_.empty() ? nullptr : reinterpret_cast<SQLCHAR*>(text_.data()); }
  SQLWCHAR* wide() { return text_.empty() ? nullptr : wide_text_.data(); }
  SQLSMALLINT size() const { return text_.empty() ? 0 : SQL_NTS; }

 private:
  std::string text_;
  WideText wide_text_;
};

class OdbcLink final : public bridge::Link {
 public:
  explicit OdbcLink(Login login)
      : login_(std::move(login)), connection_(SQL_HANDLE_DBC, environment(), login_.vendor.wide) {
    connect();
  }
  ~OdbcLink() override { disconnect(); }

  std::string product_name() override { return text_info(SQL_DBMS_NAME); }

  bridge::Product product() override {
    const auto bare_case = number_info<SQLUSMALLINT>(SQL_IDENTIFIER_CASE);
    const auto quoted_case = number_info<SQLUSMALLINT>(SQL_QUOTED_IDENTIFIER_CASE);
    const bool ignores_case =
        bare_case != SQL_IC_SENSITIVE && quoted_case != SQL_IC_SENSITIVE && quoted_case != 0;
    const int flags = (bare_case == SQL_IC_UPPER ? SLUICE_FOLDS_TO_UPPER : 0) |
                      (bare_case == SQL_IC_LOWER ? SLUICE_FOLDS_TO_LOWER : 0) |
                      (ignores_case || bare_case == SQL_IC_MIXED ? SLUICE_NAMES_IGNORE_CASE : 0) |
                      (number_info<SQLUINTEGER>(SQL_SCHEMA_USAGE) != 0 ? SLUICE_HAS_SCHEMAS : 0) |
                      (number_info<SQLUINTEGER>(SQL_CATALOG_USAGE) != 0 ? SLUICE_HAS_CATALOGS : 0);
    return {.name = product_name(),
            .version = text_info(SQL_DBMS_VER),
            .catalog = text_info(SQL_DATABASE_NAME),
            .schema = {},
            .quote = text_info(SQL_IDENTIFIER_QUOTE_CHAR),
            .pattern_escape = text_info(SQL_SEARCH_PATTERN_ESCAPE),
            .flags = static_cast<std::uint32_t>(flags)};
  }

  void run(const bridge::Command& command) override {
    start(command.most_rows, command.names_types);
    Parameters parameters(*statement_);
    for (const sluice_value& value : command.parameters) parameters.add(value);
    std::string sql(command.sql);
    const auto size = static_cast<SQLINTEGER>(sql.size());
    const bool found = call([&] {
      if (!connection_.is_wide())
        return SQLExecDirect(statement(), reinterpret_cast<SQLCHAR*>(sql.data()), size);
      WideText wide = widened(sql);
      return SQLExecDirectW(statement(), wide.data(), static_cast<SQLINTEGER>(wide.size() - 1));
    });
    open_result();
    if (!found) rows_changed_ = 0;
  }

  void next_result() override {
    result_->close();
    columns_.clear();
    if (call([&] { return SQLMoreResults(statement()); })) open_result();
  }

  void ask(CatalogCall what, const std::string& schema_name, const std::string& table_name) override {
    start(UINT64_MAX, /*names_types=*/false);
    Name schema(schema_name), table(table_name);
    const auto send = [&](auto* s, auto* t, auto tables, auto fields, auto primary, auto foreign,
                          auto statistics) {
      const SQLSMALLINT s_size = schema.size(), t_size = table.size();
      switch (what) {
        case CatalogCall::tables:
          return tables(statement(), nullptr, 0, s, s_size, t, t_size, nullptr, 0);
        case CatalogCall::columns:
          return fields(statement(), nullptr, 0, s, s_size, t, t_size, nullptr, 0);
        case CatalogCall::primary_key:
          return primary(statement(), nullptr, 0, s, s_size, t, t_size);
        case CatalogCall::foreign_keys:
          return foreign(statement(), nullptr, 0, nullptr, 0, nullptr, 0, nullptr, 0, s, s_size, t, t_size);
        default:
          return statistics(statement(), nullptr, 0, s, s_size, t, t_size, SQL_INDEX_ALL, SQL_QUICK);
      }
    };
    try {
      call([&] {
        return connection_.is_wide() ? send(schema.wide(), table.wide(), SQLTablesW, SQLColumnsW,
                                            SQLPrimaryKeysW, SQLForeignKeysW, SQLStatisticsW)
                                     : send(schema.narrow(), table.narrow(), SQLTables, SQLColumns,
                                            SQLPrimaryKeys, SQLForeignKeys, SQLStatistics);
      });
      columns_ = result_->open(/*names_types=*/false);
    } catch (const sdk::Failure& failure) {
      if (failure.sqlstate != "IM001" && failure.sqlstate != "HYC00") throw;
    }
  }

  void read(bridge::Cells& rows) override {
    call([&] { return result_->read(rows), SQLRETURN{SQL_SUCCESS}; });
  }

  void close() override {
    if (!std::exchange(is_open_, false)) return;
    result_->close();
    call([&] { return SQLFreeStmt(statement(), SQL_CLOSE); });
  }

  void use(bridge::Transactions transactions) override {
    const bool reads = transactions == bridge::Transactions::read_only;
    SQLSetConnectAttr(connection_.get(), SQL_ATTR_ACCESS_MODE,
                      attribute(reads ? SQL_MODE_READ_ONLY : SQL_MODE_READ_WRITE), 0);
    SQLSetStmtAttr(statement(), SQL_ATTR_QUERY_TIMEOUT, attribute(login_.statement_limit_s), 0);
    if (number_info<SQLUSMALLINT>(SQL_TXN_CAPABLE) == SQL_TC_NONE) return;
    connection_.check(
        SQLSetConnectAttr(connection_.get(), SQL_ATTR_AUTOCOMMIT, attribute(SQL_AUTOCOMMIT_OFF), 0));
    has_transactions_ = true;
  }

  void end_transaction(bool commit) override {
    if (has_transactions_)
      connection_.check(SQLEndTran(SQL_HANDLE_DBC, connection_.get(), commit ? SQL_COMMIT : SQL_ROLLBACK));
  }

  bool reset_session() override { return false; }

  void connect_again() override {
    disconnect();
    connect();
  }

  std::unique_ptr<Link> another() const override { return std::make_unique<OdbcLink>(login_); }

  bool is_alive() override {
    SQLULEN dead = SQL_CD_FALSE;
    SQLGetConnectAttr(connection_.get(), SQL_ATTR_CONNECTION_DEAD, &dead, 0, nullptr);
    return dead == SQL_CD_FALSE;
  }

  bool passes_through() const override { return false; }

  void cancel() override {
    const std::lock_guard lock(mutex_);
    if (is_busy_) SQLCancel(idle_statement_ ? idle_statement_->get() : statement());
  }

  /// ODBC gives no way to the socket.
  void sever() noexcept override {}

 private:
  SQLHSTMT statement() const { return statement_->get(); }

  void connect() {
    SQLHDBC connection = connection_.get();
    SQLSetConnectAttr(connection, SQL_ATTR_LOGIN_TIMEOUT, attribute(login_.connect_timeout_s), 0);
    std::string text = login_.connection_string;
    const SQLRETURN status =
        connection_.is_wide() ? SQLDriverConnectW(connection, nullptr, widened(text).data(), SQL_NTS, nullptr,
                                                  0, nullptr, SQL_DRIVER_NOPROMPT)
                              : SQLDriverConnect(connection, nullptr, reinterpret_cast<SQLCHAR*>(text.data()),
                                                 SQL_NTS, nullptr, 0, nullptr, SQL_DRIVER_NOPROMPT);
    if (!connection_.check(status))
      throw sdk::Failure{"the connection string lacks something that the ODBC driver needs"};

    const Vendor& vendor = login_.vendor;
    statement_.emplace(SQL_HANDLE_STMT, connection, vendor.wide);
    if (vendor.cancel_closes) idle_statement_.emplace(SQL_HANDLE_STMT, connection, vendor.wide);
    SQLSetStmtAttr(statement(), SQL_ATTR_NOSCAN, attribute(SQL_NOSCAN_ON), 0);
    constexpr SQLUINTEGER rereading = SQL_GD_BLOCK | SQL_GD_BOUND;
    const bool rereads = (number_info<SQLUINTEGER>(SQL_GETDATA_EXTENSIONS) & rereading) == rereading;
    result_.emplace(*statement_, Result::Manner{vendor.fetches_blocks, rereads, vendor.bit_is_binary});
    most_rows_ = 0;
  }

  void disconnect() noexcept {
    is_open_ = false;
    statement_.reset();
    idle_statement_.reset();
    if (SQL_SUCCEEDED(SQLDisconnect(connection_.get()))) return;
    SQLEndTran(SQL_HANDLE_DBC, connection_.get(), SQL_ROLLBACK);  // Some refuse while a transaction is open.
    SQLDisconnect(connection_.get());
  }

  std::string text_info(SQLUSMALLINT what) const {
    return connection_.text_from([&](SQLWCHAR* text, SQLSMALLINT bytes) {
      SQLSMALLINT size = 0;
      return (connection_.is_wide() ? SQLGetInfoW : SQLGetInfo)(connection_.get(), what, text, bytes, &size);
    });
  }

  template <typename Number>
  Number number_info(SQLUSMALLINT what) const {
    Number number = 0;
    SQLGetInfo(connection_.get(), what, &number, sizeof number, nullptr);
    return number;
  }

  void start(std::uint64_t most_rows, bool names_types) {
    close();
    columns_.clear();
    warnings_.clear();
    rows_changed_ = -1;
    names_types_ = names_types;
    is_open_ = true;
    if (const SQLULEN limit = most_rows < INT32_MAX ? most_rows : 0;
        std::exchange(most_rows_, limit) != limit)
      SQLSetStmtAttr(statement(), SQL_ATTR_MAX_ROWS, attribute(limit), 0);
  }

  /// Passes over results that are only counts.
  void open_result() {
    do {
      columns_ = result_->open(names_types_);
      if (SQLLEN count = -1; names_types_ && SQL_SUCCEEDED(SQLRowCount(statement(), &count)))
        rows_changed_ = count;
    } while (columns_.empty() && call([&] { return SQLMoreResults(statement()); }));
  }

  /// Makes a call on the statement that `cancel` may stop. False if it gives SQL_NO_DATA.
  bool call(const auto& function) {
    try {
      set_busy(true);
      const SQLRETURN status = function();
      set_busy(false);
      if (status == SQL_SUCCESS_WITH_INFO) {
        for (sdk::Failure& warning : statement_->diagnostics())
          warnings_.push_back(std::move(warning.message));
      }
      return statement_->check(status);
    } catch (sdk::Failure& failure) {
      set_busy(false);
      if (!is_alive()) failure.kind = SLUICE_ERROR_BROKEN;
      throw;
    }
  }

  void set_busy(bool busy) {
    const std::lock_guard lock(mutex_);
    is_busy_ = busy;
  }

  const Login login_;
  Handle connection_;
  std::optional<Handle> statement_;
  std::optional<Handle>
      idle_statement_;  ///< Takes the cancels that would free `statement_` while it is in use.
  std::optional<Result> result_;
  SQLULEN most_rows_ = 0;
  bool has_transactions_ = false;
  bool is_open_ = false;
  bool names_types_ = false;

  std::mutex mutex_;
  bool is_busy_ = false;  ///< SQLCancel may close a statement that is not.
};

struct Connection : bridge::Connection {
  explicit Connection(const sluice_login& login)
      : bridge::Connection(login, [](const sluice_login& given) -> std::unique_ptr<bridge::Link> {
          return std::make_unique<OdbcLink>(Login(given));
        }) {}
};

}  // namespace
}  // namespace sluice::odbc

const sluice_driver* sluice_driver_entry() {
  static const sluice_driver driver = sluice::sdk::make_driver<sluice::odbc::Connection>({
      .name = "ODBC",
      .version = "unixODBC " SLUICE_ODBC_VERSION,
      .schemes = "odbc",
      .dialect = "standard",
      .quote = "\"",
  });
  return &driver;
}
