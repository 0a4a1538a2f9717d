#include "state/store.hpp"

#include "base/crypto.hpp"
#include "base/log.hpp"
#include "state/database.hpp"
#include "state/stored_text.hpp"

namespace sluice::state {

Store::Store(const config::Settings& settings, std::shared_ptr<source::Drivers> drivers)
    : database_(std::make_unique<Database>(settings.state, std::move(drivers))),
      trail_(*database_, settings.audit),
      approvals_(*database_, trail_, settings) {}

Store::~Store() = default;

void Store::update(const config::Settings& settings) {
  if (settings.state != database_->settings()) log::warning("another state_dir or state_url takes a restart");
  trail_.update(settings.audit);
  approvals_.update(settings);
}

std::string Store::check() {
  database_->write([](Queries& queries) { queries.change("DELETE FROM sluice_state_audit WHERE id < 0"); });
  return database_->settings().url.empty() ? folder().native() : "state_url";
}

std::string Store::signing_key() {
  const std::lock_guard lock(mutex_);
  if (!signing_key_.empty()) return signing_key_;
  std::string stored;
  database_->write([&](Queries& queries) {
    queries.change(
        "INSERT INTO sluice_state_values (name, value) VALUES ('signing key', ?) ON CONFLICT DO NOTHING",
        {crypto::base64url(crypto::random_bytes(32))});
    stored = queries.text("SELECT value FROM sluice_state_values WHERE name = 'signing key'");
  });
  signing_key_ = crypto::from_base64url(stored).value_or("");
  if (signing_key_.empty())
    throw Error(ErrorCode::query_failed, "The signing key in the state database is damaged.");
  return signing_key_;
}

std::filesystem::path Store::folder() const {
  return database_->folder();
}

void Store::keep(std::string_view name, std::string_view text, std::chrono::system_clock::time_point until) {
  database_->write([&](Queries& queries) {
    queries.change("INSERT INTO sluice_state_values (name, expires_us, value) VALUES (?, ?, ?)",
                   {name, std::chrono::floor<Moment::duration>(until), text});
  });
}

std::optional<std::string> Store::kept(std::string_view name) {
  std::vector<Row> rows;
  database_->read([&](Queries& queries) {
    rows = queries.rows("SELECT value FROM sluice_state_values WHERE name = ? AND expires_us > ?",
                        {storable_name(std::string(name)), now()});
  });
  return rows.empty() ? std::nullopt : std::optional(std::move(rows.front().front()));
}

}  // namespace sluice::state
