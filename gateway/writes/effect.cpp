#include "writes/effect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sluice/driver.hpp>

#include "access/errors.hpp"
#include "access/names.hpp"
#include "access/read.hpp"
#include "access/tables.hpp"
#include "access/write.hpp"
#include "base/text.hpp"
#include "source/page.hpp"
#include "sql/keyword.hpp"
#include "sql/write_guard.hpp"
#include "sql/write_traits.hpp"
#include "writes/matching.hpp"
#include "writes/rollback.hpp"

namespace sluice::writes {
namespace {

using sql::operator""_kw;

/// Runs a step that the write can do without.
auto as_extra(const auto& step) {
  try {
    return step();
  } catch (const Error& error) {
    throw ExtrasFailed(error);
  }
}

/// One statement on its way through the database.
class Execution {
 public:
  Execution(const access::View& view, const Change& change, const Extras& extras)
      : view_(view),
        change_(change),
        statement_(change.statement),
        extras_(extras),
        traits_(sql::write_traits(statement_.syntax)) {
    const sql::FromItem* target = change.alters_schema() ? nullptr : change.target();
    if (!target) return;
    table_ = access::resolve_tables(view, statement_)[target->target];
    const bool is_alone = std::ranges::count_if(statement_.tables, &sql::TableRef::written) == 1;
    if (table_ && is_alone && (extras.sample || extras.record))
      shape_ = std::move(access::visible_shapes(view, {&*table_, 1})[0]);
  }

  Effect apply(const std::function<void(const std::string&)>& last_chance) {
    if (!sql::is_write(statement_)) return read();
    std::vector<access::Edit> edits = access::check_write(view_, statement_);
    if (extras_.rollback_plan) plan();
    const bool hides_count = traits_.views_hide_counts && table_ && table_->kind == "view";
    if (hides_count || truncates(change_)) count_first();

    if (!last_chance) extend(edits);
    if (extras_.sample && shape_ && !shows_rows_ && !returns_rows())
      kept_ = as_extra([&] { return sample_beforehand(view_, change_, *shape_); });
    if (last_chance) last_chance(rollback_ ? rollback_->text() : "");

    const std::optional<std::uint64_t> so_far = has_inner_writes() ? rows_changed_so_far() : std::nullopt;
    const std::optional<std::uint64_t> reported = run(std::move(edits));
    if (!hides_count && !change_.alters_schema()) count(reported, so_far);
    try {
      as_extra([&] { finish(reported); });
    } catch (const ExtrasFailed&) {
      if (!last_chance) throw;
      effect_.notes.emplace_back("The row could not be read back.");
    }
    return std::move(effect_);
  }

  Effect foresee() {
    count_first();
    if (extras_.sample && shape_)
      kept_ = as_extra([&] { return sample_beforehand(view_, change_, *shape_); });
    if (extras_.rollback_plan) plan();
    if (rollback_) effect_.rollback_plan = rollback_->text();
    show_sample(false);
    return std::move(effect_);
  }

 private:
  bool returns_rows() const { return change_.clause(sql::NodeKind::returning) != sql::no_index; }

  bool has_inner_writes() const {
    const sql::Index with = change_.clause(sql::NodeKind::with);
    return with != sql::no_index && std::ranges::any_of(statement_.items, [&](const sql::FromItem& item) {
             return item.node < with && item.kind == sql::FromItem::Kind::table &&
                    statement_.tables[item.target].written;
           });
  }

  void count_first() {
    try {
      effect_.rows = extras_.counts ? count_beforehand(view_, change_) : listed_rows(change_);
    } catch (const source::DatabaseError& error) {
      // An unknown name is the statement's own fault.
      if (error.kind() != SLUICE_ERROR_OTHER) throw;
      throw ExtrasFailed(error);
    }
  }

  void plan() {
    if (table_) as_extra([&] { rollback_.emplace(view_, statement_, change_.parameters); });
  }

  /// Has RETURNING give the rows to show, and after them the keys that the rollback plan lacks.
  void extend(std::vector<access::Edit>& edits) {
    if (!table_ || table_->kind == "view" || table_->kind == "virtual table" ||
        !sql::has_returning(statement_.syntax, statement_.kind) ||
        change_.clause(sql::NodeKind::names) < change_.target()->node) {
      return;
    }
    const bool shows_rows = shape_ && !returns_rows();
    const bool qualifies = traits_.returning_sees_joins && statement_.items.size() > 1;
    std::vector<std::string> outputs;
    if (shows_rows)
      outputs.push_back(visible_columns(view_, *shape_, qualifies ? change_.target()->name : ""));
    if (rollback_)
      outputs.insert(outputs.end(), rollback_->returning().begin(), rollback_->returning().end());
    if (outputs.empty()) return;

    const std::uint32_t end = place_for_outputs();
    const std::string text =
        statement_.text_with({{{end, end}, (returns_rows() ? ", " : " RETURNING ") + join(outputs) + ' '}});
    try {
      sql::Statement extended = sql::parse_write(text, statement_.syntax, !change_.parameters.empty());
      edits = access::check_write(view_, extended);
      extended_ = std::move(extended);
    } catch (const source::DatabaseError&) {
      throw;
    } catch (const Error&) {
      return;  // The caller may write what they may not read back.
    }
    shows_rows_ = shows_rows;
    key_count_ = rollback_ ? rollback_->returning().size() : 0;
  }

  std::uint32_t place_for_outputs() const {
    const sql::Tree& tree = statement_.tree;
    if (returns_rows()) return tree[change_.clause(sql::NodeKind::returning)].span.end;
    const sql::Index tail =
        std::min({change_.clause(sql::NodeKind::order_by), change_.clause(sql::NodeKind::offset),
                  change_.clause(sql::NodeKind::limit)});
    return tail != sql::no_index && traits_.returning_precedes_order ? tree[tail].span.begin
                                                                     : tree[statement_.root].span.end;
  }

  std::optional<std::uint64_t> run(std::vector<access::Edit> edits) {
    const sql::Statement& sent = extended_ ? *extended_ : statement_;
    const access::Prepared prepared =
        access::for_driver(view_.session(), sent, change_.parameters, std::move(edits));
    try {
      source::Rows rows = view_.lease.query(prepared.text, prepared.values);
      const std::uint64_t returned = drain(rows);
      std::optional<std::uint64_t> reported = rows.changed();
      if (!reported && !rows.names().empty()) reported = returned;
      if (std::string notices = access::notices_for(view_, statement_, rows.notices()); !notices.empty())
        effect_.notes.push_back(std::move(notices));
      return reported;
    } catch (const source::DatabaseError& error) {
      // A missing right, or a form that takes no RETURNING. The engine finds both before it writes.
      const bool names_are_known = error.kind() == SLUICE_ERROR_OTHER;
      if (extended_ && names_are_known &&
          (error.sqlstate().starts_with("42") || error.sqlstate().starts_with("0A")))
        throw ExtrasFailed(error);
      throw;
    }
  }

  /// To stop at a full page would cancel the write, so every row is fetched.
  std::uint64_t drain(source::Rows& rows) {
    if (rows.names().empty()) {
      // SQLite's ODBC driver drops what a write returns.
      if (returns_rows()) effect_.notes.emplace_back("This driver does not pass on the rows of RETURNING.");
      key_count_ = 0;
      shows_rows_ = false;
    }
    const std::size_t width = rows.names().size() - key_count_;
    const std::vector<std::string> names(rows.names().begin(),
                                         rows.names().begin() + static_cast<std::ptrdiff_t>(width));
    source::Page page(source::Format::csv, names, {.rows = view_.settings.max_rows, .bytes = extras_.bytes});
    if (shows_rows_) kept_.emplace().names = names;
    std::uint64_t count = 0, shown = 0;
    for (; rows.next(); ++count) {
      if (key_count_ > 0) rollback_->add_returned(rows.row().subspan(width));
      if (shows_rows_ && count < sample_size) kept_->add(rows.row().first(width));
      if (!shows_rows_ && shown == count && page.add(rows.row().first(width))) ++shown;
    }
    rows.close();
    if (shows_rows_ || width == 0) return count;
    if (shown < count) {
      effect_.notes.push_back(fmt::format(
          "Only the first {} of the {} rows returned are shown. The statement ran in full: do not repeat it.",
          shown, count));
    }
    take(page);
    return count;
  }

  void take(source::Page& page) {
    // The first note on a full page says to call again for the next one.
    const std::vector<std::string> notes = page.notes();
    effect_.notes.insert(effect_.notes.end(), notes.begin() + (page.truncated() ? 1 : 0), notes.end());
    effect_.csv = page.take_text();
  }

  Effect read() {
    access::Read read(std::string(statement_.text()), change_.parameters);
    const access::Prepared prepared = read.prepare(view_);
    source::Rows rows = view_.lease.query(prepared.text, prepared.values);
    drain(rows);
    effect_.is_undone = true;
    return std::move(effect_);
  }

  std::optional<std::uint64_t> rows_changed_so_far() const {
    const auto digits =
        traits_.rows_changed_so_far.empty() ? std::nullopt : first_value(view_, traits_.rows_changed_so_far);
    return digits ? std::optional<std::uint64_t>(std::stoull(*digits)) : std::nullopt;
  }

  void count(std::optional<std::uint64_t> reported, std::optional<std::uint64_t> so_far) {
    effect_.rows = reported;
    if (has_inner_writes()) {
      // The statement's own count leaves out the writes in its WITH clause.
      const auto now = rows_changed_so_far();
      effect_.rows = so_far && now ? std::optional(*now - *so_far) : std::nullopt;
      return;
    }
    const bool upserts =
        change_.clause(sql::NodeKind::on_conflict) != sql::no_index || change_.verb() == "replace"_kw;
    if (!upserts || !reported || !traits_.counts_replaced_rows_twice) return;
    if (const auto listed = listed_rows(change_)) {
      effect_.rows = std::min(*reported, *listed);
    } else {
      effect_.notes.emplace_back("The engine counts twice each row that it replaces or updates here.");
    }
  }

  void finish(std::optional<std::uint64_t> reported) {
    if (rollback_) {
      if (key_count_ == 0 && rollback_->returning().size() == 1 && reported == 1 &&
          !traits_.generated_key.empty()) {
        if (const auto key = first_value(view_, fmt::format("SELECT NULLIF({}, 0)", traits_.generated_key));
            key && is_numbered()) {
          const source::Cell cell = sdk::value(*key, SLUICE_NUMBER);
          rollback_->add_returned({&cell, 1});
        }
      }
      rollback_->confirm(reported);
      effect_.rollback_plan = rollback_->text();
      effect_.is_undone = rollback_->complete();
    }
    if (effect_.rows == 0) kept_.reset();
    if (extras_.record) return effect_.rows == 1 ? show_record() : void();
    if (!kept_) return;
    bool is_after = shows_rows_;
    if (!is_after && statement_.kind == sql::StatementKind::update) {
      auto after = read_again(view_, *shape_, *kept_);
      is_after = after.has_value();
      if (after) kept_ = std::move(after);
    }
    show_sample(is_after);
  }

  /// Whether the one key that the plan lacks is the table's counter.
  bool is_numbered() const {
    const auto columns = view_.catalog.columns(view_.lease, {&*table_, 1}, view_.age)[0];
    return std::ranges::any_of(*columns, [&](const catalog::Column& column) {
      return column.auto_assigned &&
             access::quoted(view_.session(), column.name) == rollback_->returning()[0];
    });
  }

  /// RETURNING shows neither what AFTER triggers did, nor SQLite's conversions.
  void show_record() {
    if (!shape_) return;
    std::optional<StoredRows> now = kept_ ? read_again(view_, *shape_, *kept_) : std::nullopt;
    if (!now && (!kept_ || traits_.has_one_integer_type) && !extras_.record->condition.text.empty())
      now = rows_where(view_, *shape_, extras_.record->condition);
    if (now && now->rows.size() == 1) kept_ = std::move(now);
    show();
  }

  void show_sample(bool is_after) {
    if (!kept_) return;
    const std::string_view state = statement_.kind == sql::StatementKind::delete_ ? "that it would delete"
                                   : is_after ? "as they would be afterwards"
                                   : statement_.kind == sql::StatementKind::insert
                                       ? "that it brings, without defaults"
                                       : "as they are now";
    effect_.notes.push_back(fmt::format("Shown are up to {} of the rows {}.", sample_size, state));
    show();
  }

  void show() {
    if (!kept_) return;
    source::Page page(source::Format::csv, kept_->names, {.bytes = extras_.bytes});
    for (const auto& row : kept_->rows) {
      std::vector<source::Cell> cells;
      cells.reserve(row.size());
      for (const auto& [kind, text] : row) cells.push_back(sdk::value(text, kind));
      if (!page.add(cells)) break;
    }
    take(page);
  }

  const access::View& view_;
  const Change& change_;
  const sql::Statement& statement_;
  const Extras& extras_;
  const sql::WriteTraits& traits_;

  std::optional<catalog::Table> table_;        ///< The target of a change of rows, if it exists.
  std::optional<access::VisibleShape> shape_;  ///< Its shape, if rows are to be shown.
  std::optional<Rollback> rollback_;
  std::optional<sql::Statement> extended_;
  bool shows_rows_ = false;    ///< Whether `extended_` returns rows to keep.
  std::size_t key_count_ = 0;  ///< How many of its last outputs are for `rollback_`.
  std::optional<StoredRows> kept_;
  Effect effect_;
};

}  // namespace

Effect apply(const access::View& view, const Change& change, const Extras& extras,
             const std::function<void(const std::string&)>& last_chance) {
  return Execution(view, change, extras).apply(last_chance);
}

Effect foresee(const access::View& view, const Change& change, const Extras& extras) {
  return Execution(view, change, extras).foresee();
}

}  // namespace sluice::writes
