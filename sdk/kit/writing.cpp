// The scratch table, and the checks that change it. Each uses ids of its own.
#include <fmt/core.h>

#include "checks.hpp"
#include "connection.hpp"

namespace sluice::kit {
namespace {

void require_begin(const Trial& trial) {
  if (!trial.driver.begin) throw Verdict{Outcome::unsupported, "the driver has no `begin`"};
}

void require_table(const Trial& trial) {
  require_begin(trial);
  if (!trial.has_table) throw Verdict{Outcome::not_tried, "there is no scratch table"};
}

std::string insertion(const Trial& trial, int id) {
  return fmt::format("INSERT INTO {0} (id, label) VALUES ({1}, 'row {1}')", trial.name, id);
}

bool has_row(Connection& connection, const Trial& trial, int id) {
  return !connection.ask(fmt::format("SELECT id FROM {} WHERE id = {}", trial.name, id)).empty();
}

void commit_one(Connection& connection, const std::string& sql) {
  connection.begin();
  connection.run(sql);
  connection.commit();
  connection.reset();
}

/// Returns false if the engine has no read-only mode, and the write was only rolled back.
bool refuses_writes(Connection& connection, const Trial& trial, std::string_view when) {
  const auto refusal = connection.refusal_of(insertion(trial, 30));
  require(!has_row(connection, trial, 30), fmt::format("an INSERT {} took effect", when));
  if (!refusal) {
    require(!connection.engine().has_read_only_mode, fmt::format("an INSERT {} was accepted", when));
    return false;
  }
  require(refusal->kind == SLUICE_ERROR_READ_ONLY,
          "a refused INSERT is not of the kind SLUICE_ERROR_READ_ONLY: " + refusal->message);
  require(connection.refusal_of("DROP TABLE " + trial.name).has_value(),
          fmt::format("a DROP TABLE {} was accepted", when));
  return true;
}

std::string check_read_only_without_table(const Trial& trial) {
  Connection connection(trial, Login::read_only);
  const auto refusal = connection.refusal_of(fmt::format("CREATE TABLE {} (id INTEGER)", trial.name));
  require(refusal.has_value(), fmt::format("CREATE TABLE {} was accepted without `begin`", trial.name));
  if (refusal->kind == SLUICE_ERROR_READ_ONLY) return "only CREATE TABLE was tried";
  throw Verdict{Outcome::not_tried, "CREATE TABLE fails for another reason: " + refusal->message};
}

}  // namespace

std::string make_table(const Trial& trial) {
  require_begin(trial);
  Connection connection(trial);
  commit_one(connection, fmt::format("CREATE TABLE {0} (id INTEGER NOT NULL, label VARCHAR(40) NOT NULL, "
                                     "parent INTEGER, amount INTEGER, PRIMARY KEY (id), UNIQUE (label), "
                                     "FOREIGN KEY (parent) REFERENCES {0} (id))",
                                     trial.name));
  if (const auto refusal = Connection(trial).refusal_of("SELECT id FROM " + trial.name)) {
    throw Verdict{Outcome::failed,
                  "a second connection does not see the committed table (is the database "
                  "in memory?): " +
                      refusal->message};
  }
  return trial.name;
}

std::string check_transactions(const Trial& trial) {
  require_table(trial);
  Connection writer(trial), reader(trial);
  bool counts = true;
  const auto change = [&](const std::string& sql, std::int64_t rows) {
    writer.run(sql);
    const std::int64_t told = writer.rows_changed();
    counts &= told != -1;
    require(told == rows || told == -1,
            fmt::format("`rows_changed` is {}, not {}, for: {}", told, rows, sql));
  };
  writer.begin();
  for (const int id : {10, 11, 12}) change(insertion(trial, id), 1);
  change(fmt::format("DELETE FROM {} WHERE id = 12", trial.name), 1);
  change(fmt::format("DELETE FROM {} WHERE id = 12", trial.name), 0);
  // The second time, the rows match but stay as they are.
  for (int time = 0; time < 2; ++time) {
    change(fmt::format("UPDATE {} SET amount = 7 WHERE id IN (10, 11)", trial.name), 2);
  }
  const std::string changed = fmt::format("SELECT id FROM {} WHERE amount = 7", trial.name);
  require(writer.run(changed).size() == 2, "a transaction does not see its own changes");
  writer.commit();
  writer.reset();
  require(reader.ask(changed).size() == 2, "another connection does not see what was committed");

  writer.begin();
  writer.run(insertion(trial, 13));
  const auto refusal = refusal_from([&] { writer.run(insertion(trial, 10)); });
  require(refusal && refusal->kind != SLUICE_ERROR_BROKEN,
          "a duplicate key is not reported as a plain error");
  writer.reset();
  require(!has_row(writer, trial, 13), "a transaction that failed left a row behind");
  return counts ? "" : "the number of changed rows is not always known";
}

std::string check_reset(const Trial& trial) {
  require_table(trial);
  Connection first(trial), second(trial);
  first.begin();
  first.run(insertion(trial, 20));
  first.reset();
  require(!has_row(first, trial, 20), "`reset` does not roll back");

  commit_one(second, insertion(trial, 21));
  require(has_row(first, trial, 21), "after `reset`, a connection still reads an old snapshot");
  return "";
}

std::string check_read_only(const Trial& trial) {
  if (!trial.has_table) return check_read_only_without_table(trial);
  bool refuses = true;
  {
    Connection connection(trial, Login::read_only);
    refuses &= refuses_writes(connection, trial, "on a read-only login");
  }
  Connection connection(trial);
  refuses &= refuses_writes(connection, trial, "without `begin`");
  commit_one(connection, insertion(trial, 31));
  refuses &= refuses_writes(connection, trial, "after an earlier caller's `commit`");
  if (refuses) return "";
  throw Verdict{Outcome::unsupported, "the engine accepts an INSERT, and `reset` rolls it back"};
}

/// A `create-table` that failed may have made the table all the same.
std::string drop_table(const Trial& trial) {
  require_begin(trial);
  Connection connection(trial);
  if (!trial.has_table && connection.refusal_of("SELECT id FROM " + trial.name)) {
    throw Verdict{Outcome::not_tried, "there is no scratch table"};
  }
  commit_one(connection, "DROP TABLE " + trial.name);
  require(connection.refusal_of("SELECT id FROM " + trial.name).has_value(), trial.name + " is still there");
  return "";
}

}  // namespace sluice::kit
