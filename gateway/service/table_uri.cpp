#include "service/table_uri.hpp"

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/grammar/lut_chars.hpp>
#include <sluice/url.hpp>

#include "base/text.hpp"

namespace sluice::service {
namespace {

std::string form_encoded(std::string_view text) {
  // What Java's URLEncoder leaves alone.
  constexpr boost::urls::grammar::lut_chars plain =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.-*_";
  boost::urls::encoding_opts options;
  options.space_as_plus = true;
  return boost::urls::encode({text.data(), text.size()}, plain, options);
}

std::string form_decoded(std::string_view encoded) {
  std::string text(encoded);
  std::ranges::replace(text, '+', ' ');
  return sdk::percent_decoded(text);
}

}  // namespace

TableUris::TableUris(std::string_view own_scheme)
    : names_source_(own_scheme.empty()), start_(std::string(names_source_ ? "sluice" : own_scheme) + "://") {}

std::string TableUris::uri_template() const {
  return start_ + (names_source_ ? "{source}/" : "") + "{catalog}/{schema}/{table}";
}

std::string TableUris::uri_of(const TableAddress& address) const {
  return start_ + (names_source_ ? form_encoded(address.source) + '/' : "") + form_encoded(address.catalog) +
         '/' + form_encoded(address.schema) + '/' + form_encoded(address.table);
}

std::optional<TableAddress> TableUris::address_of(std::string_view uri) const {
  if (!equal_ignoring_case(uri.substr(0, start_.size()), start_)) return std::nullopt;
  uri.remove_prefix(start_.size());
  const bool has_nul = uri.find("%00") != uri.npos || uri.find('\0') != uri.npos;
  if (has_nul || std::ranges::count(uri, '/') != (names_source_ ? 3 : 2) || uri.ends_with('/'))
    return std::nullopt;
  const auto next = [&] { return form_decoded(sdk::take_until(uri, '/')); };
  return TableAddress{names_source_ ? next() : "", next(), next(), next()};
}

}  // namespace sluice::service
