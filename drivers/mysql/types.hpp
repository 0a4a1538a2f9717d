#pragma once

#include <mysql.h>
#include <sluice/driver.h>

#include <string>
#include <string_view>

namespace sluice::mysql {

/// SLUICE_TEXT, SLUICE_NUMBER or SLUICE_BINARY.
std::int32_t kind_of(const MYSQL_FIELD& field);

std::string type_name(const MYSQL_FIELD& field);

/// A string constant that means the same under every sql_mode and cannot end early.
std::string literal(std::string_view text);

/// A constant for a parameter.
std::string literal(const sluice_value& value);

}  // namespace sluice::mysql
