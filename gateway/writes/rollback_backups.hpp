#pragma once

#include <optional>
#include <string>
#include <vector>

#include "access/shapes.hpp"
#include "writes/rollback_clauses.hpp"

// The queries that an incomplete plan gives in place of statements.
namespace sluice::writes {

struct Backup {
  catalog::Table table;
  std::string query;
};

bool is_hidden_by_cte(const sql::Statement& write, const access::VisibleShape& shape);

/// Command-line clients lose track of the quotes around such a name.
bool has_unsafe_name(const catalog::Shape& shape);

/// A query for the rows of one table that the write may change, if there is one that only reads.
std::optional<std::string> backup_query(const access::View& view, const Clauses& clauses, sql::Index item,
                                        const access::VisibleShape& shape);

/// To the backups of the written tables, adds those of the rows that foreign keys carry the write on to, in
/// the tables that the caller may read.
void add_cascades(const access::View& view, const Clauses& clauses, std::vector<Backup>& backups);

}  // namespace sluice::writes
