#include "source/login.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sluice/driver.hpp>

#include "base/text.hpp"
#include "source/leash.hpp"

namespace sluice::source {
namespace {

constexpr std::array<std::string_view, 16> other_kinds_of_store = {
    "amqp",  "bolt",      "cassandra", "couchbase",   "couchdb", "dynamodb", "elasticsearch", "etcd",
    "kafka", "memcached", "mongodb",   "mongodb+srv", "neo4j",   "redis",    "rediss",        "valkey",
};

/// The rest of such a URL is never repeated.
void require_sql(const std::string& scheme) {
  if (std::ranges::count(other_kinds_of_store, scheme) == 0) return;
  throw Error(ErrorCode::not_a_sql_datasource,
              fmt::format("the scheme '{}' is not that of a SQL database", scheme));
}

const Driver& driver_for(std::string_view url, Drivers& drivers) {
  const std::string scheme = config::scheme_of(url);
  if (scheme == "jdbc") require_sql(config::scheme_of(url.substr(scheme.size() + 1)));
  if (const Driver* driver = drivers.find(scheme)) return *driver;
  require_sql(scheme);
  throw Error(ErrorCode::datasource_unreachable,
              fmt::format("no driver serves the scheme '{}' yet; there are drivers for {}", scheme,
                          join(drivers.schemes())));
}

std::uint32_t milliseconds(Duration duration) {
  return static_cast<std::uint32_t>(std::min<Duration::rep>(duration.count(), INT32_MAX));
}

}  // namespace

Duration connect_timeout(const config::SourceSettings& settings) {
  return std::clamp<Duration>(settings.timeout, std::chrono::seconds(2), std::chrono::seconds(10));
}

std::shared_ptr<Connection> log_in(const config::SourceSettings& settings, Drivers& drivers) {
  const Driver& driver = driver_for(settings.url, drivers);
  std::vector<sluice_text> data_dirs;
  for (const std::filesystem::path& folder : settings.data_dirs)
    data_dirs.push_back(sdk::text(folder.native()));
  try {
    const std::string password = config::password_of(settings);
    return std::make_shared<Connection>(
        driver.table, sluice_login{
                          .struct_size = sizeof(sluice_login),
                          .url = sdk::text(settings.url),
                          .user = sdk::text(settings.user),
                          .password = sdk::text(password),
                          .base_dir = sdk::text(settings.base_dir.native()),
                          .connect_timeout_ms = milliseconds(connect_timeout(settings)),
                          .statement_limit_ms = milliseconds(settings.timeout + Leash::grace),
                          .writable = settings.read_only ? 0U : 1U,
                          .driver_path = sdk::text(settings.driver_path),
                          .driver_class = sdk::text(settings.driver_class),
                          .data_dirs = data_dirs.data(),
                          .data_dir_count = data_dirs.size(),
                      });
  } catch (const std::exception& cause) {
    throw Error(ErrorCode::datasource_unreachable, cause.what());
  }
}

}  // namespace sluice::source
