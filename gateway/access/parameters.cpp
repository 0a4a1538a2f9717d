#include "access/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sluice/driver.hpp>

#include "access/names.hpp"
#include "sql/binding.hpp"
#include "sql/comparisons.hpp"
#include "sql/grammar.hpp"

namespace sluice::access {
namespace {

sql::Folding session_folding(const source::Session& session) {
  if (session.has(SLUICE_NAMES_IGNORE_CASE)) return sql::Folding::all_names;
  if (session.has(SLUICE_FOLDS_TO_UPPER)) return sql::Folding::bare_names_to_upper;
  return session.has(SLUICE_FOLDS_TO_LOWER) ? sql::Folding::bare_names : sql::Folding::none;
}

/// Whether it is a number that reads the same when it is turned back into text, as "007" is not. Zeros at the
/// end are left to `keep_trailing_zeros`.
bool is_decimal(std::string_view text) {
  constexpr std::size_t most_digits = 18;
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::string_view whole = text.substr(0, text.find('.'));
  const auto is_digits = [](std::string_view part) {
    return !part.empty() && part.find_first_not_of("0123456789") == part.npos;
  };
  return text.size() <= most_digits && is_digits(whole) && (whole.size() == 1 || whole[0] != '0') &&
         (whole == text || is_digits(text.substr(whole.size() + 1)));
}

}  // namespace

sql::Syntax syntax_of(const source::Session& session) {
  return {.dialect = &sql::dialect_or_standard(session.dialect),
          .backslash_escapes = session.has(SLUICE_BACKSLASH_ESCAPES),
          .ansi_quotes = session.has(SLUICE_ANSI_QUOTES),
          .bracket_quotes = session.has(SLUICE_BRACKET_QUOTES),
          .server_version = session.version_number,
          .folding = session_folding(session)};
}

bool fit_parameters(const sql::Statement& statement, std::span<Parameter> parameters) {
  if (statement.parameter_count() != parameters.size()) {
    throw Error(ErrorCode::invalid_argument, fmt::format("Input validation error: Field 'params': expected "
                                                         "{} (one value for each placeholder), received {}",
                                                         statement.parameter_count(), parameters.size()));
  }
  // `params` is declared as strings, but not every engine converts one where it needs a number.
  const std::vector<sql::Expectation> expectations = sql::expectations_of(statement);
  bool compares_digits_as_text = false;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].kind != SLUICE_TEXT || !is_decimal(parameters[i].text)) continue;
    if (expectations[i] == sql::Expectation::number) parameters[i].kind = SLUICE_NUMBER;
    compares_digits_as_text |= expectations[i] == sql::Expectation::unknown;
  }
  return compares_digits_as_text;
}

void keep_trailing_zeros(View view, const sql::Statement& statement, std::span<Parameter> parameters) {
  const auto would_lose_zeros = [](const Parameter& value) {
    return value.kind == SLUICE_NUMBER && value.text.ends_with('0') &&
           value.text.find('.') != std::string::npos;
  };
  if (!statement.syntax.dialect->grammar.untyped_expressions ||
      std::ranges::none_of(parameters, would_lose_zeros))
    return;

  view.age = catalog::recent;
  const auto tables = resolve_tables(view, statement);
  std::vector<std::shared_ptr<const std::vector<catalog::Column>>> columns(tables.size());
  std::vector<std::vector<sql::TableColumn>> names(tables.size());
  std::vector<sql::TableColumns> known(tables.size());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (!tables[i]) continue;
    columns[i] = view.catalog.columns(view.lease, {&*tables[i], 1}, view.age)[0];
    for (const catalog::Column& column : *columns[i]) names[i].push_back({column.name, column.hidden});
    known[i] = names[i];
  }
  const sql::Tree& tree = statement.tree;
  for (const sql::Binding& binding : sql::bind(statement, known).columns) {
    const sql::Origin origin = binding.origin;
    const sql::Node& comparison = tree[tree[binding.node].parent];
    if (!origin || (*columns[origin.table])[origin.column].family != catalog::Family::text ||
        (comparison.kind != sql::NodeKind::infix && comparison.kind != sql::NodeKind::between)) {
      continue;
    }
    for (sql::Index operand = comparison.first_child; operand != sql::no_index;
         operand = tree[operand].next_sibling) {
      if (tree[operand].kind != sql::NodeKind::placeholder) continue;
      Parameter& value = parameters[statement.placeholders[tree[operand].entry].number - 1];
      if (would_lose_zeros(value)) value.kind = SLUICE_TEXT;
    }
  }
}

Prepared for_driver(const source::Session& session, const sql::Statement& statement,
                    std::span<const Parameter> parameters, std::vector<Edit> edits) {
  std::vector<source::Cell> values;
  for (const auto& [kind, text] : parameters) values.push_back(sdk::value(text, kind));
  if (session.has(SLUICE_NUMBERED_PARAMETERS) && !values.empty())
    return {statement.text_with_numbered_placeholders(std::move(edits)), std::move(values)};
  if (values.empty() || !statement.syntax.dialect->numbered_parameters)
    return {statement.text_with(std::move(edits)), std::move(values)};

  std::vector<source::Cell> in_order;
  for (const sql::Placeholder& placeholder : statement.placeholders) {
    edits.push_back({placeholder.span, "?"});
    in_order.push_back(values.at(placeholder.number - 1));
  }
  return {statement.text_with(std::move(edits)), std::move(in_order)};
}

}  // namespace sluice::access
