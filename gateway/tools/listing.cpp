#include "tools/listing.hpp"

#include <algorithm>
#include <sluice/driver.hpp>

#include "access/names.hpp"
#include "base/text.hpp"

namespace sluice::tools {
namespace {

constexpr std::string_view wildcards = "%*";

void keep_matching(std::vector<catalog::Table>& tables, std::string catalog::Table::*part,
                   const std::string& wanted) {
  if (wanted.empty()) return;
  const bool exact = std::ranges::count(tables, wanted, part) > 0;
  std::erase_if(tables, [&](const catalog::Table& table) {
    return exact ? table.*part != wanted : !matches(wanted, table.*part, wildcards);
  });
}

std::vector<std::string> header_for(const source::Session& session,
                                    std::initializer_list<std::string_view> more) {
  std::vector<std::string> names;
  if (session.has(SLUICE_HAS_CATALOGS)) names.emplace_back("Catalog");
  if (session.has(SLUICE_HAS_SCHEMAS)) names.emplace_back("Schema");
  names.emplace_back("Table");
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

}  // namespace

source::Cell cell(std::string_view text) {
  return sdk::value(text, text.empty() ? SLUICE_NULL : SLUICE_TEXT);
}

Selection Selection::as_for(const source::Session& session) const {
  if (session.has(SLUICE_HAS_CATALOGS)) return *this;
  return {{}, schema.empty() && session.has(SLUICE_HAS_SCHEMAS) ? catalog : schema, table};
}

std::vector<catalog::Table> Selection::pick(const source::Session& session,
                                            std::vector<catalog::Table> tables) const {
  const Selection wanted = as_for(session);
  if (!wanted.catalog.empty() && !matches(wanted.catalog, session.catalog, wildcards)) return {};
  keep_matching(tables, &catalog::Table::schema, wanted.schema);
  keep_matching(tables, &catalog::Table::name, wanted.table);
  return tables;
}

std::string Selection::advice(const source::Session& session, std::span<const catalog::Table> tables) const {
  constexpr std::size_t most_schemas = 30;
  const Selection wanted = as_for(session);
  if (!wanted.catalog.empty() && !matches(wanted.catalog, session.catalog, wildcards))
    return "The only catalog is " + session.catalog + '.';
  std::vector<std::string> schemas;
  for (const catalog::Table& listed : tables) {
    if (schemas.empty() || schemas.back() != listed.schema) schemas.push_back(listed.schema);
  }
  const auto is_wanted = [&](const std::string& name) {
    return wanted.schema.empty() || matches(wanted.schema, name, wildcards);
  };
  if (!schemas.empty() && std::ranges::none_of(schemas, is_wanted)) {
    return "No such schema has tables. These do: " +
           join(std::span(schemas).first(std::min(most_schemas, schemas.size()))) +
           (schemas.size() > most_schemas ? " and more." : ".");
  }
  const std::string close = access::close_tables(session, wanted.table, tables);
  return close.empty()
             ? "List the tables to find the right name; in a pattern, % matches any run of characters."
             : close;
}

void start_listing(Call& call, std::string_view table_field,
                   Answer (*list)(access::View view, const Selection& selection, std::uint64_t offset)) {
  const Arguments& arguments = call.arguments;
  const Selection selection = {arguments.text("catalog"), arguments.text("schema"),
                               arguments.text(table_field)};
  const std::uint64_t offset = arguments.integer("offset").value_or(0);
  call.answer_from(call.database(), [=](const access::View& view) { return list(view, selection, offset); });
}

TableRows::TableRows(const source::Session& session, std::initializer_list<std::string_view> more_names,
                     source::PageLimits limits)
    : session_(session), page_(source::Format::csv, header_for(session, more_names), limits) {}

bool TableRows::add(const catalog::Table& table, std::initializer_list<source::Cell> more) {
  std::vector<source::Cell> row;
  row.reserve(3 + more.size());
  if (session_.has(SLUICE_HAS_CATALOGS)) row.push_back(cell(session_.catalog));
  if (session_.has(SLUICE_HAS_SCHEMAS)) row.push_back(cell(table.schema));
  row.push_back(cell(table.name));
  row.insert(row.end(), more);
  return page_.add(row);
}

Answer TableRows::take_answer() {
  std::vector<std::string> notes = page_.notes();
  notes.insert(notes.end(), notes_.begin(), notes_.end());
  return {page_.take_text(), std::move(notes), page_.rows()};
}

}  // namespace sluice::tools
