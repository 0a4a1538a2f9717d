#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "mcp/session.hpp"

namespace sluice::mcp {

class Call;

/// The calls in flight, by scope and id. Safe from any thread; it hands out copies, so that no lock is held
/// while a call is used.
class Calls {
  using Index = std::multimap<std::pair<std::string, std::string>, std::shared_ptr<Call>>;

 public:
  using Place = Index::iterator;
  using Found = std::vector<std::shared_ptr<Call>>;

  /// `place` is set before any other thread can find the call.
  void add(const std::shared_ptr<Call>& call, Place& place);
  void remove(Place place);

  /// These two find only calls of the session's own caller, and none for an empty scope, which all clients
  /// without a session share.
  Found with_id(const Session& session, const std::string& id) const;
  Found in_scope(const Session& session) const;

  Found all() const;

 private:
  static Found between(Index::const_iterator first, Index::const_iterator last, const Caller* only = nullptr);

  mutable std::mutex mutex_;
  Index index_;
};

}  // namespace sluice::mcp
