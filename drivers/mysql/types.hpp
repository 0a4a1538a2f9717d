#pragma once

#include <mysql.h>
#include <sluice/driver.h>

#include <string>
#include <string_view>

namespace sluice::mysql {

/// SLUICE_TEXT, SLUICE_NUMBER or SLUICE_BINARY.
std::int32_t kind_of(const MYSQL_FIELD& field);

/// The servers send some computed BIT values as decimal digits. Returns the value's bytes, which may be in
/// `room`.
std::string_view bytes_of_bits(const MYSQL_FIELD& field, bool is_mariadb, std::string_view cell,
                               std::string& room);

std::string type_name(const MYSQL_FIELD& field);

}  // namespace sluice::mysql
