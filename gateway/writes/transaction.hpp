#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "access/view.hpp"
#include "writes/effect.hpp"

namespace sluice::writes {

/// What a script did, or would do.
struct Report {
  std::vector<Effect> effects;
  /// Their sum. Nothing if a change of rows has no count, or if no statement has one.
  std::optional<std::uint64_t> rows{};
  /// The same without plain INSERTs, which can harm no row that is there.
  std::optional<std::uint64_t> rows_at_risk = 0;

  /// The last statement's first. It starts by saying so if it leaves a statement out.
  std::string rollback_plan() const;
};

/// A script on one lease. It never commits: that is for whoever has judged and recorded the report. Its
/// members throw Error.
class Transaction {
 public:
  /// Checks all that can be checked before the first statement runs.
  Transaction(const access::View& view, const Script& script, const std::vector<Change>& changes);

  /// Why a rollback may not undo the script, which then has one statement; empty if it does.
  const std::string& lasting() const { return lasting_; }

  /// Runs the statements, and leaves the transaction open. If the script is lasting, `last_chance` gets the
  /// rollback plan just before it is sent.
  Report run(const std::function<void(const std::string&)>& last_chance);

  /// Runs them with samples, and rolls back. Not for a lasting script.
  Report dry_run();

  /// The same with a rollback plan, for a person who is to decide. What is lasting is only foreseen, by
  /// reading, and so is a change of schema that would keep others waiting.
  Report preview();

  /// What reading tells of a lasting script's count.
  Report count();

 private:
  using Step = std::function<Effect(const access::View&, const Change&, const Extras&)>;

  Report rehearse(bool with_plan, bool begins, const Step& step);
  void vet(const access::View& view, const Change& change);
  Report with_extras_if_possible(const Extras& extras, bool begins, const Step& step);
  Report each(Extras extras, bool begins, const Step& step);
  Effect one(const access::View& view, const Change& change, const Extras& extras, const Step& step);
  void require_one_record(const Report& report) const;

  const access::View& view_;
  const std::vector<Change>& changes_;
  const Record* const record_;
  const bool allows_samples_;
  std::string lasting_;
};

}  // namespace sluice::writes
