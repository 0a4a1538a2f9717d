#include "source/drivers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <sluice/url.hpp>

#include "base/log.hpp"

namespace sluice::source {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> libraries_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.path().extension() == ".so") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Driver load(const fs::path& file) {
  namespace mode = boost::dll::load_mode;
  const boost::dll::shared_library library(
      file.string(), mode::rtld_now | mode::rtld_local | static_cast<mode::type>(RTLD_NODELETE));
  if (!library.has("sluice_driver_entry")) throw std::runtime_error("it does not export sluice_driver_entry");
  const sluice_driver* offered = library.get<const sluice_driver*()>("sluice_driver_entry")();
  if (!offered) throw std::runtime_error("its entry point returned NULL");
  if (offered->abi_version != SLUICE_ABI_VERSION) {
    throw std::runtime_error(fmt::format("it is for ABI version {}, and this is version {}",
                                         offered->abi_version, SLUICE_ABI_VERSION));
  }

  Driver driver{file, {}, {}};
  std::memcpy(&driver.table, offered, std::min(offered->struct_size, sizeof driver.table));
  const sluice_driver& t = driver.table;
  if (!(t.name && t.version && t.schemes && t.dialect && t.quote && t.connect && t.disconnect && t.describe &&
        t.execute && t.lookup && t.column_name && t.fetch && t.finish && t.reset && t.ping)) {
    throw std::runtime_error("a required entry of its table is NULL");
  }
  for (std::string_view rest = t.schemes; !rest.empty();)
    driver.schemes.emplace_back(sdk::take_until(rest, ' '));
  return driver;
}

}  // namespace

const Driver* Drivers::find(std::string_view scheme) {
  const std::lock_guard lock(mutex_);
  if (!loaded_for(scheme)) load_until(scheme);
  return loaded_for(scheme);
}

std::vector<const Driver*> Drivers::all() {
  const std::lock_guard lock(mutex_);
  load_until({});
  std::vector<const Driver*> drivers;
  for (const Driver& driver : loaded_) drivers.push_back(&driver);
  return drivers;
}

std::vector<std::string> Drivers::schemes() {
  std::vector<std::string> schemes;
  for (const Driver* driver : all()) {
    schemes.insert(schemes.end(), driver->schemes.begin(), driver->schemes.end());
  }
  std::ranges::sort(schemes);
  return schemes;
}

std::vector<std::string> Drivers::faults() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> faults;
  for (const auto& [file, skip] : skipped_) faults.push_back(skip.second);
  return faults;
}

const Driver* Drivers::loaded_for(std::string_view scheme) const {
  for (const Driver& driver : loaded_) {
    if (!scheme.empty() && std::ranges::count(driver.schemes, scheme) > 0) return &driver;
  }
  return nullptr;
}

void Drivers::load_until(std::string_view scheme) {
  for (const fs::path& folder : folders_) {
    std::vector<fs::path> files = libraries_in(folder);
    // A client library takes milliseconds and megabytes to load, so the likeliest file goes first.
    std::ranges::stable_partition(
        files, [&](const fs::path& file) { return scheme.starts_with(file.stem().string()); });
    for (const fs::path& file : files) {
      try_to_load(file);
      if (loaded_for(scheme)) return;
    }
  }
}

void Drivers::try_to_load(const fs::path& file) {
  if (std::ranges::count(loaded_, file, &Driver::file) > 0) return;
  std::error_code gone;
  const auto written = fs::last_write_time(file, gone);
  if (const auto skip = skipped_.find(file); skip != skipped_.end() && skip->second.first == written) return;
  try {
    Driver driver = load(file);
    for (const std::string& scheme : driver.schemes) {
      if (const Driver* owner = loaded_for(scheme)) {
        throw std::runtime_error(fmt::format("the scheme '{}' is taken by {}", scheme, owner->file.string()));
      }
    }
    loaded_.push_back(std::move(driver));
    skipped_.erase(file);
  } catch (const std::exception& fault) {
    skipped_[file] = {written, fmt::format("skipped the driver {}: {}", file.string(), fault.what())};
    log::warning(skipped_[file].second);
  }
}

}  // namespace sluice::source
