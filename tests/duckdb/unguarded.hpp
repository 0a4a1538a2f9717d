#pragma once

#include <dlfcn.h>

#include <sluice/driver.hpp>
#include <string>
#include <vector>

#include "source/connection.hpp"

namespace sluice {

/// A connection of the driver at SLUICE_DRIVER, with no guard before it.
class Unguarded : public source::Connection {
 public:
  explicit Unguarded(const std::string& url, const std::vector<sluice_text>& data_dirs = {})
      : Connection(driver(), login(url, data_dirs)) {
    describe();
  }

  /// The rows, one a line, with `|` between the cells; or "error: " and the message.
  std::string ask(std::string_view sql) {
    try {
      const std::size_t columns = execute(sdk::request(sql)).size();
      std::string text;
      for (sluice_batch batch = fetch(); batch.row_count > 0; batch = fetch()) {
        for (std::size_t i = 0; i < batch.row_count * columns; ++i) {
          text.append(sdk::view(batch.cells[i])).push_back((i + 1) % columns == 0 ? '\n' : '|');
        }
      }
      finish();
      return text;
    } catch (const source::DatabaseError& error) {
      return std::string("error: ") + error.what();
    }
  }

 private:
  static const sluice_driver& driver() {
    void* library = dlopen(SLUICE_DRIVER, RTLD_NOW);
    if (!library) throw std::runtime_error("cannot load " SLUICE_DRIVER);
    return *reinterpret_cast<decltype(&sluice_driver_entry)>(dlsym(library, "sluice_driver_entry"))();
  }

  static sluice_login login(const std::string& url, const std::vector<sluice_text>& data_dirs) {
    sluice_login login{};
    login.struct_size = sizeof login;
    login.url = sdk::text(url);
    login.connect_timeout_ms = 10'000;
    login.statement_limit_ms = 60'000;
    login.data_dirs = data_dirs.data();
    login.data_dir_count = data_dirs.size();
    return login;
  }
};

}  // namespace sluice
