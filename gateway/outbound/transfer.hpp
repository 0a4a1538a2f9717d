#pragma once

#include "outbound/fetch.hpp"

/// All that the module with libcurl offers. Fills in `response`, or else `fault`, which holds nothing of the
/// URL. `direct` bypasses any proxy that the environment names.
extern "C" [[gnu::visibility("default")]] void sluice_transfer(const sluice::outbound::Request& request,
                                                               bool direct, const std::stop_token& stop,
                                                               sluice::outbound::Response& response,
                                                               std::string& fault);
