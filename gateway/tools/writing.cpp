#include "tools/writing.hpp"

#include <fmt/core.h>

#include <mutex>
#include <nlohmann/json.hpp>

#include "access/errors.hpp"
#include "base/text.hpp"
#include "base/visible.hpp"
#include "state/approvals.hpp"
#include "state/store.hpp"
#include "state/trail.hpp"
#include "writes/risks.hpp"
#include "writes/wording.hpp"

namespace sluice::tools {
namespace {

/// How long the catalog's word is taken for a write that nobody is asked to look at.
constexpr source::Duration age_for_plain_writes = std::chrono::seconds(1);

/// A person cannot be expected to read more in a prompt, and must not approve what they have not seen.
constexpr std::size_t longest_prompt = std::size_t{16} << 10;

constexpr const char* prompt_key = "approval";
constexpr const char* prompt_schema =
    R"({"type":"object","properties":{"approve":{"type":"boolean","title":"Run this write"}},"required":["approve"]})";

/// What has become of a write.
enum class Fate {
  unsent,
  open,      ///< Statements may have run, in a transaction that nobody has asked to commit.
  in_doubt,  ///< COMMIT, or a statement that no rollback undoes, has been sent and not answered.
  in_part,   ///< Such a statement has failed.
  committed,
};

/// What a write's worker tells whoever answers the call. That is the watchdog if the worker is stuck, and the
/// pool calls a job failed if it ends late, so the job's own outcome cannot say whether it committed.
struct Progress {
  Fate fate = Fate::unsent;
  state::Entry entry;
  Answer answer{};
};

using WriteReply = std::variant<Answer, mcp::InputRequired>;

class Writing {
 public:
  Writing(Call& call, Compose compose, bool dry_run)
      : call_(call.shared_from_this()),
        store_(call.services().store),
        compose_(std::move(compose)),
        dry_run_(dry_run),
        approval_id_(trim(call.arguments.text("approvalId"))),
        prompted_id_(call.request.state()),
        prompt_answer_(call.request.answer(prompt_key)),
        can_ask_(call.request.can_ask()),
        entry_(call.entry),
        progress_{.entry = call.entry} {
    if (!prompted_id_.empty()) approval_id_ = prompted_id_;
  }

  /// On the worker.
  WriteReply run(access::View view) {
    view.age = dry_run_ || !approval_id_.empty() ? catalog::fresh : age_for_plain_writes;
    script_ = compose_(view);
    entry_.sql = join(script_.statements, ";\n");
    entry_.syntax = access::syntax_of(view.session());
    entry_.parameters = writes::parameters_json(script_);
    tell(Fate::unsent);
    changes_ = writes::changes_of(script_, entry_.syntax);
    for (auto& [statement, parameters] : changes_) access::keep_trailing_zeros(view, statement, parameters);
    entry_.sql = writes::joined_sql(changes_);
    tell(Fate::unsent);

    writes::Transaction transaction(view, script_, changes_);
    reasons_ = writes::reasons_to_hold(view, changes_);
    if (dry_run_) return rehearse(view, transaction);
    if (approval_id_.empty() && !reasons_.empty()) return hold(view);
    if (!approval_id_.empty() && !approval_) claim(view);
    return transaction.lasting().empty() ? run_undoable(view, transaction) : run_lasting(view, transaction);
  }

  /// On any thread, and perhaps while `run` goes on.
  void finish(source::Outcome<WriteReply> outcome) {
    Progress progress = [&] {
      const std::lock_guard lock(mutex_);
      return progress_;
    }();
    call_->entry = std::move(progress.entry);
    if (progress.fate == Fate::committed) return call_->finish(std::move(progress.answer));
    if (const auto* error = std::get_if<Error>(&outcome))
      return call_->finish(with_fate(*error, progress.fate));
    auto& reply = std::get<WriteReply>(outcome);
    if (auto* answer = std::get_if<Answer>(&reply)) return call_->finish(std::move(*answer));
    call_->ask(std::get<mcp::InputRequired>(std::move(reply)));
  }

 private:
  static Error with_fate(const Error& error, Fate fate) {
    if (fate == Fate::unsent) return error;
    if (fate == Fate::open) return {error.code(), fmt::format("{}\nNothing was written.", error.what())};
    if (fate == Fate::in_part) {
      return {error.code(),
              fmt::format("{}\nNo rollback undoes this statement, so what it did before it failed "
                          "may stay. Check before you repeat it.",
                          error.what())};
    }
    const bool was_stopped = error.code() == ErrorCode::query_timeout || error.code() == ErrorCode::cancelled;
    return {error.code(),
            fmt::format(
                "The outcome is unknown: {} before the database confirmed the write, so it may or may not "
                "have been committed. It was not retried. Read the data to find out before you repeat it.",
                was_stopped ? "the call was stopped" : "the connection was lost")};
  }

  void tell(Fate fate, Answer answer = {}) {
    const std::lock_guard lock(mutex_);
    progress_ = {fate, entry_, std::move(answer)};
  }

  state::Write write(const access::View& view) const {
    return {entry_.caller, view.settings, entry_.sql, entry_.parameters, entry_.syntax};
  }

  Answer rehearse(const access::View& view, writes::Transaction& transaction) {
    if (!transaction.lasting().empty()) {
      throw Error(ErrorCode::sql_blocked,
                  fmt::format("A rollback cannot undo this, since {}. So it has no dry run, and was not run. "
                              "A SELECT can show the rows that it would touch.",
                              transaction.lasting()));
    }
    tell(Fate::open);
    const writes::Report report = transaction.dry_run();
    Answer answer{writes::text_of(report, changes_, true), writes::notes_of(report), report.rows};
    answer.notes.insert(answer.notes.begin(), "This was a dry run: it was rolled back.");
    add_reason(writes::reason_to_hold(view.settings, report));
    if (!reasons_.empty())
      answer.notes.push_back(
          fmt::format("The real write will need a person's approval: {}.", join(reasons_, "; ")));
    return answer;
  }

  void add_reason(std::string reason) {
    if (!reason.empty()) reasons_.push_back(std::move(reason));
  }

  /// A preview is safe only on the table as it is now. The write `has_run` if it was rolled back for its
  /// count.
  WriteReply hold(access::View view, bool has_run = false) {
    view.age = catalog::fresh;
    writes::Transaction transaction(view, script_, changes_);
    if (has_run && !transaction.lasting().empty()) {
      tell(Fate::in_part);
      throw Error(ErrorCode::query_failed,
                  fmt::format("This write needed approval, and was rolled back. But since a moment ago {}.",
                              transaction.lasting()));
    }
    tell(Fate::open);
    const writes::Report report = transaction.preview();
    add_reason(writes::reason_to_hold(view.settings, report));
    if (reasons_.empty()) add_reason("the rows that it touches keep changing");
    std::vector<std::string> notes = writes::notes_of(report);
    if (!transaction.lasting().empty())
      notes.push_back(
          fmt::format("It was not tried, and cannot be rolled back, since {}.", transaction.lasting()));
    const std::string preview(trim(writes::text_of(report, changes_, true).plain() + join(notes, "\n")));

    const state::Approval approval = store_.approvals().request(
        write(view), {entry_.tool, join(reasons_, "; "), report.rows, preview, report.rollback_plan()});
    entry_.approval_id = approval.id;
    entry_.rows.reset();
    tell(Fate::unsent);

    if (can_ask_ && view.settings.confirm_in_client &&
        approval.sql.size() + approval.parameters.size() <= longest_prompt) {
      const std::string message = fmt::format(
          "Run this write on source '{}'? It needs approval: {}.\n\n{}\n{}\n{}", view.settings.name,
          join(reasons_, "; "), approval.sql,
          script_.parameters.empty() ? "" : fmt::format("Values: {}\n", approval.parameters), preview);
      return mcp::InputRequired{{{prompt_key, visible(message), prompt_schema}}, approval.id};
    }
    throw Error(
        ErrorCode::approval_required,
        fmt::format(
            "Nothing was written. A person must approve this write: {}.\napprovalId: {}\nPreview: {}\n"
            "Tell the user; you cannot approve it yourself. An approver can run `sluice approve` with "
            "this id. Then make the same call again, with approvalId added.",
            join(reasons_, "; "), approval.id, preview));
  }

  /// A prompt that was dismissed, or that the client failed to show, leaves the request to an approver.
  std::optional<state::Decision> decision_at_prompt() const {
    if (prompted_id_.empty() || !prompt_answer_) return std::nullopt;
    if (prompt_answer_->declined) return state::Decision::reject;
    const Json approves = Json::parse(prompt_answer_->fields).value("approve", Json());
    if (!approves.is_boolean()) return std::nullopt;
    return approves == true ? state::Decision::approve : state::Decision::reject;
  }

  /// Before anything runs, so that of several racing uses only one has any effect.
  void claim(const access::View& view) {
    if (const auto decision = decision_at_prompt(); decision && view.settings.confirm_in_client)
      store_.approvals().decide_in_client(prompted_id_, write(view), *decision);
    approval_ = store_.approvals().claim(approval_id_, write(view));
    entry_.approval_id = approval_->id;
    tell(Fate::unsent);
  }

  /// Whether the count is more than may be written without asking again. It notes why, if `hold` will not.
  bool is_too_much(const access::View& view, const writes::Report& report) {
    if (!approval_) return !writes::reason_to_hold(view.settings, report).empty();
    const auto approved = approval_->preview.rows;
    if (!approved || (report.rows && *report.rows <= *approved)) return false;
    reasons_.insert(reasons_.begin(),
                    fmt::format("it now touches more than the {} approved, so that approval is spent",
                                counted(*approved, "row")));
    return true;
  }

  WriteReply run_undoable(const access::View& view, writes::Transaction& transaction) {
    tell(Fate::open);
    const writes::Report report = transaction.run({});
    if (is_too_much(view, report)) {
      view.lease.rollback();
      return hold(view, /*has_run=*/true);
    }
    entry_.rows = report.rows;
    entry_.rollback_plan = report.rollback_plan();
    store_.trail().record_durably(entry_);
    return commit(view, report, Fate::open);
  }

  WriteReply run_lasting(const access::View& view, writes::Transaction& transaction) {
    if (approval_ || script_.record || view.settings.confirm != config::Confirm::never) {
      const writes::Report count = transaction.count();
      if (is_too_much(view, count)) return hold(view);
    }
    bool is_sent = false;
    const auto last_chance = [&](const std::string& rollback_plan) {
      entry_.rollback_plan = rollback_plan;
      store_.trail().record_durably(entry_);
      tell(Fate::in_doubt);
      is_sent = true;
    };
    writes::Report report;
    try {
      report = transaction.run(last_chance);
    } catch (const Error& error) {
      forget_schema(view);
      if (is_sent && !view.lease.is_broken() && error.code() != ErrorCode::cancelled) tell(Fate::in_part);
      throw;
    }
    entry_.rows = report.rows;
    entry_.rollback_plan = report.rollback_plan();
    return commit(view, report, Fate::in_doubt);
  }

  Answer commit(const access::View& view, const writes::Report& report, Fate if_refused) {
    Answer answer{writes::text_of(report, changes_, false), writes::notes_of(report), report.rows};
    if (script_.record && !report.effects[0].csv.escaped.empty()) {
      answer.data = report.effects[0].csv;
    } else if (script_.record) {
      answer.notes.emplace_back("The stored row could not be read back.");
    }

    tell(Fate::in_doubt);
    try {
      view.lease.commit();
    } catch (const Error& error) {
      if (view.lease.is_broken()) throw;
      entry_.rows.reset();
      tell(if_refused);
      const auto* refusal = dynamic_cast<const source::DatabaseError*>(&error);
      if (!refusal) throw;
      view.lease.rollback();
      throw error_at_commit(view, *refusal);
    }
    tell(Fate::committed, std::move(answer));
    forget_schema(view);
    return {};
  }

  /// A deferred constraint may be that of any statement, so the caller learns only what each would let them.
  Error error_at_commit(const access::View& view, const source::DatabaseError& refusal) const {
    for (const writes::Change& change : changes_) {
      Error error = access::error_for(view, change.statement, refusal);
      if (std::string_view(error.what()) != refusal.what()) return error;
    }
    return {refusal.code(), refusal.what()};
  }

  void forget_schema(const access::View& view) const {
    if (std::ranges::any_of(changes_, &writes::Change::alters_schema)) view.catalog.forget();
  }

  const std::shared_ptr<Call> call_;
  state::Store& store_;
  const Compose compose_;
  const bool dry_run_;
  std::string approval_id_;
  const std::string prompted_id_;
  const std::optional<mcp::Answer> prompt_answer_;
  const bool can_ask_;

  // The worker's own.
  state::Entry entry_;
  writes::Script script_;
  std::vector<writes::Change> changes_;
  std::vector<std::string> reasons_;
  std::optional<state::Approval> approval_;  ///< It outlasts a turn on a connection that was dead already.

  std::mutex mutex_;
  Progress progress_;
};

}  // namespace

void start_write(Call& call, const Database& database, Compose compose, bool dry_run) {
  if (database.settings().read_only) {
    throw Error(ErrorCode::read_only,
                fmt::format("Source '{}' is read-only. Give the change to a person to run.",
                            database.settings().name));
  }
  if (!database.is_writable()) {
    throw Error(ErrorCode::access_denied,
                fmt::format("Your roles may write no table of source '{}'.", database.settings().name));
  }
  const auto writing = std::make_shared<Writing>(call, std::move(compose), dry_run);
  database.submit(
      call.asker(), [writing](const access::View& view) { return writing->run(view); },
      [writing](source::Outcome<WriteReply> outcome) { writing->finish(std::move(outcome)); });
}

}  // namespace sluice::tools
