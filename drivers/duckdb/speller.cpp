#include "speller.hpp"

namespace sluice::duck {
namespace {

struct Table {
  std::span<const Type> types;
  std::span<const duckdb_vector> vectors;
  idx_t rows_left;
};

/// A query is bound on the thread that sends it. To a caller's query, there is no table.
thread_local Table* table_to_bind = nullptr;

void bind_table(duckdb_bind_info info) {
  if (!table_to_bind) return duckdb_bind_set_error(info, "sluice_values() is for the driver's own use");
  for (std::size_t i = 0; i < table_to_bind->types.size(); ++i) {
    duckdb_bind_add_result_column(info, ('c' + std::to_string(i)).c_str(), table_to_bind->types[i].get());
  }
  duckdb_bind_set_bind_data(info, table_to_bind, nullptr);
}

void scan_table(duckdb_function_info info, duckdb_data_chunk output) {
  Table& table = *static_cast<Table*>(duckdb_function_get_bind_data(info));
  for (std::size_t i = 0; i < table.vectors.size() && table.rows_left > 0; ++i) {
    duckdb_vector_reference_vector(duckdb_data_chunk_get_vector(output, i), table.vectors[i]);
  }
  duckdb_data_chunk_set_size(output, std::exchange(table.rows_left, 0));
}

Result query_table(const Link& link, Table table, const char* sql) {
  const std::unique_ptr<Table, void (*)(Table*)> binding(table_to_bind = &table,
                                                         [](Table*) { table_to_bind = nullptr; });
  return run(link, sql);
}

}  // namespace

void Speller::install(const Link& link) {
  const Handle<duckdb_table_function, duckdb_destroy_table_function> function(duckdb_create_table_function());
  duckdb_table_function_set_name(function.get(), "sluice_values");
  duckdb_table_function_set_bind(function.get(), bind_table);
  duckdb_table_function_set_init(function.get(), [](duckdb_init_info) {});
  duckdb_table_function_set_function(function.get(), scan_table);
  if (duckdb_register_table_function(link.get(), function.get()) != DuckDBSuccess) {
    throw sdk::Failure{"cannot register the function sluice_values"};
  }
}

Chunk Speller::spell(std::span<const duckdb_vector> vectors, idx_t rows) {
  std::vector<Type> types;
  for (duckdb_vector vector : vectors) types.emplace_back(duckdb_vector_get_column_type(vector));
  const Result result = query_table(link_, {types, vectors, rows},
                                    "SELECT COLUMNS(*)::VARCHAR FROM system.main.sluice_values()");
  Chunk texts(duckdb_fetch_chunk(result.get()));
  if (duckdb_data_chunk_get_size(texts.get()) != rows) throw sdk::Failure{"DuckDB did not spell all rows"};
  return texts;
}

std::vector<std::string> Speller::names(std::span<const Type> types) {
  const Result result = query_table(link_, {types, {}, 0}, "DESCRIBE FROM system.main.sluice_values()");
  std::vector<std::string> found;
  for (Chunk chunk; (chunk = Chunk(duckdb_fetch_chunk(result.get()))).get();) {
    for (idx_t row = 0; row < duckdb_data_chunk_get_size(chunk.get()); ++row) {
      found.emplace_back(string_at(duckdb_data_chunk_get_vector(chunk.get(), 1), row));
    }
  }
  return found;
}

}  // namespace sluice::duck
