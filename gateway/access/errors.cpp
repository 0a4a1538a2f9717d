#include "access/errors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "access/columns.hpp"
#include "access/names.hpp"
#include "access/shapes.hpp"
#include "access/sights.hpp"
#include "access/suggestions.hpp"
#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/system.hpp"

namespace sluice::access {
namespace {

/// The engine has just refused a statement that passed the checks, so their answers are at hand.
constexpr source::Duration remembered = std::chrono::hours(1);

/// SQLSTATEs and engines' own codes.
struct Cause {
  std::string_view codes;
  std::string_view words;
};

constexpr Cause write_causes[] = {
    {"23505 1062 1555 2067", "A unique key would hold the same value twice"},
    {"23502 1048 1364 1299", "A column that needs a value would have none"},
    {"23503 1451 1452 787", "A foreign key would point to no row"},
    {"23514 3819 4025 275", "A row would fail a check"},
    {"23P01", "A row would conflict with another"},
    {"22001", "A value is too long"},
    {"22003", "A number is out of range"},
    {"22007 22008 22P02 1265 1366 20 3091", "A value does not suit its type"},
    {"22012", "A number is divided by zero"},
    {"19", "A row would break a constraint"},
    {"42501 1142 1143", "The login lacks a right, or row security or a trigger refused the change"},
    {"P0001 45000 1644 1811", "A trigger refused the change"},
    {"2BP01", "Other objects depend on it"},
};

/// Those about the statement's text or the server's state quote no row. Triggers borrow the ones about rights
/// and features for messages of their own.
constexpr std::string_view plain_states = "08* 25* 40* 42* 53* 54* 55006 55P03 57* 70*";

bool writes(const sql::Statement& statement) {
  return std::ranges::any_of(statement.tables, &sql::TableRef::written);
}

/// Whether the engine's message quotes the name, or ends with it as SQLite's do. The words around it depend
/// on the engine and its language.
bool mentions(std::string_view message, std::string_view name) {
  const auto in_a_word = [&](std::size_t at) {
    return at < message.size() &&
           (std::isalnum(static_cast<unsigned char>(message[at])) || message[at] == '_');
  };
  const auto opens = [&](std::size_t at) {
    return std::string_view("\"'`.(").find(message[at - 1]) != std::string_view::npos ||
           message.substr(0, at).ends_with(": ");
  };
  for (std::size_t at = 0; !name.empty() && (at = message.find(name, at + 1)) != std::string_view::npos;) {
    if (opens(at) && !in_a_word(at + name.size()) && message.substr(at + name.size(), 1) != ".") return true;
  }
  return false;
}

/// Without the position, which masks may have moved.
std::string bare_text(const source::DatabaseError& error, std::string_view message) {
  std::vector<std::string> facts;
  if (error.vendor_code() != 0) facts.push_back(fmt::format("error {}", error.vendor_code()));
  if (!error.sqlstate().empty()) facts.push_back(fmt::format("SQLSTATE {}", error.sqlstate()));
  return facts.empty() ? std::string(message) : fmt::format("{} ({})", message, join(facts));
}

std::string with_suggestion(std::string_view text, const auto& suggest) {
  try {
    const std::string suggestion = suggest();
    return suggestion.empty() ? std::string(text) : fmt::format("{}\n{}", text, suggestion);
  } catch (const Error&) {
    return std::string(text);  // The statement's own error matters more than the catalog's.
  }
}

std::string unknown_column_text(const View& view, const sql::Statement& statement,
                                const source::DatabaseError& error) {
  // Further lines may list the columns that there are.
  const std::string_view whole = error.message(), first_line = whole.substr(0, whole.find('\n'));
  const std::string message = to_lower(first_line);
  const auto unknown = std::ranges::find_if(statement.columns, [&](const sql::ColumnRef& column) {
    return !column.star && mentions(message, to_lower(column.name));
  });
  const bool hides = view.policy.has_column_rules();
  if (unknown == statement.columns.end()) return hides ? bare_text(error, first_line) : error.what();
  const UnknownColumn uniform(unknown->name);
  return with_suggestion(hides ? uniform.what() : error.what(),
                         [&] { return suggest_columns(view, statement, unknown->name); });
}

/// "It concerns ...": the caller's columns that the message names before it comes to a row's values.
std::string concerned_columns(View view, const sql::Statement& statement,
                              const source::DatabaseError& error) {
  view.age = remembered;
  const std::string_view message = error.message();
  const std::size_t key_values = message.find(")=(");
  const std::string_view start = message.substr(
      0,
      key_values != std::string_view::npos && error.sqlstate() == "23505" ? key_values : message.find(". "));
  std::vector<std::string> names;
  const auto tables = resolve_tables(view, statement);
  for (std::size_t i = 0; i < tables.size() && error.vendor_code() != 1062; ++i) {
    if (!tables[i] || !statement.tables[i].written) continue;
    const SharedStanding standing = standings_of(view, {&*tables[i], 1}, Wanted::columns)[0];
    for (const sql::TableColumn& column : standing->sights.visible) {
      if (mentions(start, column.name)) names.push_back(spelled(view.session(), column.name));
    }
  }
  return names.empty() ? "" : fmt::format("It concerns {}.", join(names));
}

/// A write can fail on any row that a key or a trigger leads to, and engines quote that row.
std::optional<std::string> withheld_text(const View& view, const sql::Statement& statement,
                                         const source::DatabaseError& error) {
  const std::string code = std::to_string(error.vendor_code());
  const auto* const cause = std::ranges::find_if(write_causes, [&](const Cause& each) {
    return sql::lists_word(each.codes, error.sqlstate()) || sql::lists_word(each.codes, code);
  });
  // Without a code, the error of a schema change may be about any view or trigger that it would break.
  const bool has_plain_code = sql::quotes_no_row(statement.syntax, code) &&
                              (error.vendor_code() != 0 || statement.kind != sql::StatementKind::other_write);
  if (cause == std::end(write_causes) &&
      (has_plain_code || sql::matches_one_of(plain_states, error.sqlstate())))
    return {};
  const std::string text =
      bare_text(error, cause == std::end(write_causes) ? "The database refused the change" : cause->words) +
      ". Its own message is left out, since it may quote what your roles do not grant.";
  return with_suggestion(text, [&] { return concerned_columns(view, statement, error); });
}

std::string text_for_caller(const View& view, const sql::Statement& statement,
                            const source::DatabaseError& error) {
  if (error.kind() == SLUICE_ERROR_UNKNOWN_COLUMN) return unknown_column_text(view, statement, error);
  if (error.kind() == SLUICE_ERROR_UNKNOWN_TABLE)
    return with_suggestion(error.what(), [&] { return suggest_tables(view, statement); });
  if (!view.policy.is_restricted() || error.kind() != SLUICE_ERROR_OTHER) return error.what();
  if (writes(statement)) {
    if (std::optional<std::string> text = withheld_text(view, statement, error)) return std::move(*text);
  }
  // `check_row_types` gives the same for a hidden table's type.
  const bool drops_position = view.policy.has_column_rules() || error.sqlstate() == "42704";
  if (!drops_position) return error.what();
  return bare_text(error, error.message()) +
         (error.hint().empty() ? "" : fmt::format("\nHint: {}", error.hint()));
}

}  // namespace

Error error_for(const View& view, const sql::Statement& statement, const source::DatabaseError& error) {
  return {error.code(), text_for_caller(view, statement, error)};
}

void rethrow_for(const View& view, const sql::Statement& statement, const source::DatabaseError& error) {
  const std::string text = text_for_caller(view, statement, error);
  if (text == error.what()) throw;
  throw Error(error.code(), text);
}

std::string notices_for(const View& view, const sql::Statement& statement, std::string notices) {
  if (notices.empty() || !view.policy.is_restricted() || !writes(statement)) return notices;
  return "The database sent notices. They are left out, since they may quote what your roles do not grant.";
}

}  // namespace sluice::access
