// A reset also clears the settings that make a session safe, so it is always followed by the SET that arms
// them again. Both are sent without waiting, and their answers are read before the next statement is sent: a
// call waits for one round trip.
#include <mysql.h>

#include <optional>
#include <sluice/socket.hpp>
#include <vector>

#include "engines/mysql.hpp"
#include "login.hpp"
#include "types.hpp"

namespace sluice::mysql {
namespace {

using Result = sdk::Owned<MYSQL_RES, mysql_free_result>;
using Row = std::vector<std::string>;

sdk::Failure failure(MYSQL* link) {
  return {.message = mysql_error(link),
          .kind = error_kind(mysql_errno(link), mysql_sqlstate(link)),
          .sqlstate = mysql_sqlstate(link),
          .vendor_code = static_cast<int>(mysql_errno(link))};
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

Link first_link(const Url& url) {
  require_tls_offer(url, log_in);
  return log_in(url);
}

class Connection {
 public:
  explicit Connection(const sluice_login& login)
      : url_(login),
        link_(first_link(url_)),
        socket_(mysql_get_socket(link_.get())),
        id_(mysql_thread_id(link_.get())),
        limit_ms_(login.statement_limit_ms) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() {
    if (result_) sever();  // Freeing a result reads the rest of it.
  }

  void describe(sluice_session& session) {
    profile_.emplace(ask(link_.get(), Profile::query(mariadb_connection(link_.get()))).at(0), limit_ms_,
                     url_.time_zone);
    profile_->describe(session);
    reset();
    require_armed();
  }

  std::size_t execute(const sluice_request& request) {
    finish();
    require_armed();
    notices_ = profile_->standing_notice();
    send(request.parameter_count == 0 ? sdk::view(request.sql) : bind(request));
    await();
    rows_changed_ = mysql_field_count(link_.get()) == 0
                        ? static_cast<std::int64_t>(mysql_affected_rows(link_.get()))
                        : -1;
    result_.reset(mysql_use_result(link_.get()));
    if (!result_ && mysql_field_count(link_.get()) > 0) throw failure(link_.get());

    const std::span fields(result_ ? mysql_fetch_fields(result_.get()) : nullptr,
                           mysql_field_count(link_.get()));
    fields_.assign(fields.begin(), fields.end());
    row_.resize(fields.size());
    kinds_.resize(fields.size());
    bits_.resize(fields.size());
    std::ranges::transform(fields, kinds_.begin(), kind_of);
    if (!result_ && mysql_warning_count(link_.get()) > 0) note_warnings();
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
      if (row_[column].kind == SLUICE_BINARY && fields_[column].type == MYSQL_TYPE_BIT) {
        row_[column] = sdk::value(bytes_of_bits(fields_[column], mariadb_connection(link_.get()),
                                                sdk::view(row_[column]), bits_[column]),
                                  SLUICE_BINARY);
      }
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
    if (stopped || mysql_warning_count(link_.get()) > 0) note_warnings();
  }

  std::string_view notices() noexcept { return notices_; }

  void reset() {
    finish();
    require_armed();
    // mysql_reset_connection sends the same, but waits for the answer.
    if (link_->methods->db_command(link_.get(), COM_RESET_CONNECTION, nullptr, 0, /*skip_answer=*/1,
                                   nullptr) != 0) {
      throw failure(link_.get());
    }
    send(profile_->arming());
    unread_answers_ = 2;
  }

  void ping() {
    finish();
    require_armed();
    if (mysql_ping(link_.get()) != 0) throw failure(link_.get());
  }

  void begin() {
    finish();
    require_armed();
    for (const char* sql : begin_writing) ask(link_.get(), sql);
  }

  void commit() {
    finish();
    ask(link_.get(), "COMMIT");
  }

  std::int64_t rows_changed() noexcept { return rows_changed_; }

  void cancel() {
    const Link other = log_in(url_);
    if (ask(other.get(), Profile::identity_query).at(0).at(0) != profile_->identity()) return;
    ask(other.get(), "KILL QUERY " + std::to_string(id_));
  }

  void sever() noexcept { socket_.sever(); }

 private:
  /// Returns the statement that is left to run.
  std::string bind(const sluice_request& request) {
    std::vector<std::string> statements = bound(request);
    for (const std::string& sql : std::span(statements).first(statements.size() - 1)) ask(link_.get(), sql);
    return std::move(statements.back());
  }

  void note_warnings() {
    notices_ += warnings([&](const std::string& sql) { return ask(link_.get(), sql); });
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

  const Url url_;  ///< A statement can only be cancelled from a second connection.
  Link link_;
  sdk::SocketHandle socket_;
  const unsigned long id_;
  const std::uint32_t limit_ms_;
  std::optional<Profile> profile_;
  int unread_answers_ = 0;

  Result result_;
  std::vector<MYSQL_FIELD> fields_;  ///< Their texts last only as long as `result_`.
  std::vector<std::int32_t> kinds_;
  std::vector<sluice_value> row_;
  std::vector<std::string> bits_;
  std::int64_t rows_changed_ = -1;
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
