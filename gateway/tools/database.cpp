#include "tools/database.hpp"

#include <atomic>

#include "access/parameters.hpp"
#include "base/text.hpp"

namespace sluice::tools {

sql::Syntax Database::syntax() const {
  if (const auto session = source().health().session) return access::syntax_of(*session);
  const source::Driver* driver = source().driver();
  return sql::dialect_or_standard(driver ? driver->table.dialect : "").default_syntax();
}

const Database* find(const Databases& databases, std::string_view name) {
  if (name.empty()) return databases.size() == 1 ? &databases.front() : nullptr;
  const Database* found = nullptr;
  for (const Database& database : databases) {
    if (database.settings().name == name) return &database;
    if (equal_ignoring_case(database.settings().name, name)) found = &database;
  }
  return found;
}

std::string names_of(const Databases& databases) {
  std::vector<std::string> names;
  for (const Database& database : databases) names.push_back(database.settings().name);
  return join(names);
}

void probe_all(const Databases& databases, source::Duration limit, std::function<void()> done) {
  if (databases.empty()) return done();
  struct Round {
    std::atomic<std::size_t> outstanding;
    std::function<void()> done;
  };
  const auto round = std::make_shared<Round>();
  round->outstanding = databases.size();
  round->done = std::move(done);
  for (const Database& database : databases) {
    database.source().probe(limit, [round] {
      if (--round->outstanding == 0) round->done();
    });
  }
}

}  // namespace sluice::tools
