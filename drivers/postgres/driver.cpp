// A statement travels in one pipeline with all that surrounds it, so a call is one round trip:
//
//   BEGIN READ ONLY; SET LOCAL ...; the statement; ROLLBACK; DISCARD ALL; Sync
//
// With a single Sync, PgBouncer keeps all of it on one server connection.
#include <array>
#include <charconv>
#include <cstdlib>
#include <map>
#include <optional>
#include <sluice/socket.hpp>
#include <utility>
#include <vector>

#include "engines/postgres.hpp"
#include "login.hpp"

namespace sluice::postgres {
namespace {

using Result = sdk::Owned<PGresult, PQclear>;

constexpr Oid first_user_oid = 16384;
constexpr std::size_t most_notice_bytes = 4096;

std::int32_t kind_of(Oid type) {
  enum : Oid {
    boolean = 16,
    int8 = 20,
    int2 = 21,
    int4 = 23,
    oid = 26,
    float4 = 700,
    float8 = 701,
    numeric = 1700
  };
  switch (type) {
    case boolean:
      return SLUICE_BOOLEAN;
    case int2:
    case int4:
    case int8:
    case oid:
    case float4:
    case float8:
    case numeric:
      return SLUICE_NUMBER;
    default:
      return SLUICE_TEXT;
  }
}

std::string field(const PGresult* result, int code) {
  const char* text = PQresultErrorField(result, code);
  return text ? text : "";
}

class Connection {
 public:
  explicit Connection(const sluice_login& login)
      : link_(log_in(login)),
        socket_(PQsocket(link_.get())),
        canceller_(PQgetCancel(link_.get())),
        limit_ms_(login.statement_limit_ms),
        // A database without an encoding may hold any bytes, and would refuse to send some of them as UTF-8.
        encoding_(reported("server_encoding") == "SQL_ASCII" ? "SQL_ASCII" : "UTF8") {
    PQsetNoticeReceiver(
        link_.get(), [](void* self, const PGresult* notice) { static_cast<Connection*>(self)->note(notice); },
        this);
    require(PQenterPipelineMode(link_.get()));
  }

  void describe(sluice_session& session) {
    Profile profile(first_row(Profile::query), limit_ms_);
    profile_.emplace(std::move(profile)).describe(session);
    session.flags |= SLUICE_NUMBERED_PARAMETERS;
  }

  std::size_t execute(const sluice_request& request) {
    notices_.clear();
    rows_changed_ = -1;
    start(request);
    const auto count = static_cast<std::size_t>(PQnfields(result_.get()));
    types_.resize(count);
    kinds_.resize(count);
    row_.resize(count);
    for (std::size_t column = 0; column < count; ++column) {
      types_[column] = PQftype(result_.get(), static_cast<int>(column));
      kinds_[column] = kind_of(types_[column]);
    }
    type_names_.erase(type_names_.lower_bound(first_user_oid), type_names_.end());  // They can be renamed.
    return count;
  }

  std::size_t lookup(const sluice_lookup& lookup) { return execute(sdk::request(catalog_query(lookup))); }

  std::string_view column_name(std::size_t column) noexcept {
    return PQfname(result_.get(), static_cast<int>(column));
  }

  std::string_view column_type(std::size_t column) {
    if (!type_names_.contains(types_.at(column))) {
      std::string sql;
      for (const Oid type : types_) {
        sql +=
            (sql.empty() ? "SELECT " : ", ") + ("pg_catalog.format_type(" + std::to_string(type) + ", -1)");
      }
      const std::vector<std::string> names = first_row(sql);
      for (std::size_t i = 0; i < types_.size(); ++i) type_names_[types_[i]] = names[i];
    }
    return type_names_[types_[column]];
  }

  void fetch(sluice_batch& batch) {
    if (!std::exchange(result_unread_, false)) advance();
    const PGresult* result = result_.get();
    if (PQresultStatus(result) != PGRES_SINGLE_TUPLE) return;
    for (std::size_t column = 0; column < row_.size(); ++column) {
      const int index = static_cast<int>(column);
      const auto size = static_cast<std::size_t>(PQgetlength(result, 0, index));
      const bool is_null = size == 0 && PQgetisnull(result, 0, index);
      row_[column] = {PQgetvalue(result, 0, index), size, is_null ? SLUICE_NULL : kinds_[column]};
    }
    batch.cells = row_.data();
    batch.row_count = 1;
  }

  void finish() {
    result_.reset();
    while (awaiting_sync_) {
      const Result result(PQgetResult(link_.get()));
      if (!result) {
        if (PQstatus(link_.get()) != CONNECTION_OK) throw failure(nullptr);
        continue;
      }
      const ExecStatusType status = PQresultStatus(result.get());
      if (status == PGRES_TUPLES_OK) count_changes(result.get());
      if (status == PGRES_PIPELINE_SYNC) awaiting_sync_ = false;
      if (status == PGRES_FATAL_ERROR || status == PGRES_PIPELINE_ABORTED) unclean_ = true;
    }
  }

  std::string_view notices() noexcept { return notices_; }

  /// An error makes the server skip the rest of its pipeline; otherwise all is done already.
  void reset() {
    finish();
    if (!unclean_ && !writing_) return;
    unclean_ = writing_ = false;
    if (PQtransactionStatus(link_.get()) != PQTRANS_IDLE) send("ROLLBACK");
    send("DISCARD ALL");
    sync();
    finish();
    if (unclean_) throw sdk::Failure{"the session could not be reset", SLUICE_ERROR_BROKEN};
  }

  void ping() {
    finish();
    sync();
    finish();
  }

  void begin() {
    reset();
    writing_ = true;
    const std::size_t commands = send_begin("BEGIN READ WRITE");
    sync();
    skip(commands);
    finish();
  }

  void commit() {
    finish();
    send("COMMIT");
    sync();
    advance();
    const bool committed = std::string_view(PQcmdStatus(result_.get())) == "COMMIT";
    finish();
    if (!committed) throw sdk::Failure{"a statement failed, so the transaction was rolled back"};
  }

  std::int64_t rows_changed() noexcept { return rows_changed_; }

  void cancel() {
    std::array<char, 256> ignored{};
    PQcancel(canceller_.get(), ignored.data(), ignored.size());
  }

  void sever() noexcept { socket_.sever(); }

 private:
  /// Sends the pipeline, and reads up to the statement's first result.
  void start(const sluice_request& request) {
    const std::string sql(sdk::view(request.sql));
    std::vector<std::string> texts;
    std::vector<const char*> values;
    texts.reserve(request.parameter_count);
    for (const sluice_value& parameter : sdk::parameters(request)) {
      const std::string& text = texts.emplace_back(sdk::view(parameter));
      if (text.find('\0') != std::string::npos) throw sdk::Failure{"a parameter holds the character NUL"};
      values.push_back(parameter.kind == SLUICE_NULL ? nullptr : text.c_str());
    }
    if (values.size() > UINT16_MAX) throw sdk::Failure{"a statement can have at most 65535 parameters"};

    finish();
    if (!writing_) reset();
    std::size_t ahead = writing_ ? 0 : send_begin("BEGIN READ ONLY");
    if (profile_ && sql.find('\\') != std::string::npos) ahead += send(profile_->backslash_setting());
    send(sql.c_str(), values);
    if (!writing_) {
      send("ROLLBACK");
      send("DISCARD ALL");
    }
    sync();

    skip(ahead);
    require(PQsetSingleRowMode(link_.get()));
    advance();
    result_unread_ = true;
  }

  /// Returns the number of commands.
  std::size_t send_begin(const char* begin) {
    std::size_t count = send(begin);
    if (profile_) {
      for (const std::string& setting : profile_->settings()) count += send(setting.c_str());
    }
    // Through PgBouncer, a reset goes back to the server's default.
    if (reported("client_encoding") != encoding_)
      count += send(("SET LOCAL client_encoding = " + encoding_).c_str());
    return count;
  }

  void skip(std::size_t commands) {
    for (; commands > 0; --commands) {
      advance();
      result_.reset(PQgetResult(link_.get()));  // The null that ends each command's results.
    }
  }

  void count_changes(PGresult* result) {
    const std::string_view digits = PQcmdTuples(result);
    if (writing_ && !digits.empty())
      std::from_chars(digits.data(), digits.data() + digits.size(), rows_changed_);
  }

  std::vector<std::string> first_row(std::string_view sql) {
    start(sdk::request(sql));
    std::vector<std::string> row(static_cast<std::size_t>(PQnfields(result_.get())));
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = PQgetvalue(result_.get(), 0, static_cast<int>(i));
    finish();
    return row;
  }

  /// Queues a command and returns 1. The extended protocol refuses several statements in one.
  std::size_t send(const char* sql, std::span<const char* const> values = {}) {
    require(PQsendQueryParams(link_.get(), sql, static_cast<int>(values.size()), nullptr, values.data(),
                              nullptr, nullptr, 0));
    return 1;
  }

  void sync() {
    require(PQpipelineSync(link_.get()));
    awaiting_sync_ = true;
  }

  void advance() {
    result_.reset();  // First, so that the next row takes the same memory.
    result_.reset(PQgetResult(link_.get()));
    const ExecStatusType status = PQresultStatus(result_.get());
    if (status == PGRES_SINGLE_TUPLE) return;
    if (status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK) return count_changes(result_.get());
    unclean_ = true;
    throw failure(result_.get());
  }

  void require(int succeeded) const {
    if (!succeeded) throw failure(nullptr);
  }

  sdk::Failure failure(const PGresult* result) const {
    const std::string state = field(result, PG_DIAG_SQLSTATE);
    if (state.empty()) return {complaint(link_.get()), SLUICE_ERROR_BROKEN};

    sdk::Failure error{.message = field(result, PG_DIAG_MESSAGE_PRIMARY), .sqlstate = state};
    if (const std::string detail = field(result, PG_DIAG_MESSAGE_DETAIL); !detail.empty()) {
      error.message += ". " + detail;
    }
    error.hint = field(result, PG_DIAG_MESSAGE_HINT);
    error.position = static_cast<std::uint32_t>(std::atoi(field(result, PG_DIAG_STATEMENT_POSITION).c_str()));
    if (state == "25006") error.kind = SLUICE_ERROR_READ_ONLY;
    if (state == "42P01") error.kind = SLUICE_ERROR_UNKNOWN_TABLE;
    if (state == "42703") error.kind = SLUICE_ERROR_UNKNOWN_COLUMN;
    if (field(result, PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR") error.kind = SLUICE_ERROR_BROKEN;
    return error;
  }

  void note(const PGresult* notice) {
    if (notices_.size() >= most_notice_bytes) return;
    notices_ += field(notice, PG_DIAG_SEVERITY) + ": " +
                field(notice, PG_DIAG_MESSAGE_PRIMARY).substr(0, most_notice_bytes) + '\n';
    if (notices_.size() >= most_notice_bytes) notices_ += "Any further notices are left out.\n";
  }

  std::string_view reported(const char* setting) const {
    const char* value = PQparameterStatus(link_.get(), setting);
    return value ? value : "";
  }

  Link link_;
  sdk::SocketHandle socket_;
  sdk::Owned<PGcancel, PQfreeCancel> canceller_;
  std::uint32_t limit_ms_;
  std::string encoding_;
  std::optional<Profile> profile_;
  std::map<Oid, std::string> type_names_;

  Result result_;
  bool result_unread_ = false;
  bool awaiting_sync_ = false;
  bool unclean_ = false;
  bool writing_ = false;
  std::int64_t rows_changed_ = -1;
  std::vector<Oid> types_;
  std::vector<std::int32_t> kinds_;
  std::vector<sluice_value> row_;
  std::string notices_;
};

}  // namespace
}  // namespace sluice::postgres

const sluice_driver* sluice_driver_entry() {
  static const std::string version =
      "libpq " + std::to_string(PQlibVersion() / 10000) + '.' + std::to_string(PQlibVersion() % 10000);
  static const sluice_driver driver = sluice::sdk::make_driver<sluice::postgres::Connection>({
      .name = "PostgreSQL",
      .version = version.c_str(),
      .schemes = "postgres postgresql",
      .dialect = "postgres",
      .quote = "\"",
  });
  return &driver;
}
