#pragma once

#include <mysql.h>
#include <sluice/driver.h>

#include <string>

namespace sluice::mysql {

/// SLUICE_TEXT, SLUICE_NUMBER or SLUICE_BINARY.
std::int32_t kind_of(const MYSQL_FIELD& field);

std::string type_name(const MYSQL_FIELD& field);

}  // namespace sluice::mysql
