// duckdb_shell [--read-only] FILE: runs the SQL on its standard input with nothing locked down, and prints
// the last result with tabs between the cells. It makes databases for the tests and the benchmark.
#include <duckdb.h>

#include <iostream>
#include <iterator>
#include <string>

int main(int count, char** arguments) {
  const bool read_only = count == 3 && std::string(arguments[1]) == "--read-only";
  if (count != 2 && !read_only) {
    std::cerr << "Usage: duckdb_shell [--read-only] FILE < SQL\n";
    return 2;
  }
  const std::string sql(std::istreambuf_iterator<char>(std::cin), {});

  duckdb_config config = nullptr;
  duckdb_create_config(&config);
  duckdb_set_config(config, "access_mode", read_only ? "read_only" : "read_write");
  duckdb_set_config(config, "autoinstall_known_extensions", "false");
  duckdb_database database = nullptr;
  duckdb_connection connection = nullptr;
  duckdb_result result{};
  char* fault = nullptr;
  const bool done = duckdb_open_ext(arguments[count - 1], &database, config, &fault) == DuckDBSuccess &&
                    duckdb_connect(database, &connection) == DuckDBSuccess &&
                    duckdb_query(connection, sql.c_str(), &result) == DuckDBSuccess;
  if (!done) std::cerr << (fault ? fault : duckdb_result_error(&result)) << '\n';

  const idx_t columns = duckdb_column_count(&result);
  for (idx_t row = 0; done && row < duckdb_row_count(&result); ++row) {
    for (idx_t column = 0; column < columns; ++column) {
      char* cell = duckdb_value_varchar(&result, column, row);
      std::cout << (cell ? cell : "NULL") << (column + 1 < columns ? '\t' : '\n');
      duckdb_free(cell);
    }
  }
  duckdb_free(fault);
  duckdb_destroy_result(&result);
  duckdb_disconnect(&connection);
  duckdb_close(&database);
  duckdb_destroy_config(&config);
  return done ? 0 : 1;
}
