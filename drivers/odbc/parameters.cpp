#include "parameters.hpp"

#include <charconv>

namespace sluice::odbc {

Parameters::~Parameters() {
  if (!bound_.empty()) SQLFreeStmt(statement_.get(), SQL_RESET_PARAMS);
}

void Parameters::add(const sluice_value& value) {
  Bound& bound = bound_.emplace_back();
  const auto bind = [&](SQLSMALLINT c_type, SQLSMALLINT sql_type, void* data, std::size_t bytes,
                        std::size_t scale = 0) {
    bound.size = value.kind == SLUICE_NULL ? SQL_NULL_DATA : static_cast<SQLLEN>(bytes);
    statement_.check(
        SQLBindParameter(statement_.get(), static_cast<SQLUSMALLINT>(bound_.size()), SQL_PARAM_INPUT, c_type,
                         sql_type, std::max<std::size_t>(1, bound.text.size()),
                         static_cast<SQLSMALLINT>(scale), data, static_cast<SQLLEN>(bytes), &bound.size));
  };

  std::string& text = bound.text = sdk::view(value);
  if (value.kind == SLUICE_BOOLEAN) {
    text.assign(1, text == "true" ? '\1' : '\0');
    return bind(SQL_C_BIT, SQL_BIT, text.data(), 1);
  }
  if (value.kind == SLUICE_NUMBER) {
    const auto [stop, fault] = std::from_chars(text.data(), text.data() + text.size(), bound.integer);
    if (*stop == '\0' && fault == std::errc())
      return bind(SQL_C_SBIGINT, SQL_BIGINT, &bound.integer, sizeof bound.integer);
    if (text.find_first_of("eE") != text.npos) return bind(SQL_C_CHAR, SQL_DOUBLE, text.data(), text.size());
    return bind(SQL_C_CHAR, SQL_DECIMAL, text.data(), text.size(),
                text.size() - 1 - std::min(text.size() - 1, text.find('.')));
  }
  if (!statement_.is_wide()) return bind(SQL_C_CHAR, SQL_VARCHAR, text.data(), text.size());
  constexpr std::size_t longest_varchar = 4000;
  bound.wide_text = widened(text);
  bind(SQL_C_WCHAR, text.size() > longest_varchar ? SQL_WLONGVARCHAR : SQL_WVARCHAR, bound.wide_text.data(),
       (bound.wide_text.size() - 1) * sizeof(SQLWCHAR));
}

}  // namespace sluice::odbc
