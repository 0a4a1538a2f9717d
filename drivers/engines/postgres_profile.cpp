#include <sluice/url.hpp>

#include "engines/postgres.hpp"

namespace sluice::postgres {
namespace {

enum Fact {
  database,
  schema,
  version,
  version_number,
  timeout_ms,
  float_digits,
  bytea_output,
  standard_strings,
  secret_settings
};

}  // namespace

const char* const Profile::query = R"(
  SELECT pg_catalog.current_database(), pg_catalog.current_schema(), pg_catalog.current_setting('server_version'),
         pg_catalog.current_setting('server_version_num'),
         (SELECT setting FROM pg_catalog.pg_settings WHERE name = 'statement_timeout'),
         pg_catalog.current_setting('extra_float_digits'), pg_catalog.current_setting('bytea_output'),
         pg_catalog.current_setting('standard_conforming_strings'),
         (SELECT count(*) FROM pg_catalog.pg_settings WHERE name = 'primary_conninfo' AND setting ~ 'password|:.*@'))";

Profile::Profile(std::vector<std::string> facts, std::uint32_t statement_limit_ms)
    : facts_(std::move(facts)) {
  if (const unsigned long own_limit = std::stoul(facts_.at(timeout_ms));
      own_limit == 0 || own_limit > statement_limit_ms) {
    settings_.push_back("SET LOCAL statement_timeout = " + std::to_string(statement_limit_ms));
  }
  if (std::stoi(facts_.at(float_digits)) < 1 || std::stoi(facts_[version_number]) < 120000) {
    settings_.emplace_back("SET LOCAL extra_float_digits = 3");
  }
  if (facts_.at(bytea_output) != "hex") settings_.emplace_back("SET LOCAL bytea_output = hex");
}

void Profile::describe(sluice_session& session) const {
  std::string_view full_version = facts_[version];
  session.engine = sdk::text("PostgreSQL");
  session.version = sdk::text(sdk::take_until(full_version, ' '));
  session.version_number = static_cast<std::uint32_t>(std::stoul(facts_[version_number]));
  session.dialect = sdk::text("postgres");
  sdk::offer_plans(session, "EXPLAIN", "EXPLAIN (ANALYZE, BUFFERS)");
  session.catalog = sdk::text(facts_[database]);
  session.schema = sdk::text(facts_[schema]);
  session.flags = SLUICE_HAS_CATALOGS | SLUICE_HAS_SCHEMAS | SLUICE_FOLDS_TO_LOWER | SLUICE_LISTS_FUNCTIONS |
                  (facts_.at(standard_strings) == "off" ? SLUICE_BACKSLASH_ESCAPES : 0) |
                  (facts_.at(secret_settings) != "0" ? SLUICE_SECRET_SETTINGS : 0);
}

const char* Profile::backslash_setting() const {
  return facts_[standard_strings] == "off" ? "SET LOCAL standard_conforming_strings = off"
                                           : "SET LOCAL standard_conforming_strings = on";
}

}  // namespace sluice::postgres
