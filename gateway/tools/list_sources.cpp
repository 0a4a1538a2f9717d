#include <fmt/core.h>

#include "tools/listing.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

constexpr source::Duration longest_wait_for_status = std::chrono::seconds(1);

Answer describe_sources(const Databases& databases, const Database* only) {
  source::Page page(source::Format::csv, {"Source", "Engine", "Version", "Access", "Status", "Description"},
                    {});
  std::vector<std::string> notes;
  for (const Database& database : databases) {
    if (only && &database != only) continue;
    const config::SourceSettings& settings = database.settings();
    const source::Health health = database.source().health();
    const source::Driver* driver = database.source().driver();
    const std::string_view engine = health.session ? health.session->engine.c_str()
                                    : driver       ? driver->table.name
                                                   : "";
    page.add(std::array{cell(settings.name), cell(engine),
                        cell(health.session ? health.session->version.c_str() : ""), cell("read-only"),
                        cell(health.status()), cell(settings.description)});
    if (health.fault) notes.push_back(fmt::format("{}: {}", settings.name, health.fault->what()));
  }
  return {page.take_text(), std::move(notes)};
}

void start_list_sources(const Call& call) {
  Database* only = call.arguments.text("dataSource").empty() ? nullptr : &call.database();
  auto answer = [&databases = call.databases, only, reply = std::move(call.reply)] {
    reply(result_of(describe_sources(databases, only)));
  };
  if (only) return only->source().probe(longest_wait_for_status, std::move(answer));
  probe_all(call.databases, longest_wait_for_status, std::move(answer));
}

}  // namespace

Tool list_sources(const Databases& /*databases*/) {
  return {
      .name = "list_sources",
      .title = "List sources",
      .description = "Lists the databases that can be queried, with engine, version and status, as CSV.",
      .fields = {{"dataSource", Field::Type::string, "Only this one."}},
      .start = start_list_sources,
  };
}

}  // namespace sluice::tools
