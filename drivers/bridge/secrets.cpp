#include "bridge/secrets.hpp"

#include <sluice/url.hpp>

#include "bridge/letters.hpp"

namespace sluice::bridge {

Secrets::Secrets(const sluice_login& login) {
  const std::string_view url = sdk::view(login.url);
  secrets_.emplace_back(url);
  add(sdk::view(login.password));

  // name=value, where each library has its own idea of what ends the value.
  for (std::size_t equals = url.find('='); equals != url.npos; equals = url.find('=', equals + 1)) {
    const std::size_t start = url.find_last_of(";&?:(,=", equals - 1) + 1;
    const std::string name = lowered(url.substr(start, equals - start));
    const auto is_in_name = [&](const char* word) { return contains(name, word); };
    if (std::ranges::none_of(std::array{"pass", "pwd", "secret", "token", "key"}, is_in_name)) continue;
    const std::string_view value = trimmed(url.substr(equals + 1));
    if (value.starts_with('{')) add(replaced(value.substr(1, value.find("};") - 1), "}}", "}"));
    add(value.substr(0, value.find(value.starts_with('{')                ? "};"
                                   : contains(url.substr(0, start), "?") ? "&"
                                                                         : ";")));
  }

  // //user:password@host, and Oracle's user/password@host.
  if (const std::size_t at = url.substr(0, url.find('=')).rfind('@'); at != url.npos) {
    const std::string_view head = url.substr(0, at);
    const std::size_t slashes = head.find("//");
    const std::size_t start = slashes == head.npos ? head.find('/') : head.find(':', slashes);
    if (start != head.npos) add(head.substr(start + 1));
  }
  std::ranges::sort(secrets_, std::greater(), &std::string::size);
}

/// A library that misreads a password may repeat any piece of it, as a host or an option.
void Secrets::add(std::string_view secret) {
  constexpr std::size_t shortest_piece = 3;
  if (secret.empty()) return;
  secrets_.emplace_back(secret);
  if (!contains(secret, "%00")) secrets_.push_back(sdk::percent_decoded(secret));
  while (!secret.empty()) {
    const std::string_view piece = secret.substr(0, secret.find_first_of(";&?@:/=,(){}'\" "));
    if (piece.size() >= shortest_piece) secrets_.emplace_back(piece);
    secret.remove_prefix(std::min(secret.size(), piece.size() + 1));
  }
}

std::string Secrets::hidden_in(std::string message) const {
  for (const std::string& secret : secrets_) {
    const std::string sought = lowered(secret);
    std::string searched = lowered(message);
    for (std::size_t at = 0; (at = searched.find(sought, at)) != searched.npos; at += 3) {
      message.replace(at, sought.size(), "***");
      searched.replace(at, sought.size(), "***");
    }
  }
  return message;
}

}  // namespace sluice::bridge
