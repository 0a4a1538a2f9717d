#include "folders.hpp"

#include <algorithm>
#include <sluice/driver.hpp>

namespace sluice::duck {
namespace {

namespace fs = std::filesystem;

bool lies_in(const std::vector<fs::path>& folders, const fs::path& path) {
  return std::ranges::any_of(folders, [&](const fs::path& folder) {
    const auto rest = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first;
    return rest == folder.end() || rest->empty();  // A final slash is an empty part.
  });
}

}  // namespace

Folders::Folders(std::vector<fs::path> folders) : named_(std::move(folders)) {
  for (const fs::path& folder : named_) {
    std::error_code fault;
    real_.push_back(fs::canonical(folder / ".", fault));
    if (fault) throw sdk::Failure{"data_dirs: " + folder.string() + ": " + fault.message()};
  }
}

std::vector<std::string> Folders::meanings(std::string_view written) const {
  const fs::path path(written);
  const bool is_url = written.find("://") != std::string_view::npos;
  if (is_url || written.find('\0') != std::string_view::npos || std::ranges::count(path, "..") > 0) return {};
  std::vector<std::string> found;
  if (path.is_relative()) {
    for (const fs::path& folder : real_) found.push_back((folder / path).lexically_normal());
  } else if (const fs::path plain = path.lexically_normal();
             lies_in(named_, plain) || lies_in(real_, plain)) {
    found.push_back(plain);
  }
  return found;
}

std::optional<fs::path> Folders::find(std::string_view written) const {
  for (const std::string& meaning : meanings(written)) {
    std::error_code absent;
    fs::path real = fs::canonical(meaning, absent);
    if (!absent && lies_in(real_, real)) return real;
  }
  return std::nullopt;
}

std::string Folders::refusal(std::string_view written) const {
  const std::string start = "Cannot read \"" + std::string(written) + "\": ";
  if (named_.empty()) return start + "this source reads no files, since it has no data_dirs";
  return start +
         "it is not a file in this source's data_dirs, or its path has \"..\" in it. "
         "SELECT * FROM glob('**') lists the files";
}

}  // namespace sluice::duck
