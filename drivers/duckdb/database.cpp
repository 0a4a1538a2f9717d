#include "database.hpp"

#include <mutex>
#include <sluice/url.hpp>

#include "confine.hpp"
#include "speller.hpp"

namespace sluice::duck {
namespace {

constexpr std::pair<const char*, const char*> lockdown[] = {
    {"enable_external_access", "false"},    {"autoinstall_known_extensions", "false"},
    {"autoload_known_extensions", "false"}, {"allow_community_extensions", "false"},
    {"allow_persistent_secrets", "false"},
};

/// What is open in this process. A file lock does not keep its own process out.
struct OpenDatabases {
  std::recursive_mutex mutex;
  std::vector<std::weak_ptr<Database>> list;
};

}  // namespace

Wish::Wish(const sluice_login& login) : writable(login.writable != 0) {
  std::string_view query = sdk::view(login.url);
  sdk::take_until(query, ':');
  if (query.starts_with("//")) query.remove_prefix(2);
  const std::string path = sdk::percent_decoded(sdk::take_until(query, '?'));
  if (path.empty()) throw sdk::Failure{"the URL must be duckdb:///path/to/file or duckdb://:memory:"};
  if (path != ":memory:" && path != "/:memory:") {
    // DuckDB would make a file that is missing, and read one that is named .csv or .parquet.
    std::error_code fault;
    file = std::filesystem::canonical(sdk::path_from(login, path), fault);
    if (fault) throw sdk::Failure{"cannot open " + sdk::path_from(login, path) + ": " + fault.message()};
  }
  while (!query.empty()) {
    std::string_view value = sdk::take_until(query, '&');
    const std::string name(sdk::take_until(value, '='));
    if (name != "memory_limit" && name != "threads" && name != "time_zone") {
      throw sdk::Failure{"the URL option '" + name + "' is not one of memory_limit, threads and time_zone"};
    }
    options[name] = sdk::percent_decoded(value);
  }
  for (const sluice_text folder : std::span(login.data_dirs, login.data_dir_count)) {
    data_dirs.emplace_back(sdk::view(folder));
  }
}

std::shared_ptr<Database> Database::shared(const Wish& wish) {
  static const auto open = std::make_shared<OpenDatabases>();
  const std::lock_guard lock(open->mutex);
  std::erase_if(open->list, [](const auto& entry) { return entry.expired(); });
  for (const auto& entry : open->list) {
    auto database = entry.lock();
    if (!database || database->condemned()) continue;
    const Wish& other = database->wish_;
    if (other == wish) return database;
    if (!wish.file.empty() && other.file == wish.file && (other.writable || wish.writable)) {
      throw sdk::Failure{wish.file +
                         " is open with other settings, and a file that is written can be open only once"};
    }
  }
  // The last connection closes it under the lock, so that its file is not opened again meanwhile.
  const auto close = [registry = open](Database* database) {
    const std::lock_guard closing(registry->mutex);
    std::default_delete<Database>()(database);
  };
  std::shared_ptr<Database> database(std::make_unique<Database>(wish).release(), close);
  open->list.push_back(database);
  return database;
}

Database::Database(Wish wish) : wish_(std::move(wish)) {
  Handle<duckdb_config, duckdb_destroy_config> config;
  if (duckdb_create_config(config.address()) != DuckDBSuccess) throw std::bad_alloc();
  const auto set = [&](const std::string& name, const std::string& value) {
    if (duckdb_set_config(config.get(), name.c_str(), value.c_str()) != DuckDBSuccess) {
      throw sdk::Failure{"DuckDB does not take '" + value + "' for " + name};
    }
  };
  set("access_mode", opened_read_only() ? "read_only" : "read_write");
  set("temp_directory", "");
  for (const auto& [name, value] : lockdown) set(name, value);
  for (const auto& [name, value] : wish_.options) {
    if (name != "time_zone") set(name, value);
  }
  confine(config.get(), Folders(wish_.data_dirs), wish_.file);

  char* fault = nullptr;
  if (duckdb_open_ext(wish_.file.c_str(), handle_.address(), config.get(), &fault) != DuckDBSuccess) {
    throw failure(sdk::Owned<char, duckdb_free>(fault).get());
  }
  const Link link = connect();
  Speller::install(link);
  // Left alone, both would follow the process's environment.
  run(link,
      "SET GLOBAL Calendar = 'gregorian'; SET GLOBAL TimeZone = " + literal(wish_.options["time_zone"]));
  run(link, "SET lock_configuration = true");
}

Link Database::connect() const {
  Link link;
  if (duckdb_connect(handle_.get(), link.address()) != DuckDBSuccess) throw std::bad_alloc();
  return link;
}

}  // namespace sluice::duck
