#pragma once

#include "bridge/link.hpp"

namespace sluice::bridge {

/// The answer to `lookup`, from the API's catalog calls. What is not known is the empty string.
std::vector<Row> standard_catalog(Link& link, const Product& product, const sluice_lookup& lookup);

}  // namespace sluice::bridge
