#pragma once

#include <memory>

#include "http/route.hpp"
#include "service/gateway.hpp"
#include "tools/outlet.hpp"

// Exports over HTTP. The request is kept in the state database, and its link holds a signed name for it. A
// download is the same call again, by the same caller, under the settings of that moment.
namespace sluice::app {

/// Answers with a link.
std::shared_ptr<tools::Outlet> link_outlet();

/// Serves those links. The gateway must outlast it.
http::Route download_route(service::Gateway& gateway);

}  // namespace sluice::app
