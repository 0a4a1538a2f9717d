#include "service/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "access/names.hpp"
#include "access/shapes.hpp"
#include "access/tables.hpp"
#include "base/text.hpp"
#include "tools/listing.hpp"

namespace sluice::service {
namespace {

using tools::cell;
using tools::Database;
using tools::Databases;
using tools::listing_age;
using tools::Selection;

constexpr std::size_t resources_a_page = 500;
constexpr const char* csv_type = "text/csv";

/// A source that is slower than this is left out, so that it does not hide the others.
constexpr source::Duration longest_wait_for_listing = std::chrono::seconds(10);

TableAddress address_in(const access::View& view, const catalog::Table& table) {
  const source::Session& session = view.session();
  return {view.settings.name, session.has(SLUICE_HAS_CATALOGS) ? session.catalog : "",
          session.has(SLUICE_HAS_SCHEMAS) ? table.schema : "", table.name};
}

/// Fills a page from one source after another. The cursor is a source's index and an offset into its tables.
struct PageFiller {
  Databases databases;
  TableUris uris;
  source::Asker asker;
  mcp::Reply<mcp::ResourcePage> reply;
  mcp::ResourcePage page{};
  std::size_t failed_sources = 0;

  void fill_from(std::size_t index, std::size_t offset) && {
    if (index == databases.size() || asker.stop.stop_requested()) return reply(std::move(page));
    // One more than fits tells whether there is a next page.
    auto list = [uris = uris, offset,
                 wanted = resources_a_page - page.resources.size() + 1](access::View view) {
      if (offset > 0) view.age = listing_age;
      const std::vector<catalog::Table> tables = access::exposed_tables(view);
      std::vector<mcp::Resource> resources;
      for (std::size_t i = offset; i < tables.size() && resources.size() < wanted; ++i) {
        const catalog::Table& table = tables[i];
        resources.push_back(
            {uris.uri_of(address_in(view, table)),
             table.reached_by_bare_name ? table.name : access::dotted(table.schema, table.name),
             table.description, csv_type});
      }
      return resources;
    };
    const Database database = databases[index];
    const source::Asker on_behalf = asker;
    database.submit(
        on_behalf, std::move(list),
        [self = std::move(*this), index,
         offset](source::Outcome<std::vector<mcp::Resource>> outcome) mutable {
          auto& resources = self.page.resources;
          const std::size_t before = resources.size();
          if (auto* found = std::get_if<0>(&outcome))
            std::ranges::move(*found, std::back_inserter(resources));
          if (const auto* error = std::get_if<Error>(&outcome);
              error && ++self.failed_sources == self.databases.size()) {
            return self.reply(mcp::Failure::internal(error->text()));
          }
          if (resources.size() <= resources_a_page) return std::move(self).fill_from(index + 1, 0);
          resources.pop_back();
          self.page.next_cursor = fmt::format("{}:{}", index, offset + resources_a_page - before);
          self.reply(std::move(self.page));
        },
        longest_wait_for_listing);
  }
};

std::optional<JsonText> columns_text(const access::View& view, const TableAddress& wanted) {
  const std::string_view name = wanted.table;
  const auto namesakes = view.catalog.tables(view.lease, {&name, 1}, view.age);
  const Selection place = Selection{wanted.catalog, wanted.schema, {}}.as_for(view.session());
  const catalog::Table* table = access::resolve(view.session(), {{}, place.schema, name, {}}, *namesakes[0]);
  if (!table || table->kind == "other" ||
      (!place.catalog.empty() && place.catalog != view.session().catalog) ||
      !access::is_exposed(view, *table)) {
    return std::nullopt;
  }
  const TableAddress address = address_in(view, *table);
  const auto shapes = access::visible_shapes(view, {table, 1}, catalog::Detail::columns);
  source::Page page(source::Format::csv, {"Catalog", "Schema", "Table", "Column", "DataType"}, {});
  for (const catalog::Column& column : shapes[0].columns) {
    page.add(std::array{cell(address.catalog), cell(address.schema), cell(address.table), cell(column.name),
                        cell(column.type)});
  }
  return page.take_text();
}

mcp::Completion names_for(access::View view, const mcp::CompletionQuery& query) {
  view.age = listing_age;
  const auto schema = query.others.find("schema");
  const bool in_one_schema =
      query.argument == "table" && schema != query.others.end() && !schema->second.empty();
  std::set<std::string> names;
  for (const catalog::Table& table : access::exposed_tables(view)) {
    if (in_one_schema && table.schema != schema->second) continue;
    const TableAddress address = address_in(view, table);
    const std::string& name = query.argument == "catalog"  ? address.catalog
                              : query.argument == "schema" ? address.schema
                                                           : address.table;
    if (!name.empty() && equal_ignoring_case(name.substr(0, query.typed.size()), query.typed))
      names.insert(name);
  }
  return {{names.begin(), names.end()}};
}

}  // namespace

mcp::ResourceTemplate Resources::uri_template() const {
  return {uris.uri_template(), "table", "A table's columns. A level that the engine lacks is left empty.",
          csv_type};
}

void Resources::list(const mcp::Request& request, const std::string& cursor,
                     mcp::Reply<mcp::ResourcePage> reply) const {
  std::size_t index = 0, offset = 0;
  if (!cursor.empty()) {
    const char* end = cursor.data() + cursor.size();
    const char* colon = std::from_chars(cursor.data(), end, index).ptr;
    if (colon != end) std::from_chars(colon + 1, end, offset);
    if (cursor != fmt::format("{}:{}", index, offset) || index >= databases.size())
      return reply(mcp::Failure::bad_cursor());
  }
  PageFiller{databases, uris, tools::asker_of(request), std::move(reply)}.fill_from(index, offset);
}

void Resources::read(const mcp::Request& request, const std::string& uri,
                     mcp::Reply<mcp::ResourceContents> reply) const {
  const std::optional<TableAddress> address = uris.address_of(uri);
  const Database* database = address ? find(databases, address->source) : nullptr;
  if (!database) return reply(mcp::Failure::unknown_resource());
  database->submit(
      tools::asker_of(request), [address](const access::View& view) { return columns_text(view, *address); },
      [uri, reply = std::move(reply)](source::Outcome<std::optional<JsonText>> outcome) {
        if (const auto* error = std::get_if<Error>(&outcome))
          return reply(mcp::Failure::internal(error->text()));
        std::optional<JsonText>& text = std::get<0>(outcome);
        if (!text) return reply(mcp::Failure::unknown_resource());
        reply(mcp::ResourceContents{uri, csv_type, std::move(*text)});
      });
}

void Resources::complete(const mcp::Request& request, const mcp::CompletionQuery& query,
                         mcp::Reply<mcp::Completion> reply) const {
  const auto source = query.others.find("source");
  const Database* database = find(databases, source == query.others.end() ? "" : source->second);
  if (!database || (query.argument != "catalog" && query.argument != "schema" && query.argument != "table")) {
    return reply(mcp::Completion{});
  }
  database->submit(
      tools::asker_of(request), [query](const access::View& view) { return names_for(view, query); },
      [reply = std::move(reply)](source::Outcome<mcp::Completion> outcome) {
        auto* names = std::get_if<0>(&outcome);
        reply(names ? std::move(*names) : mcp::Completion{});
      },
      longest_wait_for_listing);
}

}  // namespace sluice::service
