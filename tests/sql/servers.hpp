#pragma once

#include <errmsg.h>
#include <libpq-fe.h>
#include <mysql.h>

#include <boost/url/url.hpp>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "sql/support.hpp"

// Bare connections to the test servers, whose word decides what is valid and what a name means.
namespace sluice::sql {

inline std::string required_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) throw std::runtime_error(std::string(name) + " is not set; see scripts/servers");
  return value;
}

struct Reply {
  std::string error;  ///< PostgreSQL's SQLSTATE or MySQL's number; empty if there is none.
  std::string message;
  std::vector<std::string> first_column;
};

/// All that it does is rolled back.
class PostgresServer {
 public:
  static constexpr std::string_view syntax_error = "42601";
  static constexpr std::string_view no_such_table = "42P01";

  PostgresServer()
      : connection_(PQconnectdb(required_variable("SLUICE_TEST_POSTGRES_DIRECT_URL").c_str()), PQfinish) {
    if (PQstatus(connection_.get()) != CONNECTION_OK)
      throw std::runtime_error(PQerrorMessage(connection_.get()));
    run("SET client_min_messages = error; BEGIN; CREATE SCHEMA sql_test; SET search_path = sql_test");
  }

  Syntax syntax() const { return syntax_of("postgres", PQserverVersion(connection_.get())); }

  Reply run(const std::string& sql) { return reply(PQexec(connection_.get(), sql.c_str())); }

  /// Has the server parse the statement and resolve its names, but not run it.
  Reply prepare(const std::string& sql) {
    run("SAVEPOINT s");
    Reply result = reply(PQprepare(connection_.get(), "", sql.c_str(), 0, nullptr));
    run("ROLLBACK TO s; RELEASE s");
    return result;
  }

 private:
  static Reply reply(PGresult* raw) {
    const std::unique_ptr<PGresult, decltype(&PQclear)> result(raw, PQclear);
    if (raw == nullptr) throw std::runtime_error("the connection to PostgreSQL is lost");
    const char* state = PQresultErrorField(raw, PG_DIAG_SQLSTATE);
    if (state != nullptr) return {state, PQresultErrorField(raw, PG_DIAG_MESSAGE_PRIMARY), {}};
    Reply rows;
    for (int row = 0; row < PQntuples(raw); ++row) rows.first_column.emplace_back(PQgetvalue(raw, row, 0));
    return rows;
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_;
};

/// It works in a database of its own, which it drops.
class MysqlServer {
 public:
  static constexpr std::string_view syntax_error = "1064";
  static constexpr std::string_view no_such_table = "1146";

  MysqlServer() : connection_(mysql_init(nullptr), mysql_close) {
    const boost::urls::url url(required_variable("SLUICE_TEST_MYSQL_URL"));
    const my_bool yes = 1;
    const unsigned seconds = 30;
    mysql_options(connection_.get(), MYSQL_OPT_READ_TIMEOUT, &seconds);
    mysql_options(connection_.get(), MYSQL_OPT_SSL_ENFORCE, &yes);
    if (mysql_real_connect(connection_.get(), url.host().c_str(), url.user().c_str(), url.password().c_str(),
                           nullptr, url.port_number(), nullptr, 0) == nullptr) {
      throw std::runtime_error(mysql_error(connection_.get()));
    }
    database_ = "sql_test_" + std::to_string(mysql_thread_id(connection_.get()));
    run("DROP DATABASE IF EXISTS " + database_);
    run("CREATE DATABASE " + database_);
    run("USE " + database_);
  }

  ~MysqlServer() { mysql_query(connection_.get(), ("DROP DATABASE " + database_).c_str()); }

  Syntax syntax() const {
    return syntax_of(mariadb_connection(connection_.get()) != 0 ? "mariadb" : "mysql",
                     mysql_get_server_version(connection_.get()));
  }

  Reply run(const std::string& sql) {
    MYSQL* const connection = connection_.get();
    if (mysql_real_query(connection, sql.data(), sql.size()) != 0) {
      return {std::to_string(mysql_errno(connection)), mysql_error(connection), {}};
    }
    const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result(mysql_store_result(connection),
                                                                          mysql_free_result);
    Reply rows;
    while (MYSQL_ROW row = result ? mysql_fetch_row(result.get()) : nullptr)
      rows.first_column.emplace_back(row[0]);
    return rows;
  }

  /// Has the server parse the statement and resolve its names, but not run it.
  Reply prepare(const std::string& sql) {
    const std::unique_ptr<MYSQL_STMT, decltype(&mysql_stmt_close)> statement(
        mysql_stmt_init(connection_.get()), mysql_stmt_close);
    if (mysql_stmt_prepare(statement.get(), sql.data(), sql.size()) == 0) return {};
    if (IS_MYSQL_ERROR(mysql_stmt_errno(statement.get())))
      throw std::runtime_error("the server is lost at " + sql);
    return {std::to_string(mysql_stmt_errno(statement.get())), mysql_stmt_error(statement.get()), {}};
  }

 private:
  std::unique_ptr<MYSQL, decltype(&mysql_close)> connection_;
  std::string database_;
};

}  // namespace sluice::sql
