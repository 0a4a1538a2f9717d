#pragma once

#include <sqlite3.h>

#include <sluice/driver.hpp>

namespace sluice::sqlite {

using Database = sdk::Owned<sqlite3, sqlite3_close_v2>;

/// Whose statement is being prepared.
enum class Access { read, write, driver };

/// Whether the file is the gateway's own, so that the driver may choose its journal.
bool is_state_file(const sluice_login& login);

/// Opens the file of `sqlite:///absolute/path` or `sqlite:relative/path`. A caller's statement can then
/// change no setting and touch no other file. `access` must last as long as the database.
Database open(const sluice_login& login, Access& access);

}  // namespace sluice::sqlite
