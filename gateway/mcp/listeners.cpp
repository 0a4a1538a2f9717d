#include "mcp/listeners.hpp"

#include <utility>

namespace sluice::mcp {

Listeners::Listener::Listener(Listeners& listeners, List list, std::function<void()> changed)
    : listeners_(listeners), list_(static_cast<std::size_t>(list)) {
  const std::lock_guard lock(listeners_.mutex_);
  auto& callbacks = listeners_.callbacks_.at(list_);
  place_ = callbacks.insert(callbacks.end(), std::move(changed));
  listeners_.watched_[list_] = true;
}

Listeners::Listener::~Listener() {
  const std::lock_guard lock(listeners_.mutex_);
  listeners_.callbacks_[list_].erase(place_);
  listeners_.watched_[list_] = !listeners_.callbacks_[list_].empty();
}

void Listeners::announce(List list) {
  const std::lock_guard lock(mutex_);
  for (const auto& changed : callbacks_.at(static_cast<std::size_t>(list))) changed();
}

}  // namespace sluice::mcp
