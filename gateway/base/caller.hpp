#pragma once

#include <map>
#include <string>
#include <vector>

namespace sluice {

/// Who makes a call. What the roles grant is looked up at each call, in the settings of the moment.
struct Caller {
  enum class Kind {
    local,      ///< Whoever started the process, on stdio or the command line. They can read its settings.
    anonymous,  ///< Over HTTP, without credentials.
    user,       ///< One of [users].
    token,      ///< The subject of an OAuth token.
  };

  Kind kind = Kind::local;
  /// Unique among all kinds: "local", "anonymous", a user's name, or "oauth:" and the token's subject.
  std::string name = "local";
  std::vector<std::string> roles{};
  /// A user's `attributes`, or a token's claims that are strings, numbers or booleans.
  std::map<std::string, std::string, std::less<>> attributes{};
};

}  // namespace sluice
