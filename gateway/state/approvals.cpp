#include "state/approvals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"
#include "state/database.hpp"
#include "state/passwords.hpp"
#include "state/stored_text.hpp"
#include "state/trail.hpp"
#include "state/webhook.hpp"

namespace sluice::state {
namespace {

using Status = Approval::Status;

constexpr std::array<std::string_view, 5> status_names = {"waiting", "approved", "rejected", "used",
                                                          "expired"};

/// For each caller.
constexpr std::int64_t most_waiting_writes = 500;

std::string digest_of(std::initializer_list<std::string_view> parts) {
  std::string digests;
  for (const std::string_view part : parts) digests += crypto::sha256(part);
  return crypto::hex(crypto::sha256(digests));
}

/// Processes with different settings share a state folder, so a name alone does not tell a database. A new
/// password leaves this as it is.
std::string source_digest(const config::SourceSettings& source) {
  const bool may_be_relative = source.url.find(":/") == std::string::npos;
  return digest_of(
      {source.name, without_login_passwords(source.url), may_be_relative ? source.base_dir.native() : ""});
}

std::string write_digest(const Write& write) {
  return digest_of({write.caller, source_digest(write.source), write.sql, write.parameters});
}

/// The condition that a request is for one of the approver's sources. A digest is safe in a literal.
std::string is_for(const Approver& approver) {
  std::string digests = "''";
  for (const config::SourceSettings& source : approver.sources)
    digests += ", '" + source_digest(source) + "'";
  return "source_digest IN (" + digests + ")";
}

std::vector<Approval> approvals_where(Queries& queries, const std::string& condition, const Values& values) {
  std::vector<Approval> found;
  for (Row& row :
       queries.rows("SELECT id, status, requested_us, expires_us, caller, source, sql, parameters, tool, "
                    "reason, row_count, preview, rollback_plan, decided_by FROM sluice_state_approvals "
                    "WHERE " +
                        condition + " ORDER BY requested_us",
                    values)) {
    auto next = [cell = row.begin()]() mutable { return std::move(*cell++); };
    const auto status_named = [](std::string_view name) {
      return static_cast<Status>(std::find(status_names.begin(), status_names.end() - 1, name) -
                                 status_names.begin());
    };
    Approval approval{.id = next(),
                      .status = status_named(next()),
                      .requested = moment_in(next()),
                      .expires = moment_in(next()),
                      .caller = next(),
                      .source = next(),
                      .sql = next(),
                      .parameters = next(),
                      .preview = {.tool = next(),
                                  .reason = next(),
                                  .rows = count_in(next()),
                                  .text = next(),
                                  .rollback_plan = next()},
                      .decided_by = next()};
    const bool is_open = approval.status == Status::waiting || approval.status == Status::approved;
    if (is_open && approval.expires <= now()) approval.status = Status::expired;
    found.push_back(std::move(approval));
  }
  return found;
}

std::optional<Approval> approval_with(Database& database, std::string_view id, const std::string& condition) {
  std::vector<Approval> found;
  database.read([&](Queries& queries) {
    found = approvals_where(queries, "id = ? AND " + condition, {storable_name(to_lower(trim(id)))});
  });
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

/// What the approver is shown.
Approval draft_of(const Write& write, const Preview& preview) {
  Approval draft{.id = crypto::hex(crypto::random_bytes(8)),
                 .requested = now(),
                 .caller = storable_name(write.caller),
                 .source = storable_name(write.source.name),
                 .sql = write.sql,
                 .parameters = write.parameters,
                 .preview = preview};
  const Hidden hidden = hide_passwords(draft.sql, draft.parameters, write.syntax);
  if (hidden == Hidden::the_rest) {
    throw Error(
        ErrorCode::invalid_argument,
        "This write needs approval, and cannot be shown in full without a password that it may hold. Send "
        "the statement with the password in a call of its own.");
  }
  if (hidden != Hidden::nothing || has_password_column(preview.text))
    draft.preview.text = "(left out, because it may show a password)";
  for (std::string* text : {&draft.sql, &draft.parameters}) make_storable(*text, SIZE_MAX);
  for (std::string* text : {&draft.preview.tool, &draft.preview.reason, &draft.preview.text})
    make_storable(*text, most_write_bytes);
  make_plan_storable(draft.preview.rollback_plan, write.syntax);
  return draft;
}

void require_approved(const Approval& approval) {
  constexpr std::string_view ask_again = "Call again without approvalId to ask for a new one.";
  switch (approval.status) {
    case Status::approved:
      return;
    case Status::waiting:
      throw Error(ErrorCode::approval_required,
                  fmt::format("Nobody has decided yet, and nothing was written. Call again once a person has "
                              "approved it, before {}, with approvalId: {}",
                              utc_text(approval.expires), approval.id));
    case Status::rejected:
      throw Error(ErrorCode::access_denied,
                  fmt::format("This write was rejected by {}, and nothing was written. Do not try it again "
                              "unless you are told to.",
                              approval.decided_by));
    case Status::used:
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("That approval has already been used, so this call wrote nothing. See whether the "
                      "write is still needed. {}",
                      ask_again));
    case Status::expired:
      break;
  }
  throw Error(ErrorCode::invalid_argument,
              fmt::format("That approval expired at {}, so nothing was written. {}",
                          utc_text(approval.expires), ask_again));
}

}  // namespace

std::string_view name_of(Approval::Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

Approver approver_for(const Caller& caller, const config::Settings& settings) {
  Approver approver{caller.name, {}};
  const bool is_identified = caller.kind == Caller::Kind::user || caller.kind == Caller::Kind::token;
  for (const config::SourceSettings& source : settings.sources) {
    const auto lets_approve = [&](const config::Role& role) {
      return role.approver && std::ranges::count(caller.roles, role.name) > 0 &&
             std::ranges::count(role.grants, source.name, &config::Grant::source) > 0;
    };
    if (is_identified && std::ranges::any_of(settings.roles, lets_approve))
      approver.sources.push_back(source);
  }
  if (approver.sources.empty()) {
    throw Error(ErrorCode::access_denied,
                fmt::format("'{}' has no role with approver = true and access to a source.", caller.name));
  }
  return approver;
}

Approvals::Approvals(Database& database, Trail& trail, const config::Settings& settings)
    : database_(database), trail_(trail), webhook_(std::make_unique<Webhook>()) {
  update(settings);
}

Approvals::~Approvals() = default;

void Approvals::update(const config::Settings& settings) {
  lifetime_ = settings.approval.lifetime;
  webhook_->update(settings);
}

Approval Approvals::request(const Write& write, const Preview& preview) {
  Approval draft = draft_of(write, preview);
  draft.expires = draft.requested + lifetime_.load();
  const std::string digest = write_digest(write);
  std::vector<Approval> same;
  bool has_room = true;
  database_.write([&](Queries& queries) {
    const std::string is_waiting = "expires_us > ? AND status = 'waiting' AND ";
    same = approvals_where(queries, is_waiting + "write_digest = ?", {draft.requested, digest});
    std::erase_if(same, [&](const Approval& other) { return other.preview.rows != preview.rows; });
    if (!same.empty()) return;
    has_room = number_in(queries.text(
                   "SELECT count(*) FROM sluice_state_approvals WHERE " + is_waiting + "caller = ?",
                   {draft.requested, draft.caller})) < most_waiting_writes;
    if (!has_room) return;
    const Preview& shown = draft.preview;
    queries.change(
        "INSERT INTO sluice_state_approvals (id, status, write_digest, source_digest, requested_us, "
        "expires_us, "
        "caller, source, tool, reason, row_count, sql, parameters, preview, rollback_plan) "
        "VALUES (?, 'waiting', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {draft.id, digest, source_digest(write.source), draft.requested, draft.expires, draft.caller,
         draft.source, shown.tool, shown.reason, shown.rows, draft.sql, draft.parameters, shown.text,
         shown.rollback_plan});
  });
  if (!same.empty()) return std::move(same.front());
  if (!has_room) {
    throw Error(ErrorCode::busy,
                fmt::format("{} of your writes wait for approval already. Retry when some have been "
                            "decided or have expired.",
                            most_waiting_writes));
  }
  webhook_->announce(draft);
  return draft;
}

Approval Approvals::own(std::string_view id, const Write& write) {
  if (auto found = approval_with(database_, id, "write_digest = '" + write_digest(write) + "'"))
    return std::move(*found);
  throw Error(
      ErrorCode::invalid_argument,
      "There is no such approval for this write, so nothing was written. An approval holds only for the "
      "same caller, source, SQL and parameters. Repeat the call exactly, or leave approvalId out to ask "
      "for a new one.");
}

Approval Approvals::claim(std::string_view id, const Write& write) {
  Approval approval = own(id, write);
  require_approved(approval);
  bool is_first = false;
  database_.write([&](Queries& queries) {
    is_first = queries.change(
                   "UPDATE sluice_state_approvals SET status = 'used', used_us = ? "
                   "WHERE id = ? AND status = 'approved'",
                   {now(), approval.id}) == 1;
  });
  approval.status = Status::used;
  if (!is_first) require_approved(approval);
  return approval;
}

bool Approvals::settle(Approval& approval, const std::string& by, Decision decision) {
  const Status status = decision == Decision::approve ? Status::approved : Status::rejected;
  Entry entry{.time = now(),
              .caller = by,
              .tool = decision == Decision::approve ? "approve" : "reject",
              .source = approval.source,
              .approval_id = approval.id};
  bool is_first = false;
  database_.write([&](Queries& queries) {
    is_first = queries.change(
                   "UPDATE sluice_state_approvals SET status = ?, decided_by = ?, decided_us = ? "
                   "WHERE id = ? AND status = 'waiting' AND expires_us > ?",
                   {name_of(status), storable_name(by), entry.time, approval.id, entry.time}) == 1;
  });
  if (!is_first) return false;
  approval.status = status;
  approval.decided_by = by;
  trail_.record(std::move(entry));
  return true;
}

void Approvals::decide_in_client(std::string_view id, const Write& write, Decision decision) {
  Approval approval = own(id, write);
  settle(approval, "client:" + write.caller, decision);
}

std::vector<Approval> Approvals::waiting(const Approver& approver) {
  std::vector<Approval> found;
  database_.read([&](Queries& queries) {
    found =
        approvals_where(queries, "expires_us > ? AND status = 'waiting' AND " + is_for(approver), {now()});
  });
  return found;
}

Approval Approvals::find(std::string_view id, const Approver& approver) {
  if (auto found = approval_with(database_, id, is_for(approver))) return std::move(*found);
  throw NotDecided(NotDecided::Why::unknown,
                   "There is no such request for a source that you may approve writes on.");
}

Approval Approvals::decide(std::string_view id, const Approver& approver, Decision decision) {
  Approval approval = find(id, approver);
  if (approval.caller == storable_name(approver.name) ||
      equal_ignoring_case(approval.caller, trim(storable_name(approver.stands_for)))) {
    throw NotDecided(NotDecided::Why::own, "Nobody can decide their own request. Another person must.");
  }
  if (settle(approval, approver.name, decision)) return approval;
  throw NotDecided(NotDecided::Why::settled, fmt::format("That request no longer waits: it is {}.",
                                                         name_of(find(id, approver).status)));
}

}  // namespace sluice::state
