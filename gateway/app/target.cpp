#include "app/target.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "config/text_file.hpp"

namespace sluice::app {

config::Settings Target::load() const {
  config::Settings settings = config::load(name);
  if (!listen.empty()) config::set_listen(settings.server, listen);
  settings.server.allow_anonymous |= allow_anonymous;
  return settings;
}

Caller Target::caller_in(const config::Settings& settings) const {
  if (user.empty()) return {};
  const auto found = std::ranges::find(settings.users, user, &config::User::name);
  if (found == settings.users.end()) throw config::BadSettings("--user: the settings have no such user");
  return found->as_caller();
}

bool Target::is_settings_file() const {
  const std::string extension = to_lower(std::filesystem::path(name).extension().native());
  std::error_code absent;
  return (extension == ".toml" || extension == ".prp") && std::filesystem::is_regular_file(name, absent);
}

std::vector<FileStamp> Target::stamps() const {
  return {stamp_of(name), stamp_of(config::folder_of(name) / ".env")};
}

}  // namespace sluice::app
