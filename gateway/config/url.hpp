#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "config/environment.hpp"

// Database URLs go beyond RFC 3986 (several hosts, raw spaces), so they are never parsed whole here.
namespace sluice::config {

/// Encodes all but letters, digits and `-._~`.
std::string percent_encoded(std::string_view text);

/// Text with a `%` that starts no escape was never encoded, and is returned as it is.
std::string percent_decoded(std::string_view text, bool plus_is_space = false);

/// `url` without white space at its ends and with its scheme in lower case. Throws BadSettings if it has
/// none.
std::string parse_url(std::string_view url);

/// Joins the pieces of a URL, encoding the expanded ones that stand in a user name or a password.
std::string join_url(std::vector<Piece> pieces);

std::string file_url(std::string_view scheme, const std::filesystem::path& absolute);

/// The database or the file's stem. Empty if there is none, or if it cannot be told from part of a password.
std::string database_of(std::string_view url);

}  // namespace sluice::config
