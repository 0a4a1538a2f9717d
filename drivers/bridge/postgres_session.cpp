// A page takes one round trip:
//
//   BEGIN READ ONLY; SET LOCAL ...; DECLARE ... CURSOR FOR query; FETCH ...; ROLLBACK; DEALLOCATE ALL; ...
//
// The ODBC driver parses dates, times and money and writes them anew, with losses. For it the server writes
// each row as one record, which holds its own text for every value, and the columns are asked for apart.
#include <utility>

#include "bridge/letters.hpp"
#include "bridge/plain_sql.hpp"
#include "bridge/session.hpp"
#include "engines/postgres.hpp"

namespace sluice::bridge {
namespace {

/// A library holds all the rows of one FETCH.
constexpr std::uint64_t rows_per_fetch = 1024;

/// Of what DISCARD ALL drops, these outlive a rollback. It cannot itself be sent with other statements, and
/// would undo the library's own settings.
constexpr const char* clean_up =
    "ROLLBACK;DEALLOCATE ALL;DISCARD SEQUENCES;SELECT pg_catalog.pg_advisory_unlock_all()";

/// The JDBC driver logs in with Java's time zone, which hides the server's. That of the log is the same
/// unless someone has set them apart.
constexpr const char* hidden_time_zone = R"(
  SELECT coalesce(
    (SELECT pg_catalog.substr(entry, 10) FROM pg_catalog.pg_db_role_setting, pg_catalog.unnest(setconfig) entry
     WHERE entry ILIKE 'timezone=%'
       AND setdatabase IN (0, (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database()))
       AND setrole IN (0, (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = session_user))
     ORDER BY setrole DESC, setdatabase DESC LIMIT 1),
    pg_catalog.current_setting('log_timezone'))
  FROM pg_catalog.pg_settings WHERE name = 'TimeZone' AND source = 'client')";

/// Splits `(1,,"a ""b""")` into cells.
void add_record(std::string_view record, const std::vector<Column>& columns, Cells& rows) {
  if (columns.empty()) return rows.end_cell(SLUICE_NULL);
  const char* at = record.data() + 1;
  const char* const end = record.data() + record.size() - 1;
  for (const Column& column : columns) {
    if (at > end) throw sdk::Failure{"the library has cut a row short", SLUICE_ERROR_BROKEN};
    if (*at == '"') {
      for (const char* run = ++at;; run = at + 1, at += 2) {
        while (at < end && *at != '"' && *at != '\\') ++at;
        rows.bytes().append(run, at);
        if (at + 1 >= end || (*at == '"' && at[1] != '"')) break;
      }
      rows.end_cell(SLUICE_TEXT);
      at += 2;
    } else {
      const std::string_view text(at, std::find(at, end, ','));
      // Libraries take a bit string for a truth value.
      const bool as_text = column.kind == SLUICE_BOOLEAN && text != "t" && text != "f";
      rows.add(text, text.empty() ? SLUICE_NULL : as_text ? SLUICE_TEXT : column.kind);
      at += text.size() + 1;
    }
  }
}

/// Opens a cursor on a statement that the library does not get to read.
std::string open_unseen(const std::string& cursor, const std::string& sql) {
  return "DO " + postgres_string("DECLARE c refcursor := '" + cursor +
                                 "'; BEGIN OPEN c NO SCROLL FOR EXECUTE " + postgres_string(sql) + "; END");
}

class PostgresSession : public Session {
 public:
  PostgresSession(Link& link, std::uint32_t limit_ms) : Session(link), limit_ms_(limit_ms) {}

  void describe(sluice_session& session) override {
    profile_.emplace(rows_of(link_, postgres::Profile::query).at(0), limit_ms_).describe(session);
    session.flags |= SLUICE_NUMBERED_PARAMETERS;
    backslash_escapes_ = session.flags & SLUICE_BACKSLASH_ESCAPES;
    for (const std::string& setting : profile_->settings()) settings_ += setting + ';';
    for (const Row& zone : rows_of(link_, hidden_time_zone)) {
      if (!is_among(zone[0], {"UTC", "Etc/UTC"}))
        settings_ += "SET LOCAL TimeZone = " + postgres_string(zone[0]) + ';';
    }
    settings_ += "SET LOCAL cursor_tuple_fraction = 1;";  // The plan is then the one that EXPLAIN shows.
  }

  void execute(const sluice_request& request) override {
    query_ = plain_postgres(request, backslash_escapes_);
    notices_.clear();
    more_to_fetch_ = false;
    has_cursor_ =
        is_among(query_.verb, {"select", "values", "table"}) || (query_.verb == "with" && !writing_);
    if (is_among(query_.verb, {"abort", "begin", "commit", "copy", "end", "prepare", "rollback", "start"}))
      throw sdk::Failure{"this statement cannot be run through ODBC or JDBC", SLUICE_ERROR_READ_ONLY};

    if (has_cursor_) return start_query(request.rows_wanted);
    if (query_.has_question_mark && query_.verb != "explain")
      throw sdk::Failure{
          "the library would take an operator with ? for a placeholder; call its function instead"};
    run(unseen_if_needed("sluice_rows", query_.text), /*names_types=*/true);
    columns_ = link_.columns();
  }

  void lookup(const sluice_lookup& lookup) override {
    execute(sdk::request(postgres::catalog_query(lookup)));
  }

  void read(Cells& rows) override {
    if (!has_cursor_) return link_.read(rows);
    read_fetched(rows);
    if (!rows.empty() || !more_to_fetch_ || std::exchange(fetched_, 0) < rows_per_fetch) return;
    close_command();
    link_.run({fetch(rows_per_fetch)});
    read_fetched(rows);
  }

  void finish() override {
    close_command();
    rows_changed_ = writing_ ? link_.rows_changed() : -1;
    if (writing_ && has_cursor_) rows_of(link_, "CLOSE ALL");
  }

  /// A library knows few types by name, and calls them what it likes.
  const std::string& column_type(std::size_t column) override {
    if (!has_cursor_ || !columns_.at(column).type.empty()) return columns_.at(column).type;
    std::string names, types;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      names += (i > 0 ? ",c" : "c") + std::to_string(i);
      types += (i > 0 ? ",pg_catalog.pg_typeof(c" : "pg_catalog.pg_typeof(c") + std::to_string(i) +
               ")::pg_catalog.text";
    }
    more_to_fetch_ = false;
    const std::string sql = "SELECT " + types + " FROM (SELECT) one LEFT JOIN (" + query_.text + ") sluice(" +
                            names + ") ON false";
    run(unseen_if_needed("sluice_types", sql));
    const Row row = rest_of(link_).at(0);
    for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i].type = row.at(i);
    return columns_[column].type;
  }

  std::vector<std::string> notices() const override { return notices_; }
  std::int64_t rows_changed() const override { return rows_changed_; }

  void reset() override {
    records_.clear();
    if (!in_transaction_) return;
    // A commit can leave settings, temporary tables and more, which only a new session is sure to be without.
    if (std::exchange(committed_, false)) {
      link_.reconnect();
    } else {
      rows_of(link_, clean_up);
    }
    in_transaction_ = writing_ = false;
  }

  void ping() override {
    if (!writing_) reset();
    Session::ping();
  }

  void begin() override {
    reset();
    in_transaction_ = writing_ = true;
    rows_of(link_, "BEGIN READ WRITE;" + settings_);
  }

  /// After an error COMMIT rolls back without a word, but the query before it fails.
  void commit() override {
    rows_of(link_, "SELECT 1;COMMIT");
    committed_ = true;
  }

  void interpret(sdk::Failure& failure) const override {
    const std::string& state = failure.sqlstate;
    if (state == "25006") failure.kind = SLUICE_ERROR_READ_ONLY;
    if (state == "42P01") failure.kind = SLUICE_ERROR_UNKNOWN_TABLE;
    if (state == "42703") failure.kind = SLUICE_ERROR_UNKNOWN_COLUMN;
    if (state.starts_with("57P") || failure.message.starts_with("FATAL: "))
      failure.kind = SLUICE_ERROR_BROKEN;
    failure.vendor_code = 0;

    // A position would count what surrounds the statement.
    std::string& message = failure.message;
    if (message.starts_with("ERROR: ")) message.erase(0, message.find(' ') + 1);
    for (const char* tail : {";\nError while ", "\n  Position: ", "\n  Where: ", "\nCONTEXT: "})
      message.erase(std::min(message.size(), message.rfind(tail)));
    for (const std::string_view label : {"\n  Hint: ", "\nHINT: "}) {
      if (const std::size_t at = message.rfind(label); at != message.npos) {
        failure.hint = message.substr(at + label.size());
        message.erase(at);
      }
    }
  }

 private:
  void start_query(std::uint64_t rows_wanted) {
    more_to_fetch_ = rows_wanted > rows_per_fetch;
    fetched_ = 0;
    const std::string first_rows = fetch(std::clamp<std::uint64_t>(rows_wanted, 1, rows_per_fetch));
    if (link_.passes_through()) {
      run(declare("sluice_rows", query_.text) + first_rows);
      columns_ = link_.columns();
      return;
    }

    // The columns come with one more, since a result that has none is passed over.
    const std::string from = " FROM (" + query_.text + ") sluice";
    run(unseen_if_needed("sluice_columns", "SELECT *, 1" + from + " WHERE false") + ';' +
        declare("sluice_rows", "SELECT ROW(sluice.*)::pg_catalog.text" + from) + first_rows);
    if (link_.columns().empty()) throw sdk::Failure{"the library has lost a result", SLUICE_ERROR_BROKEN};
    columns_.assign(link_.columns().begin(), link_.columns().end() - 1);
    for (Column& column : columns_) {
      if (column.kind == SLUICE_BINARY) column.kind = SLUICE_TEXT;
    }
    link_.next_result();
  }

  void read_fetched(Cells& rows) {
    if (link_.passes_through()) {
      link_.read(rows);
    } else {
      records_.clear();
      link_.read(records_);
      for (const sluice_value& record : records_.values()) add_record(sdk::view(record), columns_, rows);
    }
    fetched_ += rows.size() / std::max<std::size_t>(1, columns_.size());
  }

  /// Outside `begin`, the statements get a transaction of their own, which ends with them if nothing is left
  /// to fetch.
  void run(const std::string& statements, bool names_types = false) {
    if (writing_) return link_.run({.sql = statements, .names_types = names_types});
    reset();
    const bool ends = !more_to_fetch_ && !names_types;
    in_transaction_ = true;
    link_.run({.sql = "BEGIN READ ONLY;" + settings_ + statements + (ends ? std::string(";") + clean_up : ""),
               .names_types = names_types});
    in_transaction_ = !ends;
  }

  std::string declare(const std::string& cursor, const std::string& sql) const {
    return (query_.has_question_mark ? open_unseen(cursor, sql)
                                     : "DECLARE " + cursor + " NO SCROLL CURSOR FOR " + sql) +
           ';';
  }

  std::string unseen_if_needed(const std::string& cursor, const std::string& sql) const {
    return query_.has_question_mark ? declare(cursor, sql) + "FETCH ALL FROM " + cursor + ";CLOSE " + cursor
                                    : sql;
  }

  static std::string fetch(std::uint64_t rows) {
    return "FETCH " + std::to_string(rows) + " FROM sluice_rows";
  }

  void close_command() {
    link_.close();
    notices_.insert(notices_.end(), link_.warnings().begin(), link_.warnings().end());
    notices_.resize(std::min<std::size_t>(notices_.size(), 100));
  }

  const std::uint32_t limit_ms_;
  std::optional<postgres::Profile> profile_;
  bool backslash_escapes_ = false;
  std::string settings_;

  bool in_transaction_ = false;
  bool writing_ = false;
  bool committed_ = false;

  PlainSql query_;
  bool has_cursor_ = false;
  bool more_to_fetch_ = false;
  std::uint64_t fetched_ = 0;  ///< Of the last FETCH.
  Cells records_;
  std::vector<std::string> notices_;
  std::int64_t rows_changed_ = -1;
};

}  // namespace

std::unique_ptr<Session> postgres_session(Link& link, std::uint32_t statement_limit_ms) {
  return std::make_unique<PostgresSession>(link, statement_limit_ms);
}

}  // namespace sluice::bridge
