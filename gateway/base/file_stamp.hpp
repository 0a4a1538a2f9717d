#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <tuple>

namespace sluice {

/// Inode, size and time of the last change of any kind. It differs once the file has been written, replaced
/// or reached through another link. A missing file has zeros.
using FileStamp = std::tuple<std::uint64_t, std::int64_t, std::int64_t, std::int64_t>;

inline FileStamp stamp_of(const std::filesystem::path& path) {
  struct stat facts {};
  if (stat(path.c_str(), &facts) != 0) return {};
  return {facts.st_ino, facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
}

}  // namespace sluice
