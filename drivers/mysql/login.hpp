#pragma once

#include <mysql.h>

#include "engines/mysql_url.hpp"

namespace sluice::mysql {

using Link = sdk::Owned<MYSQL, mysql_close>;

Link log_in(const Url& url);

}  // namespace sluice::mysql
