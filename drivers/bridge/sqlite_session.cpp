// Libraries give a column one type, but in SQLite each value has its own, and they round reals to 15 digits.
// So a query is wrapped in one that writes each value as a letter for its storage class and then its text.
#include <charconv>
#include <sluice/url.hpp>
#include <utility>

#include "bridge/letters.hpp"
#include "bridge/plain_sql.hpp"
#include "bridge/session.hpp"
#include "engines/sqlite.hpp"

namespace sluice::bridge {
namespace {

/// `@` stands for the column. Libraries end a text at a NUL.
constexpr std::string_view tagged_value =
    "CASE typeof(@) WHEN 'integer' THEN 'i' || @ WHEN 'real' THEN 'r' || printf('%!.20e', @) "
    "WHEN 'blob' THEN 'b' || hex(@) "
    "WHEN 'text' THEN CASE WHEN instr(@, char(0)) THEN 'x' || hex(@) ELSE 't' || @ END END";

void add_tagged(const sluice_value& cell, Cells& rows) {
  if (cell.size == 0) return rows.end_cell(SLUICE_NULL);
  const char tag = cell.data[0];
  const std::string_view text = sdk::view(cell).substr(1);
  if (tag == 'i' || tag == 't') return rows.add(text, tag == 'i' ? SLUICE_NUMBER : SLUICE_TEXT);
  if (tag == 'r') {
    double real = 0;
    std::from_chars(text.begin(), text.end(), real);
    sqlite::Digits digits;
    return rows.add(sqlite::real_text(real, digits), SLUICE_NUMBER);
  }
  for (std::size_t at = 0; at + 1 < text.size(); at += 2) {
    unsigned char byte = 0;
    std::from_chars(&text[at], &text[at] + 2, byte, 16);
    rows.bytes() += static_cast<char>(byte);
  }
  rows.end_cell(tag == 'b' ? SLUICE_BINARY : SLUICE_TEXT);
}

const char* storage_class(const sluice_value& cell) {
  if (cell.size == 0) return "NULL";
  const char tag = cell.data[0];
  return tag == 'i' ? "INTEGER" : tag == 'r' ? "REAL" : tag == 'b' ? "BLOB" : "TEXT";
}

/// A subquery calls its second column `a` `a:1`.
void restore_repeated_names(std::vector<Column>& columns) {
  for (auto column = columns.begin(); column != columns.end(); ++column) {
    const std::size_t colon = column->name.find_last_not_of("0123456789");
    if (colon == std::string::npos || column->name[colon] != ':') continue;
    const std::string stem = column->name.substr(0, colon);
    if (std::any_of(columns.begin(), column,
                    [&](const Column& other) { return lowered(other.name) == lowered(stem); }))
      column->name = stem;
  }
}

class SqliteSession : public Session {
 public:
  using Session::Session;

  void describe(sluice_session& session) override {
    arm();
    rows_of(link_, sqlite::read_schema);  // Fails if the file is no database.
    version_ = rows_of(link_, "SELECT sqlite_version()").at(0).at(0);
    for (std::string_view parts = version_; !parts.empty();)
      session.version_number =
          session.version_number * 1000 + std::stoul(std::string(sdk::take_until(parts, '.')));
    session.engine = sdk::text("SQLite");
    session.version = sdk::text(version_);
    session.dialect = sdk::text("sqlite");
    session.schema = sdk::text("main");
    session.flags = SLUICE_NAMES_IGNORE_CASE;
    sdk::offer_plans(session, sqlite::explain, {});
  }

  void execute(const sluice_request& request) override {
    const PlainSql sql = plain_sqlite(request);
    // query_only lets these through.
    if (is_among(sql.verb, {"attach", "begin", "commit", "detach", "end", "release", "rollback", "savepoint",
                            "vacuum"}))
      throw sdk::Failure{"this statement cannot be run through ODBC or JDBC", SLUICE_ERROR_READ_ONLY};
    for (const char* function : {"blob_export", "blob_import"}) {  // The ODBC driver adds them.
      if (contains(lowered(sql.text), function))
        throw sdk::Failure{std::string(function) + " reaches the gateway's files", SLUICE_ERROR_READ_ONLY};
    }
    tagged_ = sql.verb == "select" || sql.verb == "values" || (sql.verb == "with" && !writing_);
    if (!tagged_) {
      if (!writing_ && changed_) reset();
      changed_ = true;
      if (sql.verb == "explain") rows_of(link_, sqlite::read_schema);
      link_.run({.sql = sql.text, .names_types = true});
      columns_ = link_.columns();
      return;
    }

    link_.run({.sql = "SELECT * FROM (" + sql.text + ") LIMIT 0", .names_types = true});
    columns_ = link_.columns();
    restore_repeated_names(columns_);
    has_read_ = false;
    std::string names, values;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::string name = 'c' + std::to_string(i);
      names += (i > 0 ? "," : "") + name;
      values += (i > 0 ? "," : "") + replaced(tagged_value, "@", name);
    }
    // With an OFFSET the query is not merged into the outer one, so each value is worked out once.
    link_.run({"SELECT * FROM (WITH \"sluice rows\"(" + names + ") AS (SELECT * FROM (" + sql.text +
               ") LIMIT -1 OFFSET 0) SELECT " + values + " FROM \"sluice rows\")"});
  }

  void lookup(const sluice_lookup& lookup) override {
    // Libraries tell a query from a write by its first word.
    const auto as_select = [](const std::string& sql) { return "SELECT * FROM (" + sql + ')'; };
    const auto ask = [&](const std::string& sql) { return rows_of(link_, as_select(sql)); };
    execute(sdk::request(as_select(sqlite::catalog_query(lookup, ask))));
  }

  void read(Cells& rows) override {
    if (!tagged_) return link_.read(rows);
    tagged_rows_.clear();
    link_.read(tagged_rows_);
    const auto cells = tagged_rows_.values();
    for (const sluice_value& cell : cells) add_tagged(cell, rows);
    if (cells.empty() || std::exchange(has_read_, true)) return;
    // An expression has no declared type, and goes by its first value. Libraries give it one of these.
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (is_among(columns_[i].type, {"", "varchar", "NUMERIC"})) columns_[i].type = storage_class(cells[i]);
    }
  }

  std::vector<std::string> notices() const override { return {}; }

  /// A query leaves nothing behind. Anything else may have, and closing the file drops it.
  void reset() override {
    link_.close();
    tagged_rows_.clear();
    if (!std::exchange(changed_, false)) return;
    writing_ = false;
    link_.reconnect();
    arm();
  }

  void begin() override {
    changed_ = writing_ = true;
    for (const char* sql : {"PRAGMA query_only = 0", "PRAGMA foreign_keys = 1", "BEGIN IMMEDIATE"})
      rows_of(link_, sql);
  }

  void interpret(sdk::Failure& failure) const override {
    // The JDBC driver says "[CODE] Its meaning (message)", and the ODBC driver "message (code)".
    std::string& message = failure.message;
    if (message.starts_with("[SQLITE_") && message.ends_with(')')) {
      message.pop_back();
      message.erase(0, message.find('(') + 1);
    } else if (const std::string code = " (" + std::to_string(failure.vendor_code) + ')';
               message.ends_with(code)) {
      message.erase(message.size() - code.size());
    }
    if (message.starts_with("attempt to write a readonly")) failure.kind = SLUICE_ERROR_READ_ONLY;
    if (message.starts_with("no such table: ")) failure.kind = SLUICE_ERROR_UNKNOWN_TABLE;
    if (message.starts_with("no such column: ")) failure.kind = SLUICE_ERROR_UNKNOWN_COLUMN;
    failure.sqlstate.clear();
    if (failure.vendor_code == 1) failure.vendor_code = 0;
  }

 private:
  /// SQLite builds values in this process, where one statement could ask for all the memory there is.
  void arm() {
    for (const char* sql : {"PRAGMA query_only = 1", "PRAGMA hard_heap_limit = 1073741824"})
      rows_of(link_, sql);
  }

  std::string version_;
  bool writing_ = false;
  bool changed_ = false;
  bool tagged_ = false;
  bool has_read_ = false;
  Cells tagged_rows_;
};

}  // namespace

std::unique_ptr<Session> sqlite_session(Link& link, std::uint32_t /*statement_limit_ms*/) {
  return std::make_unique<SqliteSession>(link);
}

}  // namespace sluice::bridge
