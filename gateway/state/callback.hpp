#pragma once

#include "http/route.hpp"
#include "state/store.hpp"

namespace sluice::state {

/// Takes the signed decisions of whatever receives the webhook. The store must outlast the route.
http::Route callback_route(Store& store);

}  // namespace sluice::state
