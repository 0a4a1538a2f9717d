#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mcp/service.hpp"
#include "state/entry.hpp"
#include "tools/arguments.hpp"
#include "tools/database.hpp"

namespace sluice {
class Errands;
}
namespace sluice::mybatis {
class Workspace;
}
namespace sluice::state {
class Store;
}

namespace sluice::tools {

class Outlet;

struct Answer {
  JsonText data;
  std::vector<std::string> notes{};
  /// For the audit trail.
  std::optional<std::uint64_t> rows{};
};

/// What lasts as long as the gateway.
struct Services {
  std::shared_ptr<source::Drivers> drivers;
  state::Store& store;
  Errands& errands;
  mutable std::atomic<std::size_t> running_exports = 0;
};

/// What the callers who have the same roles may use, under one version of the settings.
struct Reach {
  const config::Settings& settings;
  Databases databases{};
  /// Null without [workspace].
  std::shared_ptr<mybatis::Workspace> workspace{};
  bool has_admin_role = false;
};

/// Who shares a source's queue fairly with the others. Anonymous callers are told apart by their sessions.
source::Asker asker_of(const mcp::Request& request);

/// One tool call, from its arrival to its reply. It is held by shared pointers, and used by one thread at a
/// time.
class Call : public std::enable_shared_from_this<Call> {
 public:
  /// `caller` lasts as long as `from` and `reach` together.
  Call(mcp::Request from, const Caller& caller, std::shared_ptr<const Reach> reach, const Services& services,
       std::shared_ptr<Outlet> outlet, mcp::Reply<mcp::ToolResult> reply);

  const mcp::Request request;

  /// They are valid by the time that a tool starts.
  Arguments arguments;

  /// Its row in the audit trail. Time, caller, tool, source, SQL and outcome are seen to; a tool may add
  /// more.
  state::Entry entry;

  const Caller& caller() const { return caller_; }
  /// Whether the caller may see what others have done.
  bool is_admin() const { return reach_->has_admin_role || caller().kind == Caller::Kind::local; }
  const Reach& reach() const { return *reach_; }
  const config::Settings& settings() const { return reach_->settings; }
  const Services& services() const { return services_; }
  source::Asker asker() const { return asker_of(request); }

  /// Where an export goes. Null if the transport has no way.
  const std::shared_ptr<Outlet>& outlet() const { return outlet_; }

  /// Those that the caller may use.
  const Databases& databases() const { return reach_->databases; }

  /// The one that `dataSource` names, or the only one. Throws Error.
  const Database& database() const;

  /// Notes it as the source of this call.
  void concerns(const Database& database);

  /// Finishes with the Answer of `work(access::View)`, or with the Error that it throws.
  template <typename Work>
  void answer_from(const Database& database, Work work) {
    database.submit(asker(), std::move(work), [self = shared_from_this()](source::Outcome<Answer> outcome) {
      self->finish(std::move(outcome));
    });
  }

  /// The same for work that needs no connection, or several. It has a thread to itself, and may block.
  void answer_apart(std::function<Answer(Call&)> work);

  /// As `answer_apart`, for work that sees to the reply itself unless it throws.
  void go_on_apart(std::function<void(Call&)> work);

  /// Exactly one of these three ends the call: it is recorded, and the reply is sent.
  void finish(source::Outcome<Answer> outcome);
  void ask(mcp::InputRequired questions);
  void fail(mcp::Failure failure);

  /// Finishes with whatever `step` throws.
  void attempt(const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      finish(error);
    } catch (const std::exception& other) {
      finish(Error(ErrorCode::query_failed, std::string("The gateway failed: ") + other.what()));
    }
  }

 private:
  void end(mcp::Outcome<mcp::ToolResult> outcome);

  const Caller& caller_;
  const std::shared_ptr<const Reach> reach_;
  const Services& services_;
  const std::shared_ptr<Outlet> outlet_;
  const mcp::Reply<mcp::ToolResult> reply_;
  const source::Time began_ = source::Clock::now();
};

}  // namespace sluice::tools
