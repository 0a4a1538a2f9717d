#include "handles.hpp"

namespace sluice::duck {
namespace {

struct ErrorText {
  std::string_view start, part;
  std::int32_t kind;
};

constexpr ErrorText error_texts[] = {
    {"FATAL Error", "", SLUICE_ERROR_BROKEN},
    {"INTERNAL Error", "", SLUICE_ERROR_BROKEN},
    {"Catalog Error: Table with name", "does not exist", SLUICE_ERROR_UNKNOWN_TABLE},
    {"Binder Error: Referenced column", "not found", SLUICE_ERROR_UNKNOWN_COLUMN},
    {"Binder Error: Table", "does not have a column named", SLUICE_ERROR_UNKNOWN_COLUMN},
    {"Invalid Input Error: Cannot execute statement", "read-only mode", SLUICE_ERROR_READ_ONLY},
    {"TransactionContext Error: Cannot write", "read-only mode", SLUICE_ERROR_READ_ONLY},
};

}  // namespace

sdk::Failure failure(const char* message) {
  std::string_view text = message ? message : "DuckDB failed and gave no cause";
  for (const auto& [start, part, kind] : error_texts) {
    if (!text.starts_with(start) || text.find(part) == std::string_view::npos) continue;
    // The next line suggests names, perhaps those of tables that the source does not expose.
    if (kind == SLUICE_ERROR_UNKNOWN_TABLE) text = text.substr(0, text.find('\n'));
    return {std::string(text), kind};
  }
  return {std::string(text)};
}

Result run(const Link& link, const std::string& sql) {
  Result result;
  if (duckdb_query(link.get(), sql.c_str(), result.address()) != DuckDBSuccess) {
    throw failure(duckdb_result_error(result.address()));
  }
  return result;
}

std::string literal(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return "NULL";  // No name holds one.
  std::string constant = "'";
  for (const char c : text) constant.append(c == '\'' ? 2 : 1, c);
  return constant + '\'';
}

std::string_view string_at(duckdb_vector vector, idx_t row) {
  duckdb_string_t* string = static_cast<duckdb_string_t*>(duckdb_vector_get_data(vector)) + row;
  return {duckdb_string_t_data(string), duckdb_string_t_length(*string)};
}

}  // namespace sluice::duck
