#include "access/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sluice/driver.hpp>

#include "sql/comparisons.hpp"

namespace sluice::access {
namespace {

sql::Folding session_folding(const source::Session& session) {
  if (session.has(SLUICE_NAMES_IGNORE_CASE)) return sql::Folding::all_names;
  if (session.has(SLUICE_FOLDS_TO_UPPER)) return sql::Folding::bare_names_to_upper;
  return session.has(SLUICE_FOLDS_TO_LOWER) ? sql::Folding::bare_names : sql::Folding::none;
}

/// Whether it is a number that reads the same when it is turned back into text, as "007" and "2.50" are not.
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
