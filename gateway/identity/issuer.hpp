#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace sluice::identity {

class KeySet;

/// Keeps the keys of an issuer of tokens up to date, on a thread of its own. While the issuer is down, the
/// keys that it last gave stay. Safe from any thread, and no method blocks.
class Issuer {
 public:
  struct Address {
    std::string issuer;
    std::string jwks_url;  ///< If empty, the issuer's metadata says.
    std::filesystem::path ca_file;

    bool operator==(const Address&) const = default;
  };

  struct Keys {
    std::shared_ptr<const KeySet> set;  ///< Null until the first have come.
    std::uint64_t version = 0;
    bool current = false;  ///< Whether the last attempt to fetch them went well.
  };

  explicit Issuer(Address address);

  const Address& address() const { return address_; }
  Keys keys() const;

  /// It rises whenever the keys change.
  std::uint64_t version() const { return version_; }

  /// Has the keys fetched now, unless that was asked too often of late: anyone can send a token that asks for
  /// it. True if a fetch is under way.
  bool refresh();

  /// Calls `then` once no fetch is under way: at once, or later on the issuer's thread.
  void after_refresh(std::function<void()> then);

 private:
  using Clock = std::chrono::steady_clock;

  void keep_fresh(const std::stop_token& stop);
  /// False if it failed.
  bool fetch_keys(const std::stop_token& stop);

  const Address address_;
  std::string document_;  ///< What the keys were read from. It and `fault_` belong to the thread.
  std::string fault_;

  mutable std::mutex mutex_;
  std::condition_variable_any wanted_;
  std::shared_ptr<const KeySet> set_;
  std::atomic<std::uint64_t> version_ = 0;
  bool current_ = false;
  bool fetching_ = true;
  Clock::time_point paid_until_;  ///< Each refresh() moves it on, and is refused if it is too far ahead.
  std::vector<std::function<void()>> waiting_;

  std::jthread thread_;
};

}  // namespace sluice::identity
