#include "mybatis/index.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/text.hpp"
#include "mybatis/descriptor.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::array<std::string_view, 5> output_folders{"target", "build", "out", "bin", "node_modules"};
constexpr std::array build_files{"pom.xml", "build.gradle", "build.gradle.kts", "package.json"};

/// Below `src`, a folder named `build` is a Java package unless a build file lies beside it.
bool is_build_output(int parent, const std::string& parent_path, std::string_view name) {
  if (std::ranges::find(output_folders, name) == output_folders.end()) return false;
  return ("/" + parent_path).find("/src/") == std::string::npos ||
         std::ranges::any_of(build_files,
                             [&](const char* file) { return faccessat(parent, file, F_OK, 0) == 0; });
}

/// That of the root element, if it is a <mapper>. Only the start of the file is read.
std::string declared_namespace(int folder, const char* name) {
  const Descriptor file(openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  std::string head(std::size_t{16} << 10, '\0');
  head.resize(static_cast<std::size_t>(std::max<ssize_t>(read(file.get(), head.data(), head.size()), 0)));
  std::erase(head, '\0');  // A namespace is ASCII, so this is enough to read UTF-16.

  std::size_t at = head.find('<');
  while (at != std::string::npos && (head[at + 1] == '?' || head[at + 1] == '!')) {
    at = head.find('<', head.compare(at, 4, "<!--") == 0 ? head.find("-->", at) : at + 1);
  }
  if (at == std::string::npos || head.compare(at, 7, "<mapper") != 0) return {};
  const std::size_t open = head.find_first_of("\"'", head.find("namespace", at));
  if (open == std::string::npos) return {};
  return std::string(trim(head.substr(open + 1, head.find(head[open], open + 1) - open - 1)));
}

bool has_extension(std::string_view name, std::string_view extension) {
  return name.size() > extension.size() &&
         equal_ignoring_case(name.substr(name.size() - extension.size()), extension);
}

}  // namespace

Index::Index(const std::filesystem::path& root, const Index* earlier, const std::atomic<bool>& stop) {
  std::vector<std::string> folders{""};
  while (!folders.empty() && !stop) {
    const std::string folder = std::move(folders.back());
    folders.pop_back();
    scan(root, folder, earlier, folders);
  }
  for (Paths* table : {&mappers_, &java_}) {
    for (auto& entry : *table) std::ranges::sort(entry.second);
  }
  took_ = Clock::now() - begun_;
}

void Index::scan(const std::filesystem::path& root, const std::string& folder, const Index* earlier,
                 std::vector<std::string>& subfolders) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir((root.native() + '/' + folder).c_str()),
                                                    closedir);
  if (!listing) return;
  const int parent = dirfd(listing.get());
  while (const dirent* entry = readdir(listing.get())) {
    const std::string_view name = entry->d_name;
    if (name.starts_with('.')) continue;
    unsigned type = entry->d_type;
    if (struct stat status{};
        type == DT_UNKNOWN && fstatat(parent, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      type = IFTODT(status.st_mode);
    }
    if (type == DT_DIR && !is_build_output(parent, folder, name)) {
      subfolders.push_back(folder + entry->d_name + '/');
    } else if (type == DT_REG && has_extension(name, ".java")) {
      java_[to_lower(name.substr(0, name.rfind('.')))].push_back(folder + entry->d_name);
    } else if (type == DT_REG && has_extension(name, ".xml")) {
      add_xml(parent, entry->d_name, folder + entry->d_name, earlier);
    }
  }
}

void Index::add_xml(int folder, const char* name, const std::string& path, const Index* earlier) {
  struct stat status {};
  if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return;
  XmlFile file{status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec, status.st_size, {}};
  const XmlFile* known = nullptr;
  if (earlier != nullptr) {
    if (const auto found = earlier->xml_.find(path); found != earlier->xml_.end()) known = &found->second;
  }
  const bool same = known != nullptr && known->changed == file.changed && known->size == file.size;
  file.name_space = same ? known->name_space : declared_namespace(folder, name);
  if (!file.name_space.empty()) mappers_[file.name_space].push_back(path);
  xml_.emplace(path, std::move(file));
}

std::span<const std::string> Index::mappers(const std::string& name_space) const {
  const auto found = mappers_.find(name_space);
  return found == mappers_.end() ? std::span<const std::string>() : found->second;
}

std::span<const std::string> Index::java_files(std::string_view name) const {
  const auto found = java_.find(to_lower(name));
  return found == java_.end() ? std::span<const std::string>() : found->second;
}

std::vector<std::string> Index::java_names() const {
  std::vector<std::string> names;
  names.reserve(java_.size());
  for (const auto& entry : java_) names.push_back(std::filesystem::path(entry.second.front()).stem());
  return names;
}

}  // namespace sluice::mybatis
