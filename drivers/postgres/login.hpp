#pragma once

#include <libpq-fe.h>

#include <sluice/driver.hpp>
#include <string>

namespace sluice::postgres {

using Link = sdk::Owned<PGconn, PQfinish>;

/// Connects. The URL's options are libpq's.
Link log_in(const sluice_login& login);

/// libpq's last complaint, on one line.
std::string complaint(const PGconn* link);

}  // namespace sluice::postgres
