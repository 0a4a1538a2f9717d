#include "handle.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace sluice::odbc {
namespace {

/// What is not valid becomes U+FFFD.
template <typename From>
void transcode(std::span<const From> text, auto& out) {
  namespace utf = boost::locale::utf;
  using To = typename std::remove_reference_t<decltype(out)>::value_type;
  for (const From *at = text.data(), *end = at + text.size(); at != end;) {
    const utf::code_point point = utf::utf_traits<From>::decode(at, end);
    utf::utf_traits<To>::encode(utf::is_valid_codepoint(point) ? point : 0xfffd, std::back_inserter(out));
  }
}

/// Each layer puts its name first: "[unixODBC][Driver Manager]...".
std::string without_layers(std::string message) {
  while (message.starts_with('[') && message.find(']') != std::string::npos)
    message.erase(0, message.find(']') + 1);
  return message;
}

}  // namespace

WideText widened(std::string_view text) {
  WideText wide;
  wide.reserve(text.size() + 1);
  transcode<char>(text, wide);
  wide.push_back(0);
  return wide;
}

void append_narrowed(std::string& out, std::span<const SQLWCHAR> text) {
  // Most text is ASCII, which needs no decoding.
  while (!text.empty()) {
    const auto is_ascii = [](SQLWCHAR unit) { return unit < 0x80; };
    const auto others = std::ranges::find_if_not(text, is_ascii);
    const auto rest = std::find_if(others, text.end(), is_ascii);
    const std::size_t start = out.size();
    out.resize(start + static_cast<std::size_t>(others - text.begin()));
    std::transform(text.begin(), others, &out[start], [](SQLWCHAR unit) { return static_cast<char>(unit); });
    transcode<SQLWCHAR>({others, rest}, out);
    text = {rest, text.end()};
  }
}

Handle::Handle(SQLSMALLINT type, SQLHANDLE parent, bool wide) : type_(type), wide_(wide) {
  if (!SQL_SUCCEEDED(SQLAllocHandle(type, parent, &handle_)))
    throw sdk::Failure{"the ODBC driver manager could not allocate a handle", SLUICE_ERROR_BROKEN};
}

std::vector<sdk::Failure> Handle::diagnostics() const {
  constexpr SQLSMALLINT most = 10;  // PostgreSQL's driver overflows a count on records past 16.
  std::vector<sdk::Failure> records;
  for (SQLSMALLINT number = 1; number <= most; ++number) {
    SQLWCHAR state[6] = {};
    SQLINTEGER code = 0;
    SQLSMALLINT size = 0;
    SQLRETURN status = SQL_NO_DATA;
    std::string message = text_from([&](SQLWCHAR* buffer, SQLSMALLINT bytes) {
      const auto room = static_cast<SQLSMALLINT>(bytes / sizeof(SQLWCHAR));
      return status = wide_ ? SQLGetDiagRecW(type_, handle_, number, state, &code, buffer, room, &size)
                            : SQLGetDiagRec(type_, handle_, number, reinterpret_cast<SQLCHAR*>(state), &code,
                                            reinterpret_cast<SQLCHAR*>(buffer), room, &size);
    });
    if (!SQL_SUCCEEDED(status)) break;
    records.push_back(
        {.message = without_layers(std::move(message)),
         .sqlstate = wide_ ? std::string(state, state + 5) : reinterpret_cast<const char*>(state),
         .vendor_code = code});
  }
  return records;
}

bool Handle::check(SQLRETURN status) const {
  if (SQL_SUCCEEDED(status) || status == SQL_NO_DATA) return status != SQL_NO_DATA;
  std::vector<sdk::Failure> records = diagnostics();
  if (records.empty()) throw sdk::Failure{"the ODBC driver failed and did not say why"};
  const auto error =
      std::ranges::find_if(records, [](const auto& record) { return !record.sqlstate.starts_with("01"); });
  throw sdk::Failure(error == records.end() ? records.front() : *error);
}

}  // namespace sluice::odbc
