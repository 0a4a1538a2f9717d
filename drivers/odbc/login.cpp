#include "login.hpp"

#include <odbcinst.h>

#include <array>
#include <sluice/url.hpp>

#include "bridge/letters.hpp"

namespace sluice::odbc {
namespace {

using bridge::contains;
using bridge::is_among;
using bridge::lowered;
using bridge::trimmed;

// The session does its own cursors and transactions, and the driver's logs would hold every statement.
#define SLUICE_PSQLODBC_OPTIONS                                                                   \
  "UseDeclareFetch=0;UseServerSidePrepare=0;Protocol=7.4-0;Parse=0;BoolsAsChar=0;LFConversion=0;" \
  "CommLog=0;Debug=0"

constexpr Vendor vendors[] = {
    {.library = "psqlodbcw", .options = SLUICE_PSQLODBC_OPTIONS},
    {.library = "psqlodbc",
     .options = SLUICE_PSQLODBC_OPTIONS ";ConnSettings=SET client_encoding TO 'UTF8'",
     .wide = false},
    // Option 2 counts the rows that an UPDATE matches. A silent reconnection would not be read-only.
    {.library = "maodbc",
     .options = "CHARSET=utf8mb4;OPTION=2;AUTO_RECONNECT=0",
     .wide = false,
     .fetches_blocks = false,
     .bit_is_binary = true},
    {.library = "sqlite3odbc",
     .options = "StepAPI=1;NoCreat=1;NoWCHAR=1",
     .wide = false,
     .fetches_blocks = false,
     .cancel_closes = true,
     .opens_a_file = true},
};

struct Attribute {
  std::string name;
  std::string value;  ///< As it is written, with any braces.
};

std::vector<Attribute> attributes_of(std::string_view text) {
  std::vector<Attribute> attributes;
  while (!(text = trimmed(text)).empty()) {
    if (text.starts_with(';')) {
      text.remove_prefix(1);
      continue;
    }
    if (text.find('=') == text.npos || text.find(';') < text.find('='))
      throw sdk::Failure{
          "the connection string is not of the form name=value;name=value. Put a value that holds ; in "
          "{braces}"};
    const std::string_view name = trimmed(sdk::take_until(text, '='));
    text = trimmed(text);
    std::size_t end = 0;
    if (text.starts_with('{')) {
      while ((end = text.find('}', end)) != text.npos && text.substr(end, 2) == "}}") end += 2;
      if (end == text.npos) throw sdk::Failure{"a { in the connection string is not closed"};
    }
    end = std::min(text.size(), text.find(';', end));
    attributes.push_back({std::string(name), std::string(trimmed(text.substr(0, end)))});
    text.remove_prefix(end);
  }
  return attributes;
}

std::string value_of(const std::vector<Attribute>& attributes, std::string_view name) {
  for (const auto& [other, value] : attributes) {
    if (lowered(other) == name) return value.starts_with('{') ? value.substr(1, value.size() - 2) : value;
  }
  return {};
}

/// Drivers disagree on which of two attributes with one name counts.
void set(std::vector<Attribute>& attributes, Attribute attribute,
         std::initializer_list<std::string_view> synonyms = {}) {
  std::erase_if(attributes, [&](const Attribute& other) {
    return lowered(other.name) == lowered(attribute.name) || is_among(lowered(other.name), synonyms);
  });
  attributes.push_back(std::move(attribute));
}

/// Not every driver takes braces off every attribute, so they are used only where needed.
std::string escaped(std::string_view value, std::string_view special) {
  if (value.find_first_of(special) == value.npos && trimmed(value) == value) return std::string(value);
  return '{' + bridge::replaced(value, "}", "}}") + '}';
}

/// What the section of that name gives as its driver, or else the name itself.
std::string driver_in(const char* file, const std::string& section) {
  std::array<char, 1024> driver{};
  if (!section.empty())
    SQLGetPrivateProfileString(section.c_str(), "Driver", "", driver.data(), driver.size(), file);
  return driver[0] != '\0' ? driver.data() : section;
}

Vendor vendor_of(const std::vector<Attribute>& attributes) {
  std::string driver = value_of(attributes, "driver");
  if (driver.empty()) driver = driver_in("odbc.ini", value_of(attributes, "dsn"));
  if (driver.empty()) throw sdk::Failure{"the connection string names neither a Driver nor a DSN"};
  const std::string library = std::filesystem::path(driver_in("odbcinst.ini", driver)).filename();
  const auto* known =
      std::ranges::find_if(vendors, [&](const Vendor& vendor) { return contains(library, vendor.library); });
  return known == std::end(vendors) ? Vendor{} : *known;
}

}  // namespace

Login::Login(const sluice_login& login)
    : connect_timeout_s((login.connect_timeout_ms + 999) / 1000),
      statement_limit_s((login.statement_limit_ms + 999) / 1000) {
  std::string_view text = sdk::view(login.url);
  sdk::take_until(text, ':');
  std::vector<Attribute> attributes = attributes_of(text);
  vendor = vendor_of(attributes);
  for (Attribute& option : attributes_of(vendor.options)) set(attributes, std::move(option));
  if (login.user.size > 0)
    set(attributes, {"UID", escaped(sdk::view(login.user), ";{}=")}, {"user", "username"});
  // PostgreSQL's driver decodes % and + in a password without braces.
  if (login.password.size > 0)
    set(attributes, {"PWD", escaped(sdk::view(login.password), ";{}=%+")}, {"password"});
  if (const std::string file = value_of(attributes, "database");
      vendor.opens_a_file && !file.empty() && !file.starts_with(':') && !file.starts_with("file:")) {
    set(attributes, {"Database", sdk::path_from(login, file)});
  }

  for (const auto& [name, value] : attributes)
    connection_string.append(name).append("=").append(value).append(";");
  if (contains(connection_string, {"\0", 1})) throw sdk::Failure{"the login holds the character NUL"};
}

}  // namespace sluice::odbc
