#include "writes/change.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "sql/guard.hpp"
#include "sql/write_guard.hpp"

namespace sluice::writes {
namespace {

sql::Statement guarded(const std::string& text, const sql::Syntax& syntax, bool has_parameters,
                       bool may_read) {
  if (may_read) {
    sql::Statement read = sql::parse(text, syntax, has_parameters);
    if (read.kind == sql::StatementKind::query && !sql::is_write(read)) {
      sql::guard_read(read);
      return read;
    }
  }
  return sql::parse_write(text, syntax, has_parameters);
}

}  // namespace

const sql::FromItem* Change::target() const {
  const auto found = std::ranges::find_if(statement.items, [&](const sql::FromItem& item) {
    return item.kind == sql::FromItem::Kind::table && statement.tables[item.target].written &&
           item.scope == statement.tree[statement.root].entry;
  });
  return found == statement.items.end() ? nullptr : &*found;
}

std::vector<Change> changes_of(const Script& script, const sql::Syntax& syntax) {
  const std::size_t count = script.statements.size();
  std::vector<Change> changes;
  std::size_t placeholders = 0;
  bool writes = false;
  for (const std::string& text : script.statements) {
    try {
      const bool may_read = writes || changes.size() + 1 < count;
      changes.push_back({guarded(text, syntax, !script.parameters.empty(), may_read), {}});
    } catch (const Error& error) {
      throw about_statement(changes.size(), count, error);
    }
    writes |= sql::is_write(changes.back().statement);
    placeholders += changes.back().statement.parameter_count();
  }
  if (placeholders != script.parameters.size()) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("Input validation error: Field 'params': expected {} (one value for each placeholder{}), "
                    "received {}",
                    placeholders, count > 1 ? " of each statement in turn" : "", script.parameters.size()));
  }

  auto next = script.parameters.begin();
  for (auto& [statement, parameters] : changes) {
    parameters.assign(next, next + statement.parameter_count());
    next += statement.parameter_count();
    access::fit_parameters(statement, parameters);
  }
  return changes;
}

Error about_statement(std::size_t index, std::size_t count, const Error& error) {
  if (count == 1) return error;
  return {error.code(), fmt::format("Statement {} of {}: {}", index + 1, count, error.what())};
}

std::string joined_sql(const std::vector<Change>& changes) {
  std::vector<std::string> texts;
  texts.reserve(changes.size());
  // A comment at the end of one would swallow the semicolon.
  for (const auto& [statement, parameters] : changes)
    texts.emplace_back(statement.text({statement.span.begin, statement.tree[statement.root].span.end}));
  return join(texts, ";\n");
}

std::string parameters_json(const Script& script) {
  std::vector<std::string> items;
  for (const auto& [kind, text] : script.parameters) {
    items.push_back(kind == SLUICE_NULL   ? "null"
                    : kind == SLUICE_TEXT ? '"' + JsonText::of(text).escaped + '"'
                                          : text);
  }
  return '[' + join(items, ",") + ']';
}

}  // namespace sluice::writes
