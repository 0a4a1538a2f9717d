#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "handles.hpp"

namespace sluice::duck {

/// What a source's URL and settings ask for.
struct Wish {
  explicit Wish(const sluice_login& login);

  std::string file;  ///< The real path, or empty for a database in memory.
  bool writable;
  std::vector<std::filesystem::path> data_dirs;
  std::map<std::string, std::string> options = {{"memory_limit", "2GiB"}, {"time_zone", "UTC"}};

  bool operator==(const Wish&) const = default;
};

/// An open database with its threads and its cache, locked down.
class Database {
 public:
  /// The one that all connections with this wish share, for as long as any of them lasts.
  static std::shared_ptr<Database> shared(const Wish& wish);

  explicit Database(Wish wish);

  Link connect() const;

  /// Whether the engine refuses to write even outside a read-only transaction.
  bool opened_read_only() const { return !wish_.file.empty() && !wish_.writable; }
  bool writable() const { return wish_.writable; }

  /// After a fatal error DuckDB refuses all work, so new connections must open the database anew.
  void condemn() { condemned_ = true; }
  bool condemned() const { return condemned_; }

 private:
  Wish wish_;
  Handle<duckdb_database, duckdb_close> handle_;
  std::atomic<bool> condemned_ = false;
};

}  // namespace sluice::duck
