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

Calls::Found Calls::with_id(const Session& session, const std::string& id) const {
  if (session.scope.empty()) return {};
  const std::lock_guard lock(mutex_);
  const auto [first, last] = index_.equal_range({session.scope, id});
  return between(first, last, session.caller.get());
}

Calls::Found Calls::in_scope(const Session& session) const {
  const std::string& scope = session.scope;
  if (scope.empty()) return {};
  const std::lock_guard lock(mutex_);
  return between(index_.lower_bound({scope, ""}), index_.lower_bound({scope + '\0', ""}),
                 session.caller.get());
}

Calls::Found Calls::all() const {
  const std::lock_guard lock(mutex_);
  return between(index_.begin(), index_.end());
}

Calls::Found Calls::between(Index::const_iterator first, Index::const_iterator last, const Caller* only) {
  Found found;
  for (; first != last; ++first) {
    if (!only || first->second->session().caller->name == only->name) found.push_back(first->second);
  }
  return found;
}

}  // namespace sluice::mcp
