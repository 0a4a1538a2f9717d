#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "config/settings.hpp"
#include "source/drivers.hpp"
#include "state/approvals.hpp"
#include "state/trail.hpp"

namespace sluice::state {

/// What outlasts the process and is shared between processes. One lasts as long as the process serves, and
/// its end stores what is still queued. Safe from any thread.
class Store {
 public:
  /// It touches no file, loads no driver and cannot fail: the database is opened when it is first needed.
  Store(const config::Settings& settings, std::shared_ptr<source::Drivers> drivers);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// On reload. It logs that another state_dir or state_url takes a restart.
  void update(const config::Settings& settings);

  Trail& trail() { return trail_; }
  Approvals& approvals() { return approvals_; }
  Database& database() { return *database_; }

  /// Opens the database now, and says where it is, without a password. It waits, and throws an Error.
  std::string check();

  /// 32 random bytes, the same for every process and after a restart. The first call waits for the database,
  /// and throws an Error.
  std::string signing_key();

  /// The state folder, which has been made. There is one with state_url too. Throws an Error.
  std::filesystem::path folder() const;

  /// Keeps UTF-8 text without NUL under a new name, for every process. These two wait, and throw an Error.
  void keep(std::string_view name, std::string_view text, std::chrono::system_clock::time_point until);

  /// Nothing, once it has expired.
  std::optional<std::string> kept(std::string_view name);

 private:
  std::unique_ptr<Database> database_;
  Trail trail_;
  Approvals approvals_;
  std::mutex mutex_;
  std::string signing_key_;
};

}  // namespace sluice::state
