#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sluice::mybatis {

/// Where the mappers and the Java sources were at one moment. It holds no content: files are read when used.
/// Links are not followed, and hidden folders and build output are left out.
class Index {
 public:
  using Clock = std::chrono::steady_clock;

  /// Opens only the XML files that have changed since `earlier`, which may be null. Ends early on `stop`.
  Index(const std::filesystem::path& root, const Index* earlier, const std::atomic<bool>& stop);

  /// Paths from the root, in order.
  std::span<const std::string> mappers(const std::string& name_space) const;
  /// The files `name`.java, in any letter case.
  std::span<const std::string> java_files(std::string_view name) const;

  std::vector<std::string> java_names() const;

  Clock::time_point begun() const { return begun_; }
  Clock::duration took() const { return took_; }

 private:
  struct XmlFile {
    std::int64_t changed = 0, size = 0;
    std::string name_space;
  };
  using Paths = std::unordered_map<std::string, std::vector<std::string>>;

  void scan(const std::filesystem::path& root, const std::string& folder, const Index* earlier,
            std::vector<std::string>& subfolders);
  void add_xml(int folder, const char* name, const std::string& path, const Index* earlier);

  Clock::time_point begun_ = Clock::now();
  Clock::duration took_{};
  std::unordered_map<std::string, XmlFile> xml_;
  Paths mappers_, java_;
};

}  // namespace sluice::mybatis
