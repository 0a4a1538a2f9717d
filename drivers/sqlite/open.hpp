#pragma once

#include <sqlite3.h>

#include <sluice/driver.hpp>

namespace sluice::sqlite {

using Database = sdk::Owned<sqlite3, sqlite3_close_v2>;

/// Opens the file of `sqlite:///absolute/path` or `sqlite:relative/path` so that nothing can be written, to it or
/// to any other file, and no setting can be changed.
Database open_for_reading(const sluice_login& login);

}  // namespace sluice::sqlite
