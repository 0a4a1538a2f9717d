#pragma once

#include <duckdb.h>

#include <string>

#include "folders.hpp"

namespace sluice::duck {

/// Gives the database that is opened with `config` a file system in which a statement can read in `folders`
/// and do nothing else. Only the engine itself reaches `database_file` and its log.
void confine(duckdb_config config, Folders folders, const std::string& database_file);

}  // namespace sluice::duck
