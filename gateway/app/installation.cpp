#include "app/installation.hpp"

namespace sluice::app {
namespace {

std::filesystem::path prefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

}  // namespace

std::shared_ptr<source::Drivers> drivers_for(const config::ServerSettings& settings) {
  std::vector<std::filesystem::path> folders = settings.driver_dirs;
  folders.insert(folders.begin(), prefix() / SLUICE_DRIVER_DIR);
  return std::make_shared<source::Drivers>(std::move(folders));
}

std::filesystem::path demo_database() {
  return prefix() / SLUICE_DEMO_FILE;
}

}  // namespace sluice::app
