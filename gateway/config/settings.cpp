#include "config/settings.hpp"

#include "base/text.hpp"
#include "config/jdbc_url.hpp"
#include "config/prp_file.hpp"
#include "config/text_file.hpp"
#include "config/toml_file.hpp"
#include "config/url.hpp"
#include "config/values.hpp"

namespace sluice::config {
namespace {

Settings settings_for_url(std::string_view url) {
  Settings settings;
  SourceSettings& source = settings.sources.emplace_back();
  source.base_dir = std::filesystem::current_path();
  set_native_url(source, parse_url(url));
  // In a mistyped URL, a password can end up where the database should be.
  const std::string database = database_of(source.url);
  source.name = name_from(database.find_first_of("=@") == std::string::npos ? database : "");
  return settings;
}

/// Runs `read`, and names the file in the BadSettings that it may throw.
template <class Read>
std::string naming(const std::filesystem::path& file, const Read& read) {
  try {
    return read();
  } catch (const BadSettings& fault) {
    throw BadSettings(file.string() + ": " + fault.what());
  }
}

/// Tells a database by its first bytes. To SQLite an empty file is an empty database.
std::string_view scheme_for_file(std::string_view start) {
  constexpr std::size_t duckdb_checksum = 8;
  if (start.empty() || start.starts_with("SQLite format 3")) return "sqlite";
  if (start.size() > duckdb_checksum && start.substr(duckdb_checksum).starts_with("DUCK")) return "duckdb";
  return "";
}

Settings settings_for_file(const std::filesystem::path& file) {
  const std::string extension = to_lower(file.extension().native());
  if (extension == ".toml" || extension == ".prp") {
    const std::string text = naming(file, [&] { return read_text(file); });
    return extension == ".toml" ? parse_toml(text, file) : parse_prp(text, file);
  }
  const std::string start = naming(file, [&] { return read_bytes(file, 16); });
  const std::string_view scheme = scheme_for_file(start);
  if (scheme.empty()) {
    throw BadSettings(file.string() + ": not a SQLite or DuckDB database, and not named .toml or .prp");
  }
  return settings_for_url(file_url(scheme, folder_of(file) / file.filename()));
}

}  // namespace

Settings load(std::string_view target) {
  std::error_code absent;
  if (!std::filesystem::exists(target, absent)) {
    if (!scheme_of(trim(target)).empty()) return settings_for_url(target);
    // A mistyped URL or a connection string may hold a password, so it is not repeated.
    if (target.empty() || target.find_first_of("@=") != std::string_view::npos) {
      throw BadSettings("the target is neither a file nor a URL such as postgres://user@host/database");
    }
  }
  return settings_for_file(target);
}

std::string password_of(const SourceSettings& source) {
  return source.password_file.empty() ? source.password : read_password(source.password_file);
}

}  // namespace sluice::config
