#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/caller.hpp"
#include "base/error.hpp"
#include "config/settings.hpp"
#include "state/entry.hpp"

namespace sluice::state {

class Database;
class Trail;
class Webhook;

/// All that an approval is bound to. Give the same when it is asked for and when it is used.
struct Write {
  std::string caller;
  /// Its name, and where it points. A role's own login makes no difference.
  const config::SourceSettings& source;
  /// These three are as in an Entry.
  std::string sql;
  std::string parameters;
  sql::Syntax syntax;
};

/// What a person needs in order to decide.
struct Preview {
  std::string tool{};
  /// Why the write is held: "it changes 412 rows, more than 100".
  std::string reason{};
  /// Nothing, if it could not be tried.
  std::optional<std::uint64_t> rows{};
  /// Counts and sample rows, as the caller was shown them.
  std::string text{};
  std::string rollback_plan{};
};

/// A write that was held. Passwords have been taken out of its texts.
struct Approval {
  enum class Status { waiting, approved, rejected, used, expired };

  std::string id{};
  Status status = Status::waiting;
  Moment requested{}, expires{};
  std::string caller{}, source{};
  std::string sql{}, parameters{};
  Preview preview{};
  std::string decided_by{};
};

std::string_view name_of(Approval::Status status);

enum class Decision { approve, reject };

/// Who decides.
struct Approver {
  /// For the record: a caller's name, or "operator:", "webhook:" and a name.
  std::string name;
  /// Those whose writes they may see and decide.
  std::vector<config::SourceSettings> sources;
  /// The person behind a webhook's answer, who may be a caller too.
  std::string stands_for{};
};

class NotDecided : public Error {
 public:
  enum class Why { unknown, own, settled };

  NotDecided(Why why, const std::string& message)
      : Error(why == Why::own ? ErrorCode::access_denied : ErrorCode::invalid_argument, message), why_(why) {}

  Why why() const { return why_; }

 private:
  Why why_;
};

/// A user or token, with the sources that its approver roles grant. Throws ACCESS_DENIED if there are none.
Approver approver_for(const Caller& caller, const config::Settings& settings);

/// Writes that wait for a person, shared by all processes with the same state database. Safe from any thread.
/// Each member waits for that database, and throws an Error that tells its reader what to do.
class Approvals {
 public:
  Approvals(Database& database, Trail& trail, const config::Settings& settings);
  Approvals(const Approvals&) = delete;
  Approvals& operator=(const Approvals&) = delete;
  ~Approvals();

  void update(const config::Settings& settings);

  Webhook& webhook() { return *webhook_; }

  /// Stores the request and, in the background, posts it to the webhook. If the same write waits already,
  /// with the same count of rows, that request is returned.
  Approval request(const Write& write, const Preview& preview);

  /// Uses the approval up: of all who try, in any process, one succeeds. Throws APPROVAL_REQUIRED (with
  /// "approvalId: ...") while it waits, ACCESS_DENIED if it was rejected, and INVALID_ARGUMENT if it is
  /// unknown, expired, used, or for another write.
  Approval claim(std::string_view id, const Write& write);

  /// Takes the answer that a person gave to the client's own prompt; `claim` follows. A request that has been
  /// decided stays as it is.
  void decide_in_client(std::string_view id, const Write& write, Decision decision);

  /// Oldest first.
  std::vector<Approval> waiting(const Approver& approver);

  /// In any status. Throws NotDecided if the approver has no such request.
  Approval find(std::string_view id, const Approver& approver);

  /// Throws NotDecided unless the request waits and is another's.
  Approval decide(std::string_view id, const Approver& approver, Decision decision);

 private:
  Approval own(std::string_view id, const Write& write);
  bool settle(Approval& approval, const std::string& by, Decision decision);

  Database& database_;
  Trail& trail_;
  std::atomic<std::chrono::milliseconds> lifetime_;
  std::unique_ptr<Webhook> webhook_;
};

}  // namespace sluice::state
