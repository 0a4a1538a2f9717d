#include "writes/risks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/shapes.hpp"
#include "advice/checks.hpp"
#include "base/text.hpp"
#include "sql/keyword.hpp"
#include "sql/literals.hpp"
#include "sql/write_guard.hpp"
#include "writes/matching.hpp"
#include "writes/wording.hpp"

namespace sluice::writes {
namespace {

using sql::operator""_kw;

/// A literal that does to a condition what the value does.
std::string stand_in_for(const sql::Syntax& syntax, const access::Parameter& value) {
  if (value.kind == SLUICE_NULL) return "NULL";
  if (value.kind == SLUICE_BOOLEAN) return std::string(sql::boolean_literal(syntax, value.text == "true"));
  if (value.kind == SLUICE_NUMBER && sql::is_number_literal(value.text)) return value.text;
  // Only short, plain texts are told apart, as in `? = '' OR name = ?`.
  std::string text = value.text.substr(0, 256);
  for (char& c : text) {
    if (const auto byte = static_cast<unsigned char>(c); byte < ' ' || byte > '~')
      c = static_cast<char>('a' + byte % 26);
  }
  return sql::string_literal(syntax, text);
}

/// The statement as its values make it, only to be judged: `WHERE ? IS NULL OR id = ?` picks one row or all.
/// Nothing if there are none, or if it cannot be read so, as when it grows too long.
std::optional<sql::Statement> with_values(const Change& change) {
  const sql::Statement& statement = change.statement;
  const bool only_inserts =
      statement.kind == sql::StatementKind::insert && change.clause(sql::NodeKind::with) == sql::no_index;
  if (change.parameters.empty() || only_inserts) return std::nullopt;
  try {
    std::vector<sql::Edit> edits;
    for (const sql::Node& node : statement.tree.nodes) {
      if (node.kind != sql::NodeKind::placeholder) continue;
      const sql::Node& parent = statement.tree[node.parent];
      const bool is_cast =
          parent.kind == sql::NodeKind::cast ||
          (parent.kind == sql::NodeKind::form && statement.tokens[parent.token].keyword == "cast"_kw);
      const access::Parameter& value = change.parameters[statement.placeholders[node.entry].number - 1];
      edits.push_back({is_cast ? parent.span : node.span, ' ' + stand_in_for(statement.syntax, value) + ' '});
    }
    return sql::parse_write(statement.text_with(std::move(edits)), statement.syntax, false);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<std::string> reasons_to_hold(const access::View& view, const std::vector<Change>& changes) {
  if (view.settings.confirm == config::Confirm::never) return {};
  std::vector<std::string> reasons;
  const auto add = [&](std::string reason) {
    if (reason.ends_with('.')) reason.pop_back();
    if (reason.starts_with("The ")) reason[0] = 't';
    if (std::ranges::count(reasons, reason) == 0) reasons.push_back(std::move(reason));
  };
  if (view.settings.confirm == config::Confirm::always) add("every write to this source needs it");

  bool schema_changes = false;
  for (const Change& change : changes) {
    if (change.alters_schema()) add(truncates(change) ? "it empties a table" : "it changes the schema");
    schema_changes |= change.alters_schema();
    // Only a subquery can mistake the target's column for its own.
    const bool needs_shapes =
        !schema_changes && change.statement.scopes.size() > 1 && change.statement.items.size() > 1;
    const auto shapes = needs_shapes
                            ? access::visible_shapes(view, change.statement, catalog::Detail::columns)
                            : std::vector<std::optional<access::VisibleShape>>();
    if (truncates(change)) continue;
    const std::optional<sql::Statement> filled = with_values(change);
    for (const advice::Finding& finding : advice::write_risks(filled ? *filled : change.statement, shapes)) {
      if (finding.severity != advice::Severity::high) continue;
      // That finding quotes the condition, which may hold a password.
      add(finding.rule == "always-true-where" ? "its WHERE does not choose among the rows of the table"
                                              : finding.reason);
    }
  }
  return reasons;
}

std::string reason_to_hold(const config::SourceSettings& settings, const Report& report) {
  if (settings.confirm == config::Confirm::never) return {};
  if (!report.rows_at_risk) return "the rows that it touches cannot be counted";
  if (*report.rows_at_risk <= settings.confirm_rows) return {};
  return fmt::format("it touches {}, more than {}", counted(*report.rows_at_risk, "row"),
                     settings.confirm_rows);
}

}  // namespace sluice::writes
