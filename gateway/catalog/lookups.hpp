#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "catalog/shape.hpp"
#include "source/lease.hpp"

// What a driver's catalog says now. driver.h describes the fields.
namespace sluice::catalog {

struct Function {
  enum class Origin { builtin, extension, user };

  std::string schema, name;
  bool reached_by_bare_name = false;
  Origin origin = Origin::user;
  bool is_volatile = true;
  std::uint32_t fewest_arguments = 0, most_arguments = UINT32_MAX;
  bool takes_a_row = true;
};

/// Whether the engine takes two names of a schema or table for the same.
bool same_name(const source::Session& session, std::string_view a, std::string_view b);

/// Those that users think of as their tables: the default schema's first, and then in the order of their
/// names.
std::vector<Table> list_tables(source::Lease& lease);

/// The same, but perhaps without kinds, rows and descriptions, for which MariaDB opens every table.
std::vector<Table> list_names(source::Lease& lease);

/// In any schema, system schemas too. Some with other names may come along.
std::vector<Table> tables_named(source::Lease& lease, std::span<const std::string> names);
std::vector<Function> functions_named(source::Lease& lease, std::span<const std::string> names);

/// Those of `tables` that still exist, with all that `list_tables` tells of them.
std::vector<Table> described(source::Lease& lease, std::span<const Table> tables);

/// These return an entry for each table.
std::vector<std::vector<Column>> columns_of(source::Lease& lease, std::span<const Table> tables);
std::vector<std::vector<Key>> keys_of(source::Lease& lease, std::span<const Table> tables);
std::vector<Origins> origins_of(source::Lease& lease, std::span<const Table> tables);
std::vector<Shape> shapes_of(source::Lease& lease, std::span<const Table> tables, Detail detail);

/// Each completes "the login ...".
std::vector<std::string> excess_rights(source::Lease& lease);

}  // namespace sluice::catalog
