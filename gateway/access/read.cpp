#include "access/read.hpp"

#include "access/authorize.hpp"
#include "access/errors.hpp"
#include "sql/guard.hpp"

namespace sluice::access {
namespace {

/// A longer statement is parsed by its worker, so that it holds up no other caller.
constexpr std::size_t longest_parsed_at_once = std::size_t{8} << 10;

}  // namespace

Read::Read(std::string sql, std::vector<Parameter> parameters, const source::Source& source)
    : Read(std::move(sql), std::move(parameters)) {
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
  compares_digits_as_text_ = fit_parameters(statement, parameters_);
  statement_ = std::move(statement);
}

Prepared Read::prepare(const View& view) {
  const sql::Syntax syntax = syntax_of(view.session());
  if (!statement_ || statement_->syntax != syntax) parse(syntax);
  std::vector<Edit> edits = authorize(view, *statement_);
  keep_trailing_zeros(view, *statement_, parameters_);
  return for_driver(view.session(), *statement_, parameters_, std::move(edits));
}

source::Rows Read::start(const View& view, std::uint64_t rows_wanted) {
  const auto [text, values] = prepare(view);
  try {
    return view.lease.query(text, values, rows_wanted);
  } catch (const source::DatabaseError& error) {
    rethrow_for(view, *statement_, error);
  }
}

}  // namespace sluice::access
