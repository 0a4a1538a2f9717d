#include "loader/loader.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/dll/shared_library.hpp>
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
using Library = boost::dll::shared_library;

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

constexpr auto for_good = static_cast<boost::dll::load_mode::type>(RTLD_NODELETE);

Library open_library(const fs::path& path, boost::dll::load_mode::type more = {}) {
  namespace mode = boost::dll::load_mode;
  try {
    return Library(path.string(), mode::rtld_now | mode::rtld_local | more);
  } catch (const boost::dll::fs::system_error& fault) {
    // The dynamic loader's words are all that helps, and Boost puts its own around them.
    std::string_view cause = fault.what();
    cause = cause.substr(0, cause.rfind("): "));
    for (const std::string& start : {std::string("dlerror system message: "), path.string() + ": "}) {
      if (const std::size_t at = cause.find(start); at != cause.npos) cause.remove_prefix(at + start.size());
    }
    throw std::runtime_error("it cannot be loaded: " + std::string(cause));
  }
}

/// Empty if that cannot be done, as where the kernel forbids running code from memory.
Library open_copy(const fs::path& file, std::string_view image) {
  File copy = private_copy(file, image);
  if (!copy) return {};
  try {
    // To a debugger, /proc/self would mean the debugger.
    Library library =
        open_library(fs::canonical("/proc/self") / "fd" / std::to_string(fileno(copy.get())), for_good);
    // The dynamic loader knows a library by its path, so this one must never be used again.
    [[maybe_unused]] const std::FILE* left_open = copy.release();
    return library;
  } catch (const std::runtime_error&) {
    return {};
  }
}

sluice_driver table_of(const Library& library) {
  if (!library.has("sluice_driver_entry")) throw std::runtime_error("it does not export sluice_driver_entry");
  const sluice_driver* offered = library.get<const sluice_driver*()>("sluice_driver_entry")();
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

}  // namespace

Driver load_driver(const fs::path& file, Loading loading, const std::deque<Driver>& others) {
  const std::string image = read_image(file);
  const Library copy =
      loading == Loading::from_copy && !needs_its_place(image) ? open_copy(file, image) : Library();
  const Library original = copy ? Library() : open_library(fs::absolute(file));
  Driver driver{file, {}, table_of(copy ? copy : original)};
  require_entries(driver.table);
  driver.schemes = schemes_of(driver.table, others);
  // Only now, since a refused file that stayed loaded would hide its replacement.
  if (original) open_library(fs::absolute(file), for_good);
  return driver;
}

}  // namespace sluice::sdk
