#include "source/login.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sluice/driver.hpp>

#include "source/leash.hpp"

namespace sluice::source {
namespace {

constexpr std::array<std::string_view, 16> other_kinds_of_store = {
    "amqp",  "bolt",      "cassandra", "couchbase",   "couchdb", "dynamodb", "elasticsearch", "etcd",
    "kafka", "memcached", "mongodb",   "mongodb+srv", "neo4j",   "redis",    "rediss",        "valkey",
};

Error no_driver_for(const std::string& scheme) {
  if (std::ranges::count(other_kinds_of_store, scheme) > 0) {
    return {ErrorCode::not_a_sql_datasource,
            fmt::format("the scheme '{}' is not that of a SQL database", scheme)};
  }
  return {ErrorCode::datasource_unreachable,
          fmt::format("no driver serves the scheme '{}' (`sluice drivers` lists them)", scheme)};
}

std::uint32_t milliseconds(Duration duration) {
  return static_cast<std::uint32_t>(std::min<Duration::rep>(duration.count(), INT32_MAX));
}

}  // namespace

Duration connect_timeout(const config::SourceSettings& settings) {
  return std::clamp<Duration>(settings.timeout, std::chrono::seconds(2), std::chrono::seconds(10));
}

std::shared_ptr<Connection> log_in(const config::SourceSettings& settings, Drivers& drivers) {
  const std::string scheme = config::scheme_of(settings.url);
  const Driver* driver = drivers.find(scheme);
  if (!driver) throw no_driver_for(scheme);
  try {
    const std::string password = config::password_of(settings);
    return std::make_shared<Connection>(
        driver->table, sluice_login{
                           .struct_size = sizeof(sluice_login),
                           .url = sdk::text(settings.url),
                           .user = sdk::text(settings.user),
                           .password = sdk::text(password),
                           .base_dir = sdk::text(settings.base_dir.native()),
                           .connect_timeout_ms = milliseconds(connect_timeout(settings)),
                           .statement_limit_ms = milliseconds(settings.timeout + Leash::grace),
                           .writable = 0,
                           .driver_path = sdk::text(settings.driver_path),
                           .driver_class = sdk::text(settings.driver_class),
                           .data_dirs = nullptr,
                           .data_dir_count = 0,
                       });
  } catch (const std::exception& cause) {
    throw Error(ErrorCode::datasource_unreachable, cause.what());
  }
}

}  // namespace sluice::source
