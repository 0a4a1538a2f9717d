#include "tools/review.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "access/names.hpp"
#include "access/parameters.hpp"
#include "access/shapes.hpp"
#include "access/tables.hpp"
#include "advice/engine.hpp"
#include "base/text.hpp"
#include "sql/keyword.hpp"
#include "sql/script.hpp"
#include "sql/unreadable.hpp"
#include "tools/dialects.hpp"
#include "tools/table_names.hpp"

namespace sluice::tools {
namespace {

using advice::Severity;

/// The findings on one script, as they add up.
class ScriptReview {
 public:
  /// Without a `view`, it goes by the text alone.
  ScriptReview(const Review& review, const sql::Syntax& syntax, const access::View* view)
      : review_(review), syntax_(syntax), view_(view) {}

  Answer of(std::string_view script) && {
    std::vector<sql::Span> parts = sql::split_script(script, syntax_);
    // The parser says that there is no statement.
    if (parts.empty()) sql::parse_strictly(script, syntax_);
    for (const sql::Span part : parts) {
      const std::size_t known = findings_.size();
      judge(script.substr(part.begin, part.end - part.begin));
      for (advice::Finding& finding : std::span(findings_).subspan(known))
        finding.span = {finding.span.begin + part.begin, finding.span.end + part.begin};
    }

    Answer answer;
    answer.rows = findings_.size();
    if (const std::size_t left_out = advice::keep_most_severe(findings_); left_out > 0)
      answer.notes.push_back(fmt::format("{} more findings, none more severe, are left out.", left_out));
    if (unanalysed_ > 0) {
      answer.notes.push_back(fmt::format(
          "{} judged only by kind: the names and syntax in DDL and commands are not checked.",
          parts.size() == 1 ? "The statement is" : fmt::format("{} of the statements are", unanalysed_)));
    }
    if (!review_.reports_unknown_tables)
      answer.notes.insert(answer.notes.end(), unknown_notes_.begin(), unknown_notes_.end());
    answer.data = JsonText::of(findings_.empty() ? std::string(review_.all_clear) + '\n'
                                                 : advice::text_of(std::move(findings_), script));
    return answer;
  }

 private:
  void judge(std::string_view text) {
    const std::optional<sql::Statement> statement = parsed(text);
    if (!statement) return;
    const advice::Shapes shapes = view_ ? shapes_of(*statement) : advice::Shapes();
    for (advice::Finding& finding : review_.judge(*statement, shapes))
      findings_.push_back(std::move(finding));
    if (!statement->analysed) ++unanalysed_;
    note_definitions(*statement);
  }

  /// A table's shape is copied once, however often the script names it.
  advice::Shapes shapes_of(const sql::Statement& statement) {
    access::check_tables(*view_, statement);
    const std::vector<std::optional<catalog::Table>> tables = unknown_.size() < advice::most_findings
                                                                  ? tables_unless_missing(*view_, statement)
                                                                  : access::resolve_tables(*view_, statement);
    std::vector<catalog::Table> unseen;
    for (const std::optional<catalog::Table>& table : tables) {
      if (table && shapes_.try_emplace({table->schema, table->name}).second) unseen.push_back(*table);
    }
    std::vector<access::VisibleShape> found = access::visible_shapes(*view_, unseen);
    for (std::size_t i = 0; i < unseen.size(); ++i)
      shapes_[{unseen[i].schema, unseen[i].name}] = std::move(found[i]);

    advice::Shapes shapes;
    shapes.tables.resize(tables.size());
    for (std::size_t i = 0; i < tables.size(); ++i) {
      if (redefined_.contains(to_lower(statement.tables[i].name))) continue;
      if (tables[i]) {
        const access::VisibleShape& shape = shapes_[{tables[i]->schema, tables[i]->name}];
        shapes.tables[i] = {&shape, shape.lacks_columns, shape.lacks_structure};
      } else {
        report_unknown(statement.tables[i]);
      }
    }
    return shapes;
  }

  std::optional<sql::Statement> parsed(std::string_view text) {
    try {
      return sql::parse_pasted(text, syntax_);
    } catch (const sql::Unreadable& fault) {
      findings_.push_back({Severity::high, "syntax", fault.place,
                           fmt::format("The statement cannot be read: {}.", fault.problem),
                           fmt::format("Correct it for the {} dialect; nothing else in it is checked.",
                                       syntax_.dialect->name)});
    } catch (const Error& error) {
      // What follows a script's last semicolon may be only a comment.
      if (error.code() == ErrorCode::invalid_argument) return std::nullopt;
      findings_.push_back({Severity::high,
                           "syntax",
                           {},
                           fmt::format("The statement nests more than {} levels deep.", sql::max_nesting),
                           "Flatten it, or split it up."});
    }
    return std::nullopt;
  }

  /// The catalog says nothing of what a table is after the script has made or changed it.
  void note_definitions(const sql::Statement& statement) {
    static constexpr sql::KeywordSet definitions("alter create rename"), ends_names("as on");
    if (!definitions.has(statement.tokens[0].keyword)) return;
    for (const sql::Token& token : statement.tokens) {
      if (token.kind == sql::TokenKind::open || ends_names.has(token.keyword)) return;
      if (token.is_name()) redefined_.insert(to_lower(token.value));
    }
  }

  void report_unknown(const sql::TableRef& table) {
    if (advice::may_be_unlisted(syntax_, table)) return;
    const std::string name = access::dotted(table.schema, table.name);
    if (!unknown_.insert(name).second) return;
    const bool is_shown = unknown_.size() <= advice::most_findings;
    if (is_shown && !exposed_) exposed_ = names_to_suggest(*view_);
    const std::string close =
        is_shown ? access::close_tables(view_->session(), access::dotted("", table.name), *exposed_) : "";
    const std::string reason = fmt::format("There is no table {} in {}.", name, view_->settings.name);
    if (review_.reports_unknown_tables) {
      findings_.push_back({Severity::high, "unknown-table", table.span, reason,
                           close.empty() ? "Find its name with get_tables." : close});
    } else if (is_shown) {
      unknown_notes_.push_back(close.empty() ? reason : reason + " " + close);
    }
  }

  const Review& review_;
  const sql::Syntax syntax_;
  const access::View* view_;
  advice::Findings findings_;
  std::size_t unanalysed_ = 0;
  std::map<std::pair<std::string, std::string>, access::VisibleShape> shapes_;
  std::set<std::string> redefined_, unknown_;
  std::vector<std::string> unknown_notes_;
  std::optional<std::vector<catalog::Table>> exposed_;
};

void review_text_alone(Call& call, const Review& review, const sql::Syntax& syntax, std::string why) {
  call.entry.syntax = syntax;
  call.answer_apart([&review, syntax, why = std::move(why)](Call& own) {
    Answer answer = ScriptReview(review, syntax, nullptr).of(own.arguments.text("sql"));
    answer.notes.push_back(
        fmt::format("Judged from the text alone, as {} SQL, without tables, types or indexes: {}",
                    syntax.dialect->name, why));
    return answer;
  });
}

}  // namespace

void start_review(Call& call, const Review& review) {
  const sql::Dialect* dialect = requested_dialect(call);
  const Databases& databases = call.databases();
  if (call.arguments.text("dataSource").empty()) {
    if (databases.empty()) {
      return review_text_alone(call, review,
                               (dialect ? *dialect : sql::dialect_or_standard("")).default_syntax(),
                               "there is no source.");
    }
    if (dialect && (databases.size() > 1 || !same_dialect(*databases[0].syntax().dialect, *dialect)))
      return review_text_alone(call, review, dialect->default_syntax(), "set dataSource to use a source's.");
  }
  const Database& database = call.database();
  call.concerns(database);
  auto work = [&review, dialect, script = call.arguments.text("sql")](access::View view) {
    view.age = catalog::recent;
    const sql::Syntax syntax = access::syntax_of(view.session());
    Answer answer = ScriptReview(review, syntax, &view).of(script);
    if (dialect && !same_dialect(*syntax.dialect, *dialect))
      answer.notes.push_back(fmt::format("It was read as {} SQL, which is what {} takes.",
                                         syntax.dialect->name, view.settings.name));
    return answer;
  };
  database.submit(
      call.asker(), std::move(work),
      [&review, &database, dialect, self = call.shared_from_this()](source::Outcome<Answer> outcome) {
        const Error* error = std::get_if<Error>(&outcome);
        if (!error || error->code() != ErrorCode::datasource_unreachable)
          return self->finish(std::move(outcome));
        review_text_alone(*self, review, dialect ? dialect->default_syntax() : database.syntax(),
                          error->what());
      });
}

}  // namespace sluice::tools
