// The connector cannot reset a session, and no SQL clears all that a stored function can leave in one. So a
// session that has run a caller's statement is replaced by a new one.
#include <atomic>
#include <optional>
#include <utility>

#include "column.hpp"
#include "engines/mysql.hpp"
#include "link.hpp"

namespace sluice::cppconn {
namespace {

using mysql::Profile;

class Connection {
 public:
  explicit Connection(const sluice_login& login) : url_(login), limit_ms_(login.statement_limit_ms) {
    mysql::require_tls_offer(url_, [&](const mysql::Url& url) { Link(url, patience_seconds()); });
    link_.emplace(url_, patience_seconds());
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() {
    // Freeing a result reads the rest of it.
    try {
      if (rows_) cancel();
    } catch (...) {
      // The statement's limit in the server ends it instead.
    }
  }

  void describe(sluice_session& session) {
    const bool is_mariadb = link_->ask("SELECT VERSION() LIKE '%MariaDB%'").at(0).at(0) == "1";
    facts_query_ = Profile::query(is_mariadb) + ", CONNECTION_ID()";
    facts_ = read_facts();
    profile_.emplace(facts_, limit_ms_, url_.time_zone);
    profile_->describe(session);
    link_->ask(profile_->arming());
  }

  std::size_t execute(const sluice_request& request) {
    finish();
    used_ = true;
    if (request.parameter_count == 0) return start(sdk::view(request.sql));
    const std::vector<std::string> statements = mysql::bound(request);
    for (const std::string& sql : std::span(statements).first(statements.size() - 1)) link_->ask(sql);
    return start(statements.back());
  }

  std::size_t lookup(const sluice_lookup& lookup) {
    finish();
    return start(mysql::catalog_query(lookup));
  }

  std::string_view column_name(std::size_t column) noexcept { return columns_[column].name(); }
  std::string_view column_type(std::size_t column) { return columns_.at(column).type(); }

  void fetch(sluice_batch& batch) {
    if (!advance()) return;
    for (std::size_t column = 0; column < row_.size(); ++column) row_[column] = columns_[column].read(*rows_);
    batch.cells = row_.data();
    batch.row_count = 1;
  }

  void finish() {
    try {
      while (advance()) continue;
    } catch (const sdk::Failure& error) {
      if (error.kind == SLUICE_ERROR_BROKEN) throw;
    }
    // The connector's count of warnings dates from before the first row, so they are always asked for.
    if (std::exchange(may_have_warnings_, false)) {
      notices_ = mysql::warnings([this](const std::string& sql) { return link_->ask(sql); });
    }
  }

  std::string_view notices() noexcept { return notices_; }

  void reset() {
    finish();
    // The server ends a closed session in its own time, and the next caller must not meet its locks.
    link_->ask("ROLLBACK");
    if (!std::exchange(used_, false)) return;
    link_->ask("DO RELEASE_ALL_LOCKS()");
    link_.reset();
    link_.emplace(url_, patience_seconds());
    if (read_facts() != facts_) throw sdk::Failure{"the server or its settings changed", SLUICE_ERROR_BROKEN};
    link_->ask(profile_->arming());
  }

  void ping() {
    finish();
    link_->ask("DO 0");
  }

  void begin() {
    finish();
    used_ = true;
    for (const char* sql : mysql::begin_writing) link_->ask(sql);
  }

  void commit() {
    finish();
    link_->ask("COMMIT");
  }

  std::int64_t rows_changed() noexcept { return rows_changed_; }

  void cancel() {
    const std::string kill = "KILL QUERY " + std::to_string(id_);
    Link other(url_, url_.timeout_seconds);
    if (other.ask(Profile::identity_query).at(0).at(0) == profile_->identity()) other.ask(kill);
  }

 private:
  /// The connector does not show its socket, so this limit stands in for `sever`.
  unsigned patience_seconds() const { return (limit_ms_ + 999) / 1000; }

  /// Those of a Profile. It also learns the session's number.
  Row read_facts() {
    Row facts = link_->ask(facts_query_).at(0);
    const std::uint64_t id = std::stoull(facts.back());
    facts.pop_back();
    // On another server the number would be someone else's to `cancel`.
    if (facts_.empty() || facts == facts_) id_ = id;
    return facts;
  }

  std::size_t start(std::string_view sql) {
    notices_.clear();
    columns_.clear();
    rows_ = link_->start(sql);
    may_have_warnings_ = used_;
    rows_changed_ = rows_ ? -1 : link_->rows_changed();
    const unsigned count = rows_ ? rows_->getMetaData()->getColumnCount() : 0;
    for (unsigned number = 1; number <= count; ++number) columns_.emplace_back(*rows_->getMetaData(), number);
    row_.resize(count);
    return count;
  }

  /// Moves to the next row. `rows_` is null once the result has ended, well or badly.
  bool advance() {
    std::unique_ptr<sql::ResultSet> rows = std::move(rows_);
    if (rows && link_->next(*rows)) rows_ = std::move(rows);
    return rows_ != nullptr;
  }

  const mysql::Url url_;
  const std::uint32_t limit_ms_;
  std::optional<Link> link_;
  std::atomic<std::uint64_t> id_ = 0;
  std::string facts_query_;
  Row facts_;
  std::optional<Profile> profile_;
  bool used_ = false;

  std::unique_ptr<sql::ResultSet> rows_;
  std::vector<Column> columns_;
  std::vector<sluice_value> row_;
  std::int64_t rows_changed_ = -1;
  bool may_have_warnings_ = false;
  std::string notices_;
};

}  // namespace
}  // namespace sluice::cppconn

const sluice_driver* sluice_driver_entry() {
  static const std::string version = sluice::cppconn::connector_version();
  static const sluice_driver driver = sluice::sdk::make_driver<sluice::cppconn::Connection>({
      .name = "MySQL or MariaDB through Connector/C++",
      .version = version.c_str(),
      .schemes = "mysql+cppconn",
      .dialect = "mysql",
      .quote = "`",
  });
  return &driver;
}
