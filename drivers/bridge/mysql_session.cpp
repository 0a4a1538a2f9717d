#include <atomic>
#include <sluice/url.hpp>
#include <utility>

#include "bridge/letters.hpp"
#include "bridge/session.hpp"
#include "engines/mysql.hpp"

namespace sluice::bridge {
namespace {

/// In MariaDB, its answer changes if a statement leaves a lock, a variable or a setting behind.
constexpr const char* leftovers = R"(
  SELECT RELEASE_ALL_LOCKS(), (SELECT COUNT(*) FROM information_schema.user_variables), SUM(variable_value)
  FROM information_schema.session_status WHERE variable_name IN ('COM_SET_OPTION', 'COM_CREATE_TEMPORARY_TABLE'))";

/// MariaDB's ODBC driver drops the comments that a statement starts with, even those that the server runs.
void require_no_leading_code(std::string_view sql) {
  for (sql = trimmed(sql); sql.starts_with("/*") || sql.starts_with("--") || sql.starts_with('#');
       sql = trimmed(sql)) {
    if (sql.starts_with("/*!") || sql.starts_with("/*M!") || sql.starts_with("/*/"))
      throw sdk::Failure{"the library would misread the comment that the statement starts with"};
    const std::string_view end = sql.starts_with("/*") ? "*/" : "\n";
    sql.remove_prefix(std::min(sql.size() - end.size(), sql.find(end)) + end.size());
  }
}

/// Lowers the count of a final `LIMIT count`, `LIMIT skip, count` or `LIMIT count OFFSET skip`. It changes
/// only digits, so the statement reads as before.
std::string with_limit_at_most(std::string_view sql, std::uint64_t rows) {
  std::string_view head = trimmed(sql);
  const auto take_digits = [&] {
    const std::string_view digits = head.substr(head.find_last_not_of("0123456789") + 1);
    head = trimmed(head.substr(0, head.size() - digits.size()));
    return digits;
  };
  const auto take = [&](std::string_view word) {
    if (head.size() < word.size() || lowered(head.substr(head.size() - word.size())) != word) return false;
    head = trimmed(head.substr(0, head.size() - word.size()));
    return true;
  };
  std::string_view count = take_digits();
  if (take("offset")) count = take_digits();
  if (take(",")) take_digits();
  std::uint64_t number = 0;
  std::from_chars(count.begin(), count.end(), number);
  const bool is_limit = number > rows && head.size() > 5 &&
                        contains(" \t\r\n)", head.substr(head.size() - 6, 1)) &&
                        contains(" \t\r\n,", {count.data() - 1, 1}) && take("limit");
  std::string limited(sql);
  if (is_limit)
    limited.replace(static_cast<std::size_t>(count.data() - sql.data()), count.size(), std::to_string(rows));
  return limited;
}

class MysqlSession : public Session {
 public:
  MysqlSession(Link& link, std::uint32_t limit_ms) : Session(link), limit_ms_(limit_ms) {}

  void describe(sluice_session& session) override {
    // A library that prepares each statement cannot send two.
    if (link_.passes_through() && succeeds("SELECT 1; SELECT 2"))
      throw sdk::Failure{
          "the connection accepts several statements at once; take that option out of its URL"};
    rows_of(link_, "SET sql_mode = @@global.sql_mode");  // Libraries add modes of their own.
    is_mariadb_ = contains(rows_of(link_, "SELECT VERSION()").at(0).at(0), "MariaDB");
    profile_.emplace(rows_of(link_, mysql::Profile::query(is_mariadb_)).at(0), limit_ms_).describe(session);
    session.quote = sdk::text("`");
    can_reset_ = link_.reset_session();
    arm();
  }

  void execute(const sluice_request& request) override {
    notices_.clear();
    used_ = true;
    Command command{.sql = sdk::view(request.sql), .names_types = true};
    std::vector<std::string> statements;
    if (!link_.passes_through()) {
      require_no_leading_code(command.sql);
      const std::uint64_t rows = writing_ ? UINT64_MAX : request.rows_wanted;
      limit_rows(rows);
      command.sql = statements.emplace_back(with_limit_at_most(command.sql, rows));
      command.parameters = sdk::parameters(request);
    } else if (request.parameter_count > 0) {
      statements = mysql::bound(request);
      for (const std::string& sql : std::span(statements).first(statements.size() - 1)) rows_of(link_, sql);
      command.sql = statements.back();
    }
    link_.run(command);
    columns_ = link_.columns();
    rows_changed_ = link_.rows_changed();
  }

  void lookup(const sluice_lookup& lookup) override { execute(sdk::request(mysql::catalog_query(lookup))); }

  /// The servers send some computed BIT values as decimal digits, and the libraries do not tell which.
  void read(Cells& rows) override {
    link_.read(rows);
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (lowered(columns_[column].type) != "bit") continue;
      const auto cells = rows.values();
      for (std::size_t at = column; at < cells.size(); at += columns_.size()) {
        if (cells[at].size == 0 ||
            sdk::view(cells[at]).find_first_not_of("0123456789") != std::string_view::npos)
          continue;
        throw sdk::Failure{"the library cannot read a BIT value of '" + columns_[column].name +
                           "' with certainty. Add 0 to the expression, to get numbers"};
      }
    }
  }

  /// A warning is the only sign that GROUP_CONCAT or a cast has cut a value, and not every library tells.
  void finish() override {
    link_.close();
    const std::string lines = std::string(profile_->standing_notice()) +
                              mysql::warnings([&](const std::string& sql) { return rows_of(link_, sql); });
    for (std::string_view rest = lines; !rest.empty();) notices_.emplace_back(sdk::take_until(rest, '\n'));
  }

  std::vector<std::string> notices() const override { return notices_; }
  std::int64_t rows_changed() const override { return rows_changed_; }

  void reset() override {
    if (!std::exchange(used_, false)) return;
    link_.close();
    if (can_reset_) {
      link_.reset_session();
    } else {
      rows_of(link_, "ROLLBACK");
      if (!writing_ && !when_clean_.empty() && rows_of(link_, leftovers) == when_clean_) return;
      link_.reconnect();
    }
    writing_ = false;
    arm();
  }

  void cancel() override {
    const auto other = link_.another();
    if (rows_of(*other, mysql::Profile::identity_query).at(0).at(0) == profile_->identity())
      rows_of(*other, "KILL QUERY " + std::to_string(id_));
  }

  void begin() override {
    used_ = writing_ = true;
    for (const char* sql : mysql::begin_writing) rows_of(link_, sql);
  }

  void interpret(sdk::Failure& failure) const override {
    failure.kind = mysql::error_kind(static_cast<unsigned>(failure.vendor_code), failure.sqlstate);
    if (failure.message.starts_with("(conn=")) failure.message.erase(0, failure.message.find(' ') + 1);
  }

 private:
  bool succeeds(std::string_view sql) {
    try {
      rows_of(link_, sql);
      return true;
    } catch (const sdk::Failure&) {
      return false;
    }
  }

  void arm() {
    // MariaDB's ODBC driver refuses a statement that starts with SET NAMES.
    rows_of(link_, replaced(profile_->arming(), "SET NAMES", "SET autocommit = 0, NAMES"));
    row_limit_ = UINT64_MAX;
    if (can_reset_ && id_ != 0) return;
    id_ = std::stoull(rows_of(link_, "SELECT CONNECTION_ID()").at(0).at(0));
    if (!can_reset_ && is_mariadb_ && succeeds(leftovers)) when_clean_ = rows_of(link_, leftovers);
  }

  /// For a library that holds the whole result. A statement's own LIMIT wins over this.
  void limit_rows(std::uint64_t rows) {
    if (std::exchange(row_limit_, rows) == rows) return;
    rows_of(link_, "SET sql_select_limit = " + std::to_string(rows));
    if (!when_clean_.empty()) when_clean_[0].back() = std::to_string(std::stoull(when_clean_[0].back()) + 1);
  }

  const std::uint32_t limit_ms_;
  std::optional<mysql::Profile> profile_;
  bool is_mariadb_ = false;
  bool can_reset_ = false;
  std::atomic<std::uint64_t> id_ = 0;
  std::vector<Row> when_clean_;  ///< The answer to `leftovers`, if the server has one.

  bool used_ = false;
  bool writing_ = false;
  std::uint64_t row_limit_ = UINT64_MAX;
  std::vector<std::string> notices_;
  std::int64_t rows_changed_ = -1;
};

}  // namespace

std::unique_ptr<Session> mysql_session(Link& link, std::uint32_t statement_limit_ms) {
  return std::make_unique<MysqlSession>(link, statement_limit_ms);
}

}  // namespace sluice::bridge
