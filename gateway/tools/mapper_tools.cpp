#include "tools/mapper_tools.hpp"

#include <algorithm>

#include "state/store.hpp"
#include "tools/dialects.hpp"

namespace sluice::tools {
namespace {

constexpr std::size_t most_recorded_statements = 1000;
constexpr auto first_contact_patience = std::chrono::seconds(1);

/// How a server reads a backslash is known only once it has answered, so one that has never been asked is.
sql::Syntax syntax_for_literals(const Call& call, const Database& database) {
  if (const source::Health health = database.source().health(); !health.session && !health.fault) {
    database
        .start(
            call.asker(), [](const access::View&) { return true; }, first_contact_patience)
        .wait();
  }
  return database.syntax();
}

/// Without a dialect if the sources do not agree on one.
sql::Syntax project_syntax(const Call& call, const Database* database) {
  const sql::Dialect* dialect = requested_dialect(call);
  if (dialect == nullptr && call.arguments.text("dataSource").empty())
    dialect = sql::find_dialect(call.reach().workspace->settings().dialect);
  if (dialect != nullptr) {
    const bool is_its_own = database != nullptr && database->syntax().dialect == dialect;
    return is_its_own ? syntax_for_literals(call, *database) : dialect->default_syntax();
  }
  if (database != nullptr) return syntax_for_literals(call, *database);
  if (call.databases().empty()) return {};
  const sql::Syntax first = call.databases().front().syntax();
  const bool agreed = std::ranges::all_of(call.databases(), [&](const Database& other) {
    return same_dialect(*other.syntax().dialect, *first.dialect);
  });
  return agreed ? first : sql::Syntax();
}

}  // namespace

const Database* chosen_database(const Call& call) {
  return call.arguments.text("dataSource").empty() && call.databases().size() != 1 ? nullptr
                                                                                   : &call.database();
}

std::function<void(Call&)> in_project(std::string (*work)(Call&, mybatis::Project&)) {
  return [work](Call& started) {
    started.answer_apart([work](Call& call) {
      const Database* database = chosen_database(call);
      if (database != nullptr) call.concerns(*database);
      const sql::Syntax syntax = project_syntax(call, database);
      call.entry.syntax = syntax.dialect != nullptr ? syntax : sql::dialect_or_standard("").default_syntax();
      mybatis::Project project(*call.reach().workspace, call.entry.syntax);
      if (syntax.dialect == nullptr)
        project.notes.add("This is standard SQL. Set dataSource or dialect for an engine's own quoting.");
      Answer answer{JsonText::of(work(call, project))};
      if (std::string notes = project.notes.text(); !notes.empty()) answer.notes.push_back(std::move(notes));
      return answer;
    });
  };
}

void record_produced(Call& call, std::span<const mybatis::Produced> statements, mybatis::Notes& notes) {
  if (statements.size() > most_recorded_statements) {
    statements = statements.first(most_recorded_statements);
    notes.add("Only the first 1,000 statements enter the history.");
  }
  const state::Entry common = call.entry;
  for (const mybatis::Produced& statement : statements) {
    state::Entry entry = common;
    entry.sql = statement.sql;
    entry.file = statement.file;
    entry.line = static_cast<std::uint32_t>(statement.line);
    entry.statement_id = statement.name;
    if (&statement == statements.data()) {
      call.entry = std::move(entry);
    } else {
      call.services().store.trail().record(std::move(entry));
    }
  }
}

}  // namespace sluice::tools
