// A reset also clears the settings that make a session safe, so it is always followed by the SET that arms them
// again. Both are sent without waiting, and their answers are read before the next statement is sent: a call waits
// for one round trip.
#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>

#include <optional>
#include <sluice/socket.hpp>
#include <vector>

#include "catalog.hpp"
#include "login.hpp"
#include "types.hpp"

namespace sluice::mysql {
namespace {

using Result = sdk::Owned<MYSQL_RES, mysql_free_result>;
using Row = std::vector<std::string>;

constexpr const char* server_identity = "CONCAT_WS(':', @@hostname, @@port, @@server_id)";

sdk::Failure failure(MYSQL* link) {
  const unsigned code = mysql_errno(link);
  sdk::Failure error{
      .message = mysql_error(link), .sqlstate = mysql_sqlstate(link), .vendor_code = static_cast<int>(code)};
  if (code == ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION) error.kind = SLUICE_ERROR_READ_ONLY;
  if (code == ER_NO_SUCH_TABLE) error.kind = SLUICE_ERROR_UNKNOWN_TABLE;
  if (code == ER_BAD_FIELD_ERROR) error.kind = SLUICE_ERROR_UNKNOWN_COLUMN;
  constexpr unsigned idle_for_too_long = 4031;  // MySQL's last word before it hangs up.
  if (IS_MYSQL_ERROR(code) || IS_MARIADB_ERROR(code) || error.sqlstate.starts_with("08") ||
      code == ER_CONNECTION_KILLED || code == idle_for_too_long) {
    error.kind = SLUICE_ERROR_BROKEN;
  }
  return error;
}

/// Runs a statement of the driver's own.
std::vector<Row> ask(MYSQL* link, const std::string& sql) {
  if (mysql_real_query(link, sql.data(), sql.size()) != 0) throw failure(link);
  const Result result(mysql_store_result(link));
  if (mysql_errno(link) != 0) throw failure(link);
  std::vector<Row> rows;
  while (MYSQL_ROW cells = result ? mysql_fetch_row(result.get()) : nullptr) {
    Row& row = rows.emplace_back();
    for (unsigned i = 0; i < mysql_num_fields(result.get()); ++i) row.emplace_back(cells[i] ? cells[i] : "");
  }
  return rows;
}

class Connection {
 public:
  explicit Connection(const sluice_login& login)
      : login_(login),
        link_(login_.connect()),
        socket_(mysql_get_socket(link_.get())),
        id_(mysql_thread_id(link_.get())),
        limit_ms_(login.statement_limit_ms) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() {
    if (result_) sever();  // Freeing a result reads the rest of it.
  }

  void describe(sluice_session& session) {
    const bool mariadb = mariadb_connection(link_.get());
    const unsigned long version = mysql_get_server_version(link_.get());
    const Row facts = ask(link_.get(), std::string("SELECT VERSION(), DATABASE(), @@sql_mode, @@lower_case_table_names, ") +
                                           (mariadb ? "@@max_statement_time * 1000, " : "@@max_execution_time, ") +
                                           "@@global.sql_select_limit, " + server_identity)
                          .at(0);
    version_ = facts[0].substr(0, facts[0].find('-'));
    database_ = facts[1];
    server_ = facts[6];
    session.engine = sdk::text(mariadb ? "MariaDB" : "MySQL");
    session.version = sdk::text(version_);
    session.version_number = static_cast<std::uint32_t>(version);
    session.dialect = sdk::text(mariadb ? "mariadb" : "mysql");
    session.schema = sdk::text(database_);
    session.flags = SLUICE_HAS_SCHEMAS | SLUICE_BACKSLASH_ESCAPES | (facts[3] != "0" ? SLUICE_NAMES_IGNORE_CASE : 0);

    std::string modes;
    for (std::string_view rest = facts[2]; !rest.empty();) {
      const std::string_view mode = sdk::take_until(rest, ',');
      if (mode == "ORACLE") continue;  // It switches to another grammar.
      if (mode == "NO_BACKSLASH_ESCAPES") session.flags &= ~SLUICE_BACKSLASH_ESCAPES;
      if (mode == "ANSI_QUOTES") session.flags |= SLUICE_ANSI_QUOTES;
      if (mode == "MSSQL") session.flags |= SLUICE_BRACKET_QUOTES;
      modes.append(modes.empty() ? "" : ",").append(mode);
    }
    // START TRANSACTION READ ONLY would let DROP and TRUNCATE through; the session's setting does not.
    arming_ = "SET NAMES utf8mb4, autocommit = 0, sql_mode = '" + modes + "', " +
              (mariadb && version < 110101 ? "tx_read_only = 1" : "transaction_read_only = 1");
    if (const unsigned long own_limit_ms = std::stoul(facts[4]); own_limit_ms == 0 || own_limit_ms > limit_ms_) {
      arming_ += (mariadb ? ", max_statement_time = 1e-3 * " : ", max_execution_time = ") + std::to_string(limit_ms_);
    }
    if (const std::string unlimited = std::to_string(UINT64_MAX); facts[5] != unlimited) {
      arming_ += ", sql_select_limit = " + unlimited;  // It would cut results without a word.
    }
    if (!login_.time_zone().empty()) arming_ += ", time_zone = " + literal(login_.time_zone());
    reset();
    require_armed();
  }

  std::size_t execute(const sluice_request& request) {
    finish();
    require_armed();
    notices_.clear();
    send(request.parameter_count == 0 ? sdk::view(request.sql) : prepare(request));
    await();
    result_.reset(mysql_use_result(link_.get()));
    if (!result_ && mysql_field_count(link_.get()) > 0) throw failure(link_.get());

    const std::span fields(result_ ? mysql_fetch_fields(result_.get()) : nullptr, mysql_field_count(link_.get()));
    fields_.assign(fields.begin(), fields.end());
    row_.resize(fields.size());
    kinds_.resize(fields.size());
    std::ranges::transform(fields, kinds_.begin(), kind_of);
    return fields.size();
  }

  std::size_t lookup(const sluice_lookup& lookup) { return execute(sdk::request(catalog_query(lookup))); }

  std::string_view column_name(std::size_t column) noexcept {
    return {fields_[column].name, fields_[column].name_length};
  }

  std::string_view column_type(std::size_t column) { return type_name_ = type_name(fields_.at(column)); }

  void fetch(sluice_batch& batch) {
    if (!result_) return;
    MYSQL_ROW cells = mysql_fetch_row(result_.get());
    if (!cells) {
      if (mysql_errno(link_.get()) != 0) throw failure(link_.get());
      return;
    }
    const unsigned long* sizes = mysql_fetch_lengths(result_.get());
    for (std::size_t column = 0; column < row_.size(); ++column) {
      row_[column] = {cells[column], sizes[column], cells[column] ? kinds_[column] : SLUICE_NULL};
    }
    batch.cells = row_.data();
    batch.row_count = 1;
  }

  void finish() {
    if (!result_) return;
    while (mysql_errno(link_.get()) == 0 && mysql_fetch_row(result_.get())) {
    }
    const bool stopped = mysql_errno(link_.get()) != 0;
    if (stopped && failure(link_.get()).kind == SLUICE_ERROR_BROKEN) throw failure(link_.get());
    result_.reset();
    // A warning is the only sign that GROUP_CONCAT or a cast has cut a value. A statement that was stopped
    // has no count of them, so then they are always asked for.
    if (stopped || mysql_warning_count(link_.get()) > 0) read_warnings();
  }

  std::string_view notices() noexcept { return notices_; }

  void reset() {
    finish();
    require_armed();
    // mysql_reset_connection sends the same, but waits for the answer.
    if (link_->methods->db_command(link_.get(), COM_RESET_CONNECTION, nullptr, 0, /*skip_answer=*/1, nullptr) != 0) {
      throw failure(link_.get());
    }
    send(arming_);
    unread_answers_ = 2;
  }

  void ping() {
    finish();
    require_armed();
    if (mysql_ping(link_.get()) != 0) throw failure(link_.get());
  }

  void cancel() {
    const Link other = login_.connect();
    // Behind a load balancer it may have reached another server, where the number is someone else's.
    if (ask(other.get(), std::string("SELECT ") + server_identity).at(0).at(0) != server_) return;
    ask(other.get(), "KILL QUERY " + std::to_string(id_));
  }

  void sever() noexcept { socket_.sever(); }

 private:
  /// Binds through variables, and returns the statement that runs the result. The binary protocol would send
  /// numbers and times in binary, and the client library's text for them is not the server's.
  std::string prepare(const sluice_request& request) {
    std::string assign = "SET @sluice = " + literal(sdk::view(request.sql));
    std::string run = "EXECUTE sluice USING ";
    for (std::size_t i = 0; i < request.parameter_count; ++i) {
      const std::string variable = "@sluice" + std::to_string(i);
      assign += ", " + variable + " = " + literal(request.parameters[i]);
      run += (i > 0 ? ", " : "") + variable;
    }
    ask(link_.get(), assign);
    ask(link_.get(), "PREPARE sluice FROM @sluice");
    return run;
  }

  void read_warnings() {
    constexpr std::size_t most = 10;
    try {
      const std::vector<Row> warnings = ask(link_.get(), "SHOW WARNINGS LIMIT " + std::to_string(most + 1));
      for (const Row& row : std::span(warnings).first(std::min(most, warnings.size()))) {
        if (row[0] != "Error") notices_ += row[0] + ' ' + row[1] + ": " + row[2] + '\n';
      }
      if (warnings.size() > most) notices_ += "Further warnings are left out.\n";
    } catch (const sdk::Failure& error) {
      if (error.kind == SLUICE_ERROR_BROKEN) throw;
      notices_ = "The statement's warnings could not be read.\n";  // A late cancel has hit this one.
    }
  }

  void send(std::string_view sql) {
    if (mysql_send_query(link_.get(), sql.data(), sql.size()) != 0) throw failure(link_.get());
  }

  void await() {
    if (mysql_read_query_result(link_.get()) != 0) throw failure(link_.get());
  }

  void require_armed() {
    for (; unread_answers_ > 0; --unread_answers_) {
      if (mysql_read_query_result(link_.get()) == 0) continue;
      throw sdk::Failure{mysql_error(link_.get()), SLUICE_ERROR_BROKEN};
    }
  }

  const Login login_;
  Link link_;
  sdk::SocketHandle socket_;
  const unsigned long id_;
  const std::uint32_t limit_ms_;
  std::string version_, database_, server_, arming_;
  int unread_answers_ = 0;

  Result result_;
  std::vector<MYSQL_FIELD> fields_;  ///< Their texts last only as long as `result_`.
  std::vector<std::int32_t> kinds_;
  std::vector<sluice_value> row_;
  std::string type_name_, notices_;
};

}  // namespace
}  // namespace sluice::mysql

const sluice_driver* sluice_driver_entry() {
  static const std::string version = std::string("libmariadb ") + mysql_get_client_info();
  static const sluice_driver driver = [] {
    mysql_library_init(0, nullptr, nullptr);
    return sluice::sdk::make_driver<sluice::mysql::Connection>({
        .name = "MySQL or MariaDB",
        .version = version.c_str(),
        .schemes = "mysql mariadb",
        .dialect = "mysql",
        .quote = "`",
    });
  }();
  return &driver;
}
