#include "config/url.hpp"

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <utility>

#include "base/text.hpp"
#include "config/settings.hpp"

namespace sluice::config {
namespace {

namespace urls = boost::urls;

/// The URL with every expanded value blanked out, so that only its author's punctuation gives it structure.
/// A value that brings the scheme is a URL or the start of one, and stays.
std::string outline_of(const std::vector<Piece>& pieces) {
  std::string outline;
  for (const Piece& piece : pieces) {
    const bool blank = piece.expanded && outline.find("://") != std::string::npos;
    outline += blank ? std::string(piece.text.size(), 'x') : piece.text;
  }
  return outline;
}

/// Whether the text that follows `before` belongs to the value of a query parameter for the login.
bool in_login_parameter(std::string_view before) {
  const std::size_t start = before.find_last_of("?&");
  if (start == std::string_view::npos) return false;
  const std::string parameter = to_lower(before.substr(start + 1));
  return parameter.starts_with("user=") || parameter.starts_with("password=") ||
         parameter.starts_with("sslpassword=");
}

}  // namespace

std::string scheme_of(std::string_view url) {
  const std::size_t colon = url.find(':');
  if (colon == std::string_view::npos) return "";
  std::string scheme = to_lower(url.substr(0, colon));
  const bool valid = scheme.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.") == std::string::npos;
  if (!valid || scheme.empty() || scheme.front() < 'a') scheme.clear();
  return scheme;
}

std::string percent_encoded(std::string_view text) {
  return urls::encode(text, urls::unreserved_chars);
}

std::string percent_decoded(std::string_view text, bool plus_is_space) {
  urls::encoding_opts options;
  options.space_as_plus = plus_is_space;
  const auto encoded = urls::make_pct_string_view(text);
  return encoded ? encoded->decode(options) : std::string(text);
}

std::string parse_url(std::string_view url) {
  url = trim(url);
  const std::string scheme = scheme_of(url);
  if (scheme.empty()) {
    throw BadSettings(
        "expected a URL, such as postgres://host/database, mysql://host/database or sqlite:file.db");
  }
  return scheme + std::string(url.substr(scheme.size()));
}

std::string join_url(std::vector<Piece> pieces) {
  constexpr auto none = std::string::npos;
  const std::string outline = outline_of(pieces);
  const std::size_t slashes = outline.find("://");
  const std::size_t login_start = slashes == none ? outline.size() : slashes + 3;
  const std::size_t at_sign = outline.rfind('@', outline.find_first_of("/?", login_start));
  const std::size_t login_end = at_sign == none ? 0 : at_sign;

  std::size_t end = 0;
  for (Piece& piece : pieces) {
    const std::size_t start = std::exchange(end, end + piece.text.size());
    if (!piece.expanded) continue;
    const std::size_t colon = piece.text.find(':');
    if (start == login_start && end == login_end && colon != none) {
      // Read as a user name, "user:password" would show up in the database's errors.
      piece.text =
          percent_encoded(piece.text.substr(0, colon)) + ':' + percent_encoded(piece.text.substr(colon + 1));
    } else if ((start >= login_start && end <= login_end) ||
               in_login_parameter(std::string_view(outline).substr(0, start))) {
      piece.text = percent_encoded(piece.text);
    }
  }
  return text_of(pieces);
}

std::string file_url(std::string_view scheme, const std::filesystem::path& absolute) {
  return std::string(scheme) + "://" +
         urls::encode(absolute.native(), urls::unreserved_chars + urls::grammar::lut_chars('/'));
}

std::string database_of(std::string_view url) {
  const std::string scheme = scheme_of(url);
  if (scheme == "jdbc" || scheme == "odbc") return "";
  std::string_view rest = url.substr(scheme.size() + 1);
  const bool has_host = rest.starts_with("//") && !rest.starts_with("///");
  if (has_host) rest.remove_prefix(std::min(rest.find_first_of("/?", 2), rest.size()));
  if (!url.substr(scheme.size()).starts_with(":///") && rest.find('@') != std::string_view::npos) return "";
  const std::filesystem::path path = percent_decoded(rest.substr(0, rest.find_first_of("?;")));
  return has_host ? path.filename() : path.stem();
}

}  // namespace sluice::config
