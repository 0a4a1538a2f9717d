#include "writes/transaction.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/errors.hpp"
#include "access/write.hpp"
#include "sql/literals.hpp"
#include "sql/write_guard.hpp"
#include "sql/write_traits.hpp"
#include "writes/reach.hpp"
#include "writes/stored_rows.hpp"

namespace sluice::writes {
namespace {

/// A view that shares nothing it learns, since a change of schema that is not committed is no one else's.
class PrivateView {
 public:
  explicit PrivateView(const access::View& shared)
      : policy_({shared.policy.grants().begin(), shared.policy.grants().end()}),
        view_{shared.settings, policy_, catalog_, shared.lease, shared.age} {}

  const access::View& view() const { return view_; }

 private:
  access::Policy policy_;
  catalog::Catalog catalog_{[] {}};
  access::View view_;
};

Effect apply_undoable(const access::View& view, const Change& change, const Extras& extras) {
  return apply(view, change, extras);
}

/// A change of schema locks its table against everyone, even while it waits, and nobody has approved that
/// yet.
Effect apply_if_quick(const access::View& view, const Change& change, const Extras& extras) {
  const std::string_view hurry = sql::write_traits(change.statement.syntax).hurry;
  try {
    if (!hurry.empty()) first_value(view, hurry);
    return apply(view, change, extras);
  } catch (const source::DatabaseError& error) {
    if (error.sqlstate() != "55P03" && error.sqlstate() != "57014") throw;
  }
  view.lease.rollback();
  view.lease.begin();
  return {.notes = {"It was not tried to its end: its table is in use, or it takes more than a second."}};
}

}  // namespace

std::string Report::rollback_plan() const {
  std::string plan;
  for (std::size_t left = effects.size(); left > 0; --left) {
    if (!plan.empty() && !plan.ends_with('\n')) plan += '\n';
    plan += effects[left - 1].rollback_plan;
  }
  const auto gap = std::ranges::find(effects, false, &Effect::is_undone);
  if (plan.empty() || effects.size() == 1 || gap == effects.end()) return plan;
  return fmt::format(
      "-- INCOMPLETE: this transaction cannot be undone exactly: nothing here undoes statement {}.\n{}",
      gap - effects.begin() + 1, plan);
}

Transaction::Transaction(const access::View& view, const Script& script, const std::vector<Change>& changes)
    : view_(view),
      changes_(changes),
      record_(script.record ? &*script.record : nullptr),
      allows_samples_(script.allows_samples) {
  // What follows a change of schema can be judged only once that has been made.
  for (std::size_t i = 0; i < changes.size() && (i == 0 || !changes[i - 1].alters_schema()); ++i) {
    try {
      vet(view, changes[i]);
    } catch (const Error& error) {
      throw about_statement(i, changes.size(), error);
    }
  }
}

void Transaction::vet(const access::View& view, const Change& change) {
  if (!sql::is_write(change.statement)) return;
  const sql::Dialect& dialect = *change.statement.syntax.dialect;
  if (sql::is_system_name(dialect, view.session().schema, {})) {
    throw Error(
        ErrorCode::sql_blocked,
        fmt::format(
            "The default schema of this source, {}, is the engine's own, so nothing is written through it.",
            view.session().schema));
  }
  static_cast<void>(access::check_write(view, change.statement));
  lasting_ = why_lasting(view, change);
  if (!lasting_.empty() && changes_.size() > 1) {
    throw Error(
        ErrorCode::sql_blocked,
        fmt::format("A rollback cannot undo this, since {}. So it cannot be part of a transaction: send it "
                    "alone, as `sql`.",
                    lasting_));
  }
}

Report Transaction::run(const std::function<void(const std::string&)>& last_chance) {
  Report report = with_extras_if_possible(
      {.rollback_plan = true, .record = record_}, true,
      [&](const access::View& view, const Change& change, const Extras& extras) {
        return lasting_.empty() ? apply(view, change, extras) : apply(view, change, extras, last_chance);
      });
  if (lasting_.empty()) require_one_record(report);
  return report;
}

Report Transaction::dry_run() {
  return rehearse(false, true, apply_undoable);
}

Report Transaction::preview() {
  if (!lasting_.empty()) return rehearse(true, false, foresee);
  return rehearse(true, true,
                  changes_.size() == 1 && changes_[0].alters_schema() ? apply_if_quick : apply_undoable);
}

Report Transaction::rehearse(bool with_plan, bool begins, const Step& step) {
  const auto with_consequences = [&](const access::View& view, const Change& change, const Extras& extras) {
    const std::vector<std::string> further = further_effects(view, change);
    Effect effect = step(view, change, extras);
    effect.notes.insert(effect.notes.end(), further.begin(), further.end());
    const std::string_view check = sql::write_traits(change.statement.syntax).check_deferred;
    if (begins && &change == &changes_.back() && !check.empty()) first_value(view, check);
    return effect;
  };
  Report report = with_extras_if_possible({.rollback_plan = with_plan, .sample = allows_samples_}, begins,
                                          with_consequences);
  view_.lease.rollback();
  require_one_record(report);
  return report;
}

Report Transaction::count() {
  Report report = with_extras_if_possible({}, false, foresee);
  require_one_record(report);
  return report;
}

Report Transaction::with_extras_if_possible(const Extras& extras, bool begins, const Step& step) {
  try {
    return each(extras, begins, step);
  } catch (const ExtrasFailed& failure) {
    view_.lease.rollback();
    Report report = each({.counts = false}, begins, step);
    if (extras.rollback_plan)
      report.effects[0].rollback_plan =
          fmt::format("-- There is no plan: {}\n", sql::comment_text(failure.what()));
    return report;
  }
}

Report Transaction::each(Extras extras, bool begins, const Step& step) {
  if (begins) view_.lease.begin();
  extras.bytes = view_.settings.max_bytes;
  Report report;
  bool schema_changed = false, uncounted = false;
  for (const Change& change : changes_) {
    std::optional<PrivateView> own;
    try {
      if (schema_changed) vet(own.emplace(view_).view(), change);
      report.effects.push_back(one(own ? own->view() : view_, change, extras, step));
    } catch (const ExtrasFailed&) {
      throw;
    } catch (const Error& error) {
      throw about_statement(report.effects.size(), changes_.size(), error);
    }
    const Effect& effect = report.effects.back();
    extras.bytes -= std::min(extras.bytes, effect.csv.escaped.size());
    schema_changed |= change.alters_schema();
    if (effect.rows) report.rows = report.rows.value_or(0) + *effect.rows;
    const bool lacks_count = !effect.rows && !change.alters_schema() && sql::is_write(change.statement);
    uncounted |= lacks_count;
    if (report.rows_at_risk && !sql::only_adds(change.statement))
      report.rows_at_risk =
          lacks_count ? std::nullopt : std::optional(*report.rows_at_risk + effect.rows.value_or(0));
  }
  if (uncounted) report.rows.reset();
  return report;
}

Effect Transaction::one(const access::View& view, const Change& change, const Extras& extras,
                        const Step& step) {
  try {
    return step(view, change, extras);
  } catch (const source::DatabaseError& error) {
    // A failed transaction answers no question about close names.
    if (error.kind() != SLUICE_ERROR_BROKEN) view.lease.rollback();
    throw access::error_for(view, change.statement, error);
  }
}

void Transaction::require_one_record(const Report& report) const {
  if (!record_ || record_->none_found.empty() || report.rows == 1) return;
  throw Error(ErrorCode::invalid_argument, report.rows == 0 ? record_->none_found : record_->several_found);
}

}  // namespace sluice::writes
