#pragma once

#include <span>
#include <string>
#include <vector>

#include "handles.hpp"

namespace sluice::duck {

/// Has the engine spell values and types, for which its C API has no function. The values come back to it as
/// the rows of a table function, on a connection apart from the one that streams them.
class Speller {
 public:
  /// Registers that function, once for a database.
  static void install(const Link& link);

  explicit Speller(Link link) : link_(std::move(link)) {}

  /// A VARCHAR vector for each of `vectors`, which have `rows` rows.
  Chunk spell(std::span<const duckdb_vector> vectors, idx_t rows);

  /// "DECIMAL(10,2)", "STRUCT(a INTEGER[])".
  std::vector<std::string> names(std::span<const Type> types);

 private:
  Link link_;
};

}  // namespace sluice::duck
