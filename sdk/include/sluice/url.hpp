// Database URLs as people write them. They are looser than RFC 3986, with lists of hosts and with passwords
// that nobody encoded, and a general parser's complaints would repeat those passwords.
#pragma once

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <sluice/driver.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice::sdk {

/// Decodes each `%XX`. A `%` that starts no such code stands for itself.
inline std::string percent_decoded(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    if (text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      if (byte == 0) throw Failure{"the URL holds %00"};
      result += static_cast<char>(byte);
      at += 2;
    } else {
      result += text[at];
    }
  }
  return result;
}

/// Removes from `text` all up to and including the first `separator`, and returns what stood before it.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

/// A path from the URL, made absolute.
inline std::string path_from(const sluice_login& login, std::string_view path) {
  return std::filesystem::path(view(login.base_dir)) / path;
}

/// `scheme://user:password@host:port,host:port/database?name=value&...`, decoded.
struct ServerUrl {
  struct Address {
    std::string host;  ///< An IPv6 address has no brackets.
    std::string port;  ///< Digits, or empty.
  };

  std::string user, password, database;
  std::vector<Address> addresses;  ///< At least one.
  std::vector<std::pair<std::string, std::string>> options;

  explicit ServerUrl(const sluice_login& login) {
    std::string_view query = view(login.url);
    take_until(query, ':');
    if (!query.starts_with("//")) throw malformed();
    query.remove_prefix(2);
    std::string_view path = take_until(query, '?');
    std::string_view hosts = take_until(path, '/');
    if (path.find('@') != std::string_view::npos) throw malformed();
    database = percent_decoded(path);

    if (const std::size_t at = hosts.rfind('@'); at != std::string_view::npos) {
      std::string_view secret = hosts.substr(0, at);
      user = percent_decoded(take_until(secret, ':'));
      password = percent_decoded(secret);
      hosts.remove_prefix(at + 1);
    }
    do {
      addresses.push_back(address(take_until(hosts, ',')));
    } while (!hosts.empty());

    while (!query.empty()) {
      std::string_view setting = take_until(query, '&');
      if (setting.empty()) continue;
      if (setting.find('=') == std::string_view::npos) throw malformed();
      const std::string_view name = take_until(setting, '=');
      if (name.find('@') != std::string_view::npos) throw malformed();
      if (name == "user" || name == "password") {
        (name == "user" ? user : password) = percent_decoded(setting);
      } else {
        options.emplace_back(percent_decoded(name), percent_decoded(setting));
      }
    }
    if (login.user.size > 0) user = view(login.user);
    // Messages repeat these.
    if (holds_a_password(user) || holds_a_password(database) || holds_a_password(addresses[0].host))
      throw malformed();
    if (login.password.size > 0) password = view(login.password);
  }

 private:
  static Failure malformed() {
    return {
        "the URL is not of the form scheme://user:password@host:port/database?name=value. In a "
        "password, write / as %2F, ? as %3F, & as %26 and @ as %40; put an IPv6 address in [brackets]"};
  }

  static bool holds_a_password(std::string text) {
    for (char& c : text) c = static_cast<char>(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
    return text.find("password=") != std::string::npos || text.find("pwd=") != std::string::npos;
  }

  static Address address(std::string_view text) {
    std::string_view host;
    if (text.starts_with('[')) {
      if (text.find(']') == std::string_view::npos) throw malformed();
      host = take_until(text, ']').substr(1);
      if (!take_until(text, ':').empty()) throw malformed();
    } else {
      host = take_until(text, ':');
    }
    std::uint16_t port = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), port);
    if (!text.empty() && (fault != std::errc() || end != text.data() + text.size())) throw malformed();
    return {percent_decoded(host), std::string(text)};
  }
};

}  // namespace sluice::sdk
