#include "mcp/calls.hpp"

#include "mcp/call.hpp"

namespace sluice::mcp {

void Calls::add(const std::shared_ptr<Call>& call, Place& place) {
  const std::lock_guard lock(mutex_);
  place = index_.emplace(std::pair(call->session().scope, call->id()), call);
}

void Calls::remove(Place place) {
  const std::lock_guard lock(mutex_);
  index_.erase(place);
}

Calls::Found Calls::with_id(const std::string& scope, const std::string& id) const {
  if (scope.empty()) return {};
  const std::lock_guard lock(mutex_);
  const auto [first, last] = index_.equal_range({scope, id});
  return between(first, last);
}

Calls::Found Calls::in_scope(const std::string& scope) const {
  if (scope.empty()) return {};
  const std::lock_guard lock(mutex_);
  return between(index_.lower_bound({scope, ""}), index_.lower_bound({scope + '\0', ""}));
}

Calls::Found Calls::all() const {
  const std::lock_guard lock(mutex_);
  return between(index_.begin(), index_.end());
}

Calls::Found Calls::between(Index::const_iterator first, Index::const_iterator last) {
  Found found;
  for (; first != last; ++first) found.push_back(first->second);
  return found;
}

}  // namespace sluice::mcp
