// An engine of which nothing is known but what its library reports.
#include <deque>
#include <utility>

#include "bridge/letters.hpp"
#include "bridge/plain_sql.hpp"
#include "bridge/session.hpp"
#include "bridge/standard_catalog.hpp"

namespace sluice::bridge {
namespace {

/// No sluice_lookup has more.
constexpr std::size_t catalog_columns = 11;

/// ODBC has no call that names the default schema. These cover the standard, Db2, SQL Server and Oracle.
constexpr const char* schema_queries[] = {"VALUES (CURRENT_SCHEMA)", "SELECT SCHEMA_NAME()",
                                          "SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM DUAL"};

/// H2 has no reset, but lists a session's variables, settings and temporary tables.
constexpr const char* h2_state = "SELECT * FROM INFORMATION_SCHEMA.SESSION_STATE";

class StandardSession : public Session {
 public:
  using Session::Session;

  void describe(sluice_session& session) override {
    product_ = link_.product();
    if (product_.schema.empty() && (product_.flags & SLUICE_HAS_SCHEMAS)) product_.schema = default_schema();
    link_.use(Transactions::read_only);
    if (contains(product_.name, "SQL Server")) product_.flags |= SLUICE_BRACKET_QUOTES;
    if (product_.name == "H2") when_clean_ = rows_of(link_, h2_state);
    session.engine = sdk::text(product_.name);
    session.version = sdk::text(product_.version);
    session.dialect = sdk::text("standard");
    session.catalog = sdk::text(product_.catalog);
    session.schema = sdk::text(product_.schema);
    session.quote = sdk::text(trimmed(product_.quote));
    session.flags = product_.flags;
  }

  void execute(const sluice_request& request) override {
    PlainSql sql = plain_standard(sdk::view(request.sql), product_.flags & SLUICE_BRACKET_QUOTES);
    // The engine may have no read-only mode, and may commit a change of the schema at once.
    if (!writing_ &&
        !is_among(sql.verb, {"describe", "explain", "select", "show", "table", "values", "with"}))
      throw sdk::Failure{"only a query can be run on a source that is read", SLUICE_ERROR_READ_ONLY};
    answer_.reset();
    // HSQLDB can only stop a statement inside a transaction, and starts none for one that reads no table.
    if (product_.name.starts_with("HSQL") && !writing_) {
      link_.end_transaction(/*commit=*/false);
      rows_of(link_, "START TRANSACTION READ ONLY");
    }
    sql_ = std::move(sql.text);
    link_.run({.sql = sql_,
               .parameters = sdk::parameters(request),
               .most_rows = writing_ ? UINT64_MAX : request.rows_wanted,
               .names_types = true,
               .only_query = !writing_});
    columns_ = link_.columns();
  }

  void lookup(const sluice_lookup& lookup) override {
    const std::vector<Row> rows = standard_catalog(link_, product_, lookup);
    answer_.emplace(rows.begin(), rows.end());
    columns_.assign(catalog_columns, {});
  }

  void read(Cells& rows) override {
    if (!answer_) return link_.read(rows);
    for (; !answer_->empty() && !rows.full(); answer_->pop_front()) {
      answer_->front().resize(catalog_columns);
      for (const std::string& text : answer_->front())
        rows.add(text, text.empty() ? SLUICE_NULL : SLUICE_TEXT);
    }
  }

  void reset() override {
    link_.close();
    const bool is_littered = when_clean_ && rows_of(link_, h2_state) != *when_clean_;
    link_.end_transaction(/*commit=*/false);
    if (is_littered) link_.reconnect();
    if (std::exchange(writing_, false) || is_littered) link_.use(Transactions::read_only);
  }

  void ping() override {
    if (!link_.is_alive()) throw sdk::Failure{"the connection is closed", SLUICE_ERROR_BROKEN};
  }

  void begin() override {
    reset();
    writing_ = true;
    link_.use(Transactions::read_write);
  }

  void commit() override { link_.end_transaction(/*commit=*/true); }

  void interpret(sdk::Failure& failure) const override {
    const std::string& state = failure.sqlstate;
    if (state == "25006") failure.kind = SLUICE_ERROR_READ_ONLY;
    if (is_among(state, {"42S02", "42S03", "42S04", "42704", "42X05", "42P01"}))
      failure.kind = SLUICE_ERROR_UNKNOWN_TABLE;
    if (is_among(state, {"42S22", "42703", "42X04"})) failure.kind = SLUICE_ERROR_UNKNOWN_COLUMN;
    // HSQLDB has one error for every name that it does not find.
    if (const std::string_view words = "object not found: "; contains(failure.message, words)) {
      const std::string name = lowered(failure.message.substr(failure.message.find(words) + words.size()));
      failure.kind = follows_from(name.substr(0, name.find(" in statement"))) ? SLUICE_ERROR_UNKNOWN_TABLE
                                                                              : SLUICE_ERROR_UNKNOWN_COLUMN;
    }
    failure.message.erase(std::min(failure.message.size(), failure.message.find("; SQL statement:\n")));
  }

 private:
  bool follows_from(const std::string& name) const {
    std::string sql = lowered(sql_);
    std::erase_if(sql, [](char c) { return c == '"' || contains(spaces, {&c, 1}); });
    return contains(sql, "from" + name) || contains(sql, "join" + name);
  }

  std::string default_schema() {
    for (const char* sql : schema_queries) {
      try {
        if (const auto rows = rows_of(link_, sql); !rows.empty()) return std::string(trimmed(rows[0].at(0)));
      } catch (const sdk::Failure& failure) {
        if (failure.kind == SLUICE_ERROR_BROKEN) throw;
      }
    }
    // Some sources have a single schema and no function to name it.
    const auto tables =
        standard_catalog(link_, product_, {sizeof(sluice_lookup), SLUICE_LOOKUP_TABLES, {}, nullptr, 0});
    const auto in_first = [&](const Row& table) { return table[0] == tables[0][0]; };
    return !tables.empty() && std::ranges::all_of(tables, in_first) ? tables[0][0] : "";
  }

  Product product_;
  std::string sql_;
  std::optional<std::vector<Row>> when_clean_;
  bool writing_ = false;
  std::optional<std::deque<Row>> answer_;  ///< What is left of a lookup's.
};

}  // namespace

std::unique_ptr<Session> standard_session(Link& link, std::uint32_t /*statement_limit_ms*/) {
  return std::make_unique<StandardSession>(link);
}

}  // namespace sluice::bridge
