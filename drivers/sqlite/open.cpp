#include "open.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <sluice/url.hpp>

namespace sluice::sqlite {
namespace {

/// With any other pragma, an argument changes a setting.
constexpr std::array pragmas_that_take_a_subject = {
    "foreign_key_check", "foreign_key_list", "index_info", "index_list", "index_xinfo",
    "integrity_check",   "quick_check",      "table_info", "table_list", "table_xinfo",
};

constexpr std::array pragmas_that_act = {"incremental_vacuum", "optimize", "shrink_memory", "wal_checkpoint"};

constexpr std::array unsafe_functions = {"fts3_tokenizer", "load_extension"};

bool is_among(const auto& names, const char* name) {
  return std::ranges::any_of(names, [&](const char* other) { return sqlite3_stricmp(name, other) == 0; });
}

int authorize(void* context, int action, const char* first, const char* second, const char* schema,
              const char* /*view*/) {
  const Access access = *static_cast<Access*>(context);
  if (access == Access::driver) return SQLITE_OK;
  switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
    // Virtual tables prepare their writes when they are first read. The read-only file, or query_only, stops
    // them.
    case SQLITE_INSERT:
    case SQLITE_UPDATE:
    case SQLITE_DELETE:
      return SQLITE_OK;
    case SQLITE_FUNCTION:
      return is_among(unsafe_functions, second) ? SQLITE_DENY : SQLITE_OK;
    case SQLITE_PRAGMA:
      return (second ? is_among(pragmas_that_take_a_subject, first) : !is_among(pragmas_that_act, first))
                 ? SQLITE_OK
                 : SQLITE_DENY;
    case SQLITE_ATTACH:
    case SQLITE_DETACH:
    case SQLITE_TRANSACTION:
    case SQLITE_SAVEPOINT:
      return SQLITE_DENY;
    default:  // What is temporary would outlast the caller.
      return access == Access::write && !(schema && std::string_view(schema) == "temp") ? SQLITE_OK
                                                                                        : SQLITE_DENY;
  }
}

std::string path_of(const sluice_login& login) {
  std::string_view query = sdk::view(login.url);
  sdk::take_until(query, ':');
  if (query.starts_with("//")) query.remove_prefix(2);
  const std::string path = sdk::percent_decoded(sdk::take_until(query, '?'));
  if (!query.empty() && query != "mode=ro" && !is_state_file(login)) {
    throw sdk::Failure{"a SQLite URL takes no options; if the ? is part of the path, write it as %3F"};
  }
  if (path.empty()) throw sdk::Failure{"the URL names no file; write sqlite:///absolute/path"};
  return path == ":memory:" || path == "/:memory:" ? ":memory:" : sdk::path_from(login, path);
}

/// Even a reader makes the -wal and -shm files if they are missing. If they are not the owner's, and only the
/// owner may write, its program can no longer write at all. SQLite gives them away only when it runs as root.
void spare_the_owner(sqlite3* database) {
  const char* path = sqlite3_db_filename(database, nullptr);
  struct stat facts {};
  if (stat(path, &facts) != 0 || geteuid() == 0 || geteuid() == facts.st_uid || (facts.st_mode & S_IWGRP))
    return;
  // Through SQLite's own descriptor: closing another would release the locks of every connection.
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database, nullptr, SQLITE_FCNTL_FILE_POINTER, &file);
  constexpr int journal_version_at = 18, write_ahead = 2;
  char version = 0;
  file->pMethods->xRead(file, &version, 1, journal_version_at);
  if (version != write_ahead || access(sqlite3_filename_wal(path), F_OK) == 0) return;
  throw sdk::Failure{
      std::string(path) +
      " is in WAL mode, is another user's, and is not open in any program. Reading it would leave "
      "files that stop its owner from writing. Run Sluice as that user, or share the file through a group "
      "that may write"};
}

}  // namespace

bool is_state_file(const sluice_login& login) {
  return sdk::view(login.url).ends_with("?mode=state");
}

Database open(const sluice_login& login, Access& access) {
  const std::string path = path_of(login);
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(
      path.c_str(), &handle,
      (login.writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY) | SQLITE_OPEN_NOMUTEX, nullptr);
  Database database(handle);
  if (status != SQLITE_OK) {
    const int cause = sqlite3_system_errno(handle);
    throw sdk::Failure{"cannot open " + path + ": " +
                       (cause ? std::strerror(cause) : sqlite3_errstr(status))};
  }
  spare_the_owner(handle);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
  sqlite3_limit(handle, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_set_authorizer(handle, authorize, &access);
  return database;
}

}  // namespace sluice::sqlite
