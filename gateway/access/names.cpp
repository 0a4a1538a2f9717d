#include "access/names.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sluice::access {

std::string quoted(const source::Session& session, std::string_view name) {
  std::string text = session.quote;
  for (std::size_t mark = 0; !session.quote.empty() && (mark = name.find(session.quote.back())) != name.npos;
       name.remove_prefix(mark + 1)) {
    text.append(name.substr(0, mark + 1)) += session.quote.back();
  }
  text.append(name).append(session.quote);
  return text;
}

std::string spelled(const source::Session& session, std::string_view name) {
  const auto is_plain = [&](char c) {
    if (to_lower(c) != c) return !session.has(SLUICE_FOLDS_TO_LOWER);
    if (to_upper(c) != c) return !session.has(SLUICE_FOLDS_TO_UPPER);
    return c == '_' || is_digit(c) || !is_ascii(c);
  };
  if (!name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_plain) &&
      !sql::is_reserved(sql::dialect_or_standard(session.dialect), name))
    return std::string(name);
  return quoted(session, name);
}

std::string spelled(const source::Session& session, const catalog::Table& table) {
  return (table.reached_by_bare_name ? "" : spelled(session, table.schema) + '.') +
         spelled(session, table.name);
}

std::string dotted(std::string_view schema, std::string_view name) {
  constexpr std::size_t longest = 200;
  return std::string(utf8::prefix(schema, longest))
      .append(schema.empty() ? "" : ".")
      .append(utf8::prefix(name, longest));
}

std::string close_tables(const source::Session& session, std::string_view name,
                         std::span<const catalog::Table> tables) {
  if (name.empty()) return {};
  std::vector<std::string> names;
  for (const catalog::Table& table : tables) names.push_back(table.name);
  std::vector<const catalog::Table*> close;
  for (const std::string& candidate : close_names(name, names)) {
    for (const catalog::Table& table : tables) {
      if (table.name == candidate) close.push_back(&table);
    }
  }
  // Next to one in the default schema, another schema's is of interest only if its name is the very same.
  if (std::ranges::any_of(close, &catalog::Table::reached_by_bare_name)) {
    std::erase_if(close, [&](const catalog::Table* table) {
      return !table->reached_by_bare_name && table->name != name;
    });
  }
  constexpr std::size_t most = 8;
  std::vector<std::string> spellings;
  for (const catalog::Table* table : std::span(close).first(std::min(most, close.size())))
    spellings.push_back(spelled(session, *table));
  return spellings.empty() ? "" : "Close names: " + join(spellings) + '.';
}

const catalog::Table* resolve(const source::Session& session, const sql::TableRef& reference,
                              std::span<const catalog::Table> namesakes) {
  const auto found = std::ranges::find_if(namesakes, [&](const catalog::Table& table) {
    return reference.schema.empty() ? table.reached_by_bare_name
                                    : catalog::same_name(session, table.schema, reference.schema);
  });
  return found == namesakes.end() ? nullptr : &*found;
}

std::vector<std::optional<catalog::Table>> resolve_tables(const View& view, const sql::Statement& statement) {
  std::vector<std::string_view> names;
  for (const sql::TableRef& table : statement.tables) names.push_back(table.name);
  const auto namesakes = view.catalog.tables(view.lease, names, view.age);

  std::vector<std::optional<catalog::Table>> tables(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto* table = resolve(view.session(), statement.tables[i], *namesakes[i])) tables[i] = *table;
  }
  return tables;
}

}  // namespace sluice::access
