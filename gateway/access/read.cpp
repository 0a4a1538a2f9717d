#include "access/read.hpp"

#include <fmt/core.h>

#include <sluice/driver.hpp>

#include "access/functions.hpp"
#include "access/suggestions.hpp"
#include "access/tables.hpp"
#include "sql/comparisons.hpp"
#include "sql/guard.hpp"

namespace sluice::access {
namespace {

/// How long the catalog's word that a name is permitted is taken on trust. A refusal is always checked anew.
constexpr source::Duration trusted_age = std::chrono::seconds(1);

/// A longer statement is parsed by its worker, so that it holds up no other caller.
constexpr std::size_t longest_parsed_at_once = std::size_t{8} << 10;

sql::Folding folding_of(const source::Session& session) {
  if (session.has(SLUICE_NAMES_IGNORE_CASE)) return sql::Folding::all_names;
  if (session.has(SLUICE_FOLDS_TO_UPPER)) return sql::Folding::bare_names_to_upper;
  return session.has(SLUICE_FOLDS_TO_LOWER) ? sql::Folding::bare_names : sql::Folding::none;
}

sql::Syntax syntax_of(const source::Session& session) {
  return {.dialect = &sql::dialect_or_standard(session.dialect),
          .backslash_escapes = session.has(SLUICE_BACKSLASH_ESCAPES),
          .ansi_quotes = session.has(SLUICE_ANSI_QUOTES),
          .bracket_quotes = session.has(SLUICE_BRACKET_QUOTES),
          .server_version = session.version_number,
          .folding = folding_of(session)};
}

/// Whether it is a number that reads the same when it is turned back into text, as "007" is not.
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

/// The statement with the placeholders that the driver takes, and the values in their order.
std::pair<std::string, std::vector<source::Cell>> for_driver(const sql::Statement& statement,
                                                             std::span<const Parameter> parameters,
                                                             bool numbered) {
  std::vector<source::Cell> values;
  for (const auto& [kind, text] : parameters) values.push_back(sdk::value(text, kind));
  if (numbered && !values.empty()) return {statement.text_with_numbered_placeholders(), std::move(values)};
  if (values.empty() || !statement.syntax.dialect->numbered_parameters)
    return {std::string(statement.text()), std::move(values)};

  std::string text;
  std::vector<source::Cell> in_order;
  std::uint32_t copied = statement.span.begin;
  for (const sql::Placeholder& placeholder : statement.placeholders) {
    text.append(statement.text({copied, placeholder.span.begin})).append("?");
    in_order.push_back(values.at(placeholder.number - 1));
    copied = placeholder.span.end;
  }
  return {text.append(statement.text({copied, statement.span.end})), std::move(in_order)};
}

}  // namespace

Read::Read(std::string sql, std::vector<Parameter> parameters, const source::Source& source)
    : sql_(std::move(sql)), parameters_(std::move(parameters)) {
  if (sql_.size() > longest_parsed_at_once && sql_.size() <= sql::max_sql_bytes) return;
  if (const auto session = source.health().session) {
    parse(syntax_of(*session));
    return;
  }
  // Until a server has told how it reads SQL, only what starts as a write is certain to be refused.
  std::optional<sql::Statement> guess;
  try {
    guess = sql::parse(
        sql_,
        sql::dialect_or_standard(source.driver() ? source.driver()->table.dialect : "").default_syntax());
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) throw;
    return;
  }
  using enum sql::StatementKind;
  if (guess->kind != query && guess->kind != explain && guess->kind != show && guess->kind != command)
    sql::guard_read(*guess);
}

void Read::parse(const sql::Syntax& syntax) {
  statement_.reset();
  sql::Statement statement = sql::parse(sql_, syntax, !parameters_.empty());
  sql::guard_read(statement);
  if (statement.parameter_count() != parameters_.size()) {
    throw Error(ErrorCode::invalid_argument, fmt::format("Input validation error: Field 'params': expected "
                                                         "{} (one value for each placeholder), received {}",
                                                         statement.parameter_count(), parameters_.size()));
  }
  // `params` is declared as strings, but not every engine converts one where it needs a number.
  const std::vector<sql::Expectation> expectations = sql::expectations_of(statement);
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    if (parameters_[i].kind != SLUICE_TEXT || !is_decimal(parameters_[i].text)) continue;
    if (expectations[i] == sql::Expectation::number) parameters_[i].kind = SLUICE_NUMBER;
    compares_digits_as_text_ |= expectations[i] == sql::Expectation::unknown;
  }
  statement_ = std::move(statement);
}

void Read::authorize(View view) const {
  for (const source::Duration age : {trusted_age, catalog::fresh}) {
    view.age = age;
    try {
      check_tables(view, *statement_);
      check_functions(view, *statement_);
      return;
    } catch (const source::DatabaseError&) {
      throw;
    } catch (const Error&) {
      if (age == catalog::fresh) throw;
    }
  }
}

source::Rows Read::start(const View& view, std::uint64_t rows_wanted) {
  const sql::Syntax syntax = syntax_of(view.session());
  if (!statement_ || statement_->syntax != syntax) parse(syntax);
  authorize(view);

  const auto [text, values] =
      for_driver(*statement_, parameters_, view.session().has(SLUICE_NUMBERED_PARAMETERS));
  try {
    return view.lease.query(text, values, rows_wanted);
  } catch (const source::DatabaseError& error) {
    const std::string suggestion = suggestion_for(view, *statement_, error);
    if (suggestion.empty()) throw;
    throw Error(error.code(), fmt::format("{}\n{}", error.what(), suggestion));
  }
}

}  // namespace sluice::access
