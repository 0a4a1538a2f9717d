#pragma once

#include "bridge/secrets.hpp"
#include "bridge/session.hpp"

namespace sluice::bridge {

/// All that sdk::make_driver needs, for any Link.
class Connection {
 public:
  Connection(const sluice_login& login, std::unique_ptr<Link> (*open)(const sluice_login&));

  void describe(sluice_session& session);
  std::size_t execute(const sluice_request& request);
  std::size_t lookup(const sluice_lookup& lookup);
  std::string_view column_name(std::size_t column) noexcept { return session_->columns()[column].name; }
  std::string_view column_type(std::size_t column);
  void fetch(sluice_batch& batch);
  void finish();
  std::string_view notices() noexcept { return notices_; }
  void reset();
  void ping();
  void cancel() { session_->cancel(); }
  void begin();
  void commit();
  std::int64_t rows_changed() noexcept { return rows_changed_; }

 protected:
  Link& link() { return *link_; }

 private:
  template <typename Action>
  decltype(auto) interpreted(const Action& action);

  const Secrets secrets_;
  const std::uint32_t statement_limit_ms_;
  std::unique_ptr<Link> link_;
  std::unique_ptr<Session> session_;
  Cells rows_;
  std::string notices_;
  std::int64_t rows_changed_ = -1;
};

}  // namespace sluice::bridge
