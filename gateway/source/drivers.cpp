#include "source/drivers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/log.hpp"

namespace sluice::source {

namespace fs = std::filesystem;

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
  for (const auto& [file, skip] : skipped_) faults.push_back(skip.message);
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
    const bool is_bundled = folder == folders_.front();
    std::vector<fs::path> files = libraries_in(folder);
    // A client library takes milliseconds and megabytes to load, so the likeliest bundled file goes first.
    // Elsewhere two files may claim one scheme, and the same one must win whatever was asked for.
    if (is_bundled) {
      std::stable_partition(files.begin(), files.end(),
                            [&](const fs::path& file) { return scheme.starts_with(file.stem().string()); });
    }
    for (const fs::path& file : files) {
      try_to_load(file, is_bundled ? sdk::Loading::in_place : sdk::Loading::from_copy);
      if (loaded_for(scheme)) return;
    }
  }
}

std::vector<fs::path> Drivers::libraries_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code fault;
  for (fs::directory_iterator entry(folder, fault), end; !fault && entry != end; entry.increment(fault)) {
    if (entry->path().extension() == ".so") files.push_back(entry->path());
  }
  std::ranges::sort(files, {}, &fs::path::stem);
  if (fault) {
    record(folder,
           {{}, fmt::format("cannot read the driver folder {}: {}", folder.string(), fault.message())});
  } else {
    skipped_.erase(folder);
  }
  return files;
}

void Drivers::try_to_load(const fs::path& file, sdk::Loading loading) {
  if (std::ranges::count(loaded_, file, &Driver::file) > 0) return;
  const FileStamp stamp = stamp_of(file);
  if (const auto skip = skipped_.find(file); skip != skipped_.end() && skip->second.stamp == stamp) return;
  try {
    loaded_.push_back(sdk::load_driver(file, loading, loaded_));
    skipped_.erase(file);
  } catch (const std::exception& fault) {
    record(file, {stamp, fmt::format("skipped the driver {}: {}", file.string(), fault.what())});
  }
}

void Drivers::record(const fs::path& path, Skip skip) {
  Skip& known = skipped_[path];
  if (known.message != skip.message) log::warning(skip.message);
  known = std::move(skip);
}

}  // namespace sluice::source
