#include "sql/refusals.hpp"

#include <fmt/core.h>

#include <array>
#include <cctype>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "sql/builtins.hpp"
#include "sql/keyword.hpp"

namespace sluice::sql {
namespace {

struct Advice {
  std::string_view fault;
  std::string_view remedy;
};

constexpr Advice advice_on(Refusal refusal) {
  switch (refusal) {
    case Refusal::several_statements:
      return {"A second statement starts", "Send one statement in each call."};
    case Refusal::lock:
      return {"A locking clause would block other sessions", "Remove it: a plain read needs no lock."};
    case Refusal::into:
      return {"INTO would write to a table, file or variable", "Remove it, and the rows come back to you."};
    case Refusal::assignment:
      return {"\":=\" would set a session variable",
              "Use a window function, such as ROW_NUMBER(), or a CTE."};
    case Refusal::next_value:
      return {"NEXT VALUE FOR would advance a sequence", "Select from the sequence to see its state."};
    case Refusal::hint:
      return {"An optimizer hint would change the session's settings or limits", "Remove it."};
    case Refusal::statistics:
      return {"pg_stats could show samples of password hashes",
              "Add WHERE tablename = 'your_table', or leave out its columns of sample values."};
    case Refusal::several_writes:
      return {"A second statement starts",
              "Send each as an item of `statements`, and they run as one transaction."};
    case Refusal::into_elsewhere:
      return {"INTO would write to a file, a variable or a new table",
              "Use INSERT ... SELECT, or CREATE TABLE ... AS."};
    case Refusal::versioned_comment:
      return {"A comment that the server runs as code starts", "Write what it holds as plain SQL."};
    case Refusal::skipped_comment:
      break;
  }
  return {"A versioned comment holds more than a read", "Remove it."};
}

struct CommandAdvice {
  KeywordSet words;
  std::string_view text;
};

constexpr std::array command_advice{
    CommandAdvice{
        KeywordSet("abort begin commit end release rollback savepoint start xa"),
        "controls a transaction. Each call runs in a read-only one of its own: send the query alone."},
    CommandAdvice{KeywordSet("discard reset set use"),
                  "changes the session, which callers share. Name tables as schema.table, and put values in "
                  "the query."},
    CommandAdvice{KeywordSet("call deallocate declare do exec execute fetch prepare"),
                  "runs code that cannot be checked. Send the query itself."},
    CommandAdvice{KeywordSet("copy"),
                  "can reach the server's files and programs. Send a SELECT: its rows come back as CSV."},
    CommandAdvice{KeywordSet("show"),
                  "would reveal passwords or their hashes here. Privileges are in information_schema."},
    CommandAdvice{
        KeywordSet("pragma"),
        "runs only on SQLite, and only where it reports, as in PRAGMA table_info(t) or PRAGMA user_version."},
};

constexpr std::array advice_for_writers{
    CommandAdvice{
        KeywordSet("abort begin commit end release rollback savepoint start xa"),
        "controls a transaction. Each call is one transaction: put its statements in `statements`."},
    CommandAdvice{KeywordSet("discard reset set use"),
                  "changes the session, which callers share. Name tables as schema.table, and put values in "
                  "the statement."},
    CommandAdvice{KeywordSet("call deallocate declare do exec execute fetch prepare"),
                  "runs code that cannot be checked. Send the statements themselves."},
    CommandAdvice{KeywordSet("copy import load"),
                  "can reach the server's files and programs. Send an INSERT."},
    CommandAdvice{KeywordSet("grant reassign revoke security"),
                  "changes who may do what. Give it to a person to run."},
    CommandAdvice{KeywordSet("desc describe explain select show table values with"),
                  "starts a statement that changes nothing. Send it to run_query."},
};

std::string shouted(const Token& word) {
  std::string text(utf8::prefix(word.value, 40));
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

[[noreturn]] void refuse_word(const Statement& statement, const Token& word,
                              std::span<const CommandAdvice> particular, std::string_view text) {
  for (const CommandAdvice& advice : particular) {
    if (advice.words.has(word.keyword)) text = advice.text;
  }
  throw Error(ErrorCode::sql_blocked,
              fmt::format("{} at {} {}", shouted(word), statement.position(word.span), text));
}

}  // namespace

void refuse(const Statement& statement, Span place, Refusal refusal) {
  const Advice advice = advice_on(refusal);
  throw Error(ErrorCode::sql_blocked,
              fmt::format("{} at {}. {}", advice.fault, statement.position(place), advice.remedy));
}

void refuse_write(const Statement& statement, const Token& word) {
  throw Error(
      ErrorCode::read_only,
      fmt::format("The statement writes ({} at {}), and this tool is read-only. Send a SELECT instead, "
                  "or give the change to a person to run.",
                  shouted(word), statement.position(word.span)));
}

void refuse_command(const Statement& statement, const Token& word) {
  refuse_word(statement, word, command_advice,
              "is not a read. Send a SELECT, WITH, VALUES, TABLE, SHOW, DESCRIBE or EXPLAIN.");
}

void refuse_as_write(const Statement& statement, const Token& word) {
  refuse_word(statement, word, advice_for_writers,
              "is not a plain change of rows or of the schema. Give it to a person to run.");
}

void refuse_if_harmful(const Statement& statement, const Call& call) {
  const FunctionVerdict verdict = judge_call(statement.syntax, call);
  if (verdict.kind != FunctionVerdict::Kind::harmful) return;
  throw Error(ErrorCode::sql_blocked,
              fmt::format("{}() at {} {}, so it is never run. Write the query without it.", call.name,
                          statement.position(call.span), verdict.reason));
}

}  // namespace sluice::sql
