#include "loader/loader.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <sluice/url.hpp>

#include "loader/image.hpp"

namespace sluice::sdk {
namespace {

namespace fs = std::filesystem;

int close_file(std::FILE* file) {
  return std::fclose(file);
}

using File = Owned<std::FILE, close_file>;
using Library = Owned<void, dlclose>;

/// A library that looks for other files beside itself has to be loaded from where it is.
bool needs_its_place(std::string_view image) {
  return std::ranges::any_of(std::array{"$ORIGIN", "${ORIGIN}", "dladdr"},
                             [&](const char* sign) { return image.find(sign) != image.npos; });
}

/// Writing over a mapped library, as `cp` does, crashes the process. Nobody writes over a file in memory.
/// Null if the system has none to give.
File private_copy(const fs::path& file, std::string_view image) {
  File copy(fdopen(memfd_create(file.filename().c_str(), MFD_CLOEXEC), "w"));
  const bool written = copy && std::fwrite(image.data(), 1, image.size(), copy.get()) == image.size() &&
                       std::fflush(copy.get()) == 0;
  return written ? std::move(copy) : nullptr;
}

/// It does not start with /proc/self, which to a debugger would mean the debugger.
fs::path path_of(std::FILE* copy) {
  return fs::canonical("/proc/self") / "fd" / std::to_string(fileno(copy));
}

Library open_library(const fs::path& path) {
  Library library(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  if (library) return library;
  std::string_view cause = dlerror();
  if (const std::string own = path.string() + ": "; cause.starts_with(own)) cause.remove_prefix(own.size());
  throw std::runtime_error("it cannot be loaded: " + std::string(cause));
}

sluice_driver table_of(void* library) {
  const auto entry = reinterpret_cast<decltype(&sluice_driver_entry)>(dlsym(library, "sluice_driver_entry"));
  if (!entry) throw std::runtime_error("it does not export sluice_driver_entry");
  const sluice_driver* offered = entry();
  if (!offered) throw std::runtime_error("its entry point returned NULL");
  if (offered->abi_version != SLUICE_ABI_VERSION) {
    throw std::runtime_error("it is for ABI version " + std::to_string(offered->abi_version) +
                             ", and this is version " + std::to_string(SLUICE_ABI_VERSION));
  }
  sluice_driver table{};
  std::memcpy(&table, offered, std::min(offered->struct_size, sizeof table));
  return table;
}

void require_entries(const sluice_driver& t) {
  const std::pair<const char*, bool> required[] = {
      {"struct_size", t.struct_size},
      {"name", t.name},
      {"version", t.version},
      {"schemes", t.schemes && *t.schemes},
      {"dialect", t.dialect},
      {"quote", t.quote},
      {"connect", t.connect},
      {"disconnect", t.disconnect},
      {"describe", t.describe},
      {"execute", t.execute},
      {"lookup", t.lookup},
      {"column_name", t.column_name},
      {"fetch", t.fetch},
      {"finish", t.finish},
      {"reset", t.reset},
      {"ping", t.ping},
  };
  for (const auto& [name, present] : required) {
    if (!present) throw std::runtime_error(std::string("its table lacks `") + name + '`');
  }
  if (!t.begin != !t.commit || !t.begin != !t.rows_changed) {
    throw std::runtime_error("its table has only some of `begin`, `commit` and `rows_changed`");
  }
}

std::vector<std::string> schemes_of(const sluice_driver& table, const std::deque<Driver>& others) {
  std::vector<std::string> schemes;
  for (std::string_view rest = table.schemes; !rest.empty();) {
    const std::string& scheme = schemes.emplace_back(take_until(rest, ' '));
    if (scheme.empty() ||
        scheme.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.") != scheme.npos) {
      throw std::runtime_error("its scheme '" + scheme + "' is not of lower-case letters, digits and + - .");
    }
    for (const Driver& other : others) {
      if (std::ranges::count(other.schemes, scheme) == 0) continue;
      throw std::runtime_error("the scheme '" + scheme + "' is taken by " + other.file.string());
    }
  }
  return schemes;
}

/// Keeps a handle open until the process ends.
template <typename Handle>
void keep(Handle& handle) {
  [[maybe_unused]] const auto* kept = handle.release();
}

}  // namespace

Driver load_driver(const fs::path& file, const std::deque<Driver>& others) {
  const std::string image = read_image(file);
  File copy = needs_its_place(image) ? nullptr : private_copy(file, image);
  Library library = open_library(copy ? path_of(copy.get()) : fs::absolute(file));
  void* const handle = library.get();
  // The dynamic loader knows a library by its path. A copy's path is never used again while it stays open;
  // a file that is refused in its own place has to be unloaded, or its replacement could not be loaded.
  if (copy) {
    keep(copy);
    keep(library);
  }
  Driver driver{file, {}, table_of(handle)};
  require_entries(driver.table);
  driver.schemes = schemes_of(driver.table, others);
  keep(library);
  return driver;
}

}  // namespace sluice::sdk
