#include "mcp/service.hpp"

#include "mcp/listeners.hpp"

namespace sluice::mcp {

Service::Service() : listeners_(std::make_unique<Listeners>()) {}

Service::~Service() = default;

void Service::announce(List list) const {
  listeners_->announce(list);
}

bool Service::watched(List list) const {
  return listeners_->watched(list);
}

}  // namespace sluice::mcp
