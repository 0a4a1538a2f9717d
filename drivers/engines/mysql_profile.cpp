#include <sluice/url.hpp>

#include "engines/mysql.hpp"

namespace sluice::mysql {
namespace {

enum Fact { server, release, database, sql_mode, names_ignore_case, timeout_ms, select_limit, product };

}  // namespace

std::string literal(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string constant = "_utf8mb4 X'";
  for (const unsigned char byte : text) constant += {digits[byte >> 4], digits[byte & 15]};
  return constant + '\'';
}

std::vector<std::string> bound(const sluice_request& request) {
  const auto constant = [](const sluice_value& value) {
    const std::string_view text = value.kind == SLUICE_NULL ? "NULL" : sdk::view(value);
    if (value.kind == SLUICE_BOOLEAN) return std::string(text == "true" ? "TRUE" : "FALSE");
    const bool is_number =
        value.kind == SLUICE_NUMBER && text.find_first_not_of("0123456789+-.eE") == text.npos;
    return is_number || value.kind == SLUICE_NULL ? std::string(text) : literal(text);
  };
  std::string assign = "SET @sluice = " + literal(sdk::view(request.sql));
  std::string run = "EXECUTE sluice USING ";
  for (std::size_t i = 0; i < request.parameter_count; ++i) {
    const std::string variable = "@sluice" + std::to_string(i);
    assign += ", " + variable + " = " + constant(request.parameters[i]);
    run += (i > 0 ? ", " : "") + variable;
  }
  return {assign, "PREPARE sluice FROM @sluice", run};
}

const char* const Profile::identity_query = "SELECT CONCAT_WS(':', @@hostname, @@port, @@server_id)";

std::string Profile::query(bool is_mariadb) {
  return identity_query + std::string(", VERSION(), DATABASE(), @@sql_mode, @@lower_case_table_names, ") +
         (is_mariadb ? "@@max_statement_time * 1000, @@global.sql_select_limit, 'MariaDB'"
                     : "@@max_execution_time, @@global.sql_select_limit, 'MySQL'");
}

Profile::Profile(std::vector<std::string> facts, std::uint32_t statement_limit_ms, std::string_view time_zone)
    : facts_(std::move(facts)), is_mariadb_(facts_.at(product) == "MariaDB") {
  facts_[release] = facts_[release].substr(0, facts_[release].find('-'));
  std::string_view parts = facts_[release];
  for (int part = 0; part < 3; ++part) {
    const std::string_view digits = sdk::take_until(parts, '.');
    std::uint32_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    version_number_ = version_number_ * 100 + number;
  }
  if (facts_[names_ignore_case] != "0") flags_ |= SLUICE_NAMES_IGNORE_CASE;

  std::string modes;
  for (std::string_view rest = facts_[sql_mode]; !rest.empty();) {
    const std::string_view mode = sdk::take_until(rest, ',');
    if (mode == "ORACLE") continue;  // It switches to another grammar.
    if (mode == "NO_BACKSLASH_ESCAPES") flags_ &= ~SLUICE_BACKSLASH_ESCAPES;
    if (mode == "ANSI_QUOTES") flags_ |= SLUICE_ANSI_QUOTES;
    if (mode == "MSSQL") flags_ |= SLUICE_BRACKET_QUOTES;
    modes.append(modes.empty() ? "" : ",").append(mode);
  }
  // START TRANSACTION READ ONLY would let DROP and TRUNCATE through; the session's setting does not.
  arming_ = "SET NAMES utf8mb4, autocommit = 0, sql_mode = '" + modes + "', " +
            (is_mariadb_ && version_number_ < 110101 ? "tx_read_only = 1" : "transaction_read_only = 1");
  if (const unsigned long own_limit = std::stoul(facts_[timeout_ms]);
      own_limit == 0 || own_limit > statement_limit_ms) {
    arming_ += (is_mariadb_ ? ", max_statement_time = 1e-3 * " : ", max_execution_time = ") +
               std::to_string(statement_limit_ms);
  }
  if (const std::string unlimited = std::to_string(UINT64_MAX); facts_[select_limit] != unlimited) {
    arming_ += ", sql_select_limit = " + unlimited;  // It would cut results without a word.
  }
  if (!time_zone.empty()) arming_ += ", time_zone = " + literal(time_zone);
}

void Profile::describe(sluice_session& session) const {
  session.engine = sdk::text(facts_[product]);
  session.version = sdk::text(facts_[release]);
  session.version_number = version_number_;
  session.dialect = sdk::text(is_mariadb_ ? "mariadb" : "mysql");
  session.schema = sdk::text(facts_[database]);
  session.flags = flags_;
  // With the format named, no query can make it an ANALYZE TABLE.
  if (is_mariadb_) return sdk::offer_plans(session, "EXPLAIN", "ANALYZE FORMAT=TRADITIONAL");
  // From 9.5 a bare EXPLAIN gives a tree.
  sdk::offer_plans(session, "EXPLAIN FORMAT=TRADITIONAL", version_number_ >= 80018 ? "EXPLAIN ANALYZE" : "");
}

std::string_view Profile::standing_notice() const {
  if (facts_[sql_mode].find("ORACLE") == std::string::npos) return {};
  return "This server's sql_mode ORACLE is off for these calls, so functions and || follow MariaDB's own "
         "rules.\n";
}

const std::string& Profile::identity() const {
  return facts_[server];
}

std::string warnings(const std::function<std::vector<std::vector<std::string>>(const std::string&)>& ask) {
  constexpr std::size_t most = 10;
  try {
    const auto rows = ask("SHOW WARNINGS LIMIT " + std::to_string(most + 1));
    std::string notices;
    for (const auto& row : std::span(rows).first(std::min(most, rows.size()))) {
      if (row[0] != "Error") notices += row[0] + ' ' + row[1] + ": " + row[2] + '\n';
    }
    return rows.size() > most ? notices + "Further warnings are left out.\n" : notices;
  } catch (const sdk::Failure& error) {
    if (error.kind == SLUICE_ERROR_BROKEN) throw;
    return "The statement's warnings could not be read.\n";  // A late cancel has hit this one.
  }
}

std::int32_t error_kind(unsigned code, std::string_view sqlstate) {
  enum {
    bad_field = 1054,
    no_such_table = 1146,
    read_only = 1792,
    connection_killed = 1927,
    idle_too_long = 4031
  };
  if (code == read_only) return SLUICE_ERROR_READ_ONLY;
  if (code == no_such_table) return SLUICE_ERROR_UNKNOWN_TABLE;
  if (code == bad_field) return SLUICE_ERROR_UNKNOWN_COLUMN;
  const bool from_the_library = code / 1000 == 2 || code / 1000 == 5;
  const bool broken =
      from_the_library || sqlstate.starts_with("08") || code == connection_killed || code == idle_too_long;
  return broken ? SLUICE_ERROR_BROKEN : SLUICE_ERROR_OTHER;
}

}  // namespace sluice::mysql
