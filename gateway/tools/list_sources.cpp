#include <fmt/core.h>

#include "tools/listing.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

constexpr source::Duration longest_wait_for_status = std::chrono::seconds(1);

Answer describe_sources(const Databases& databases) {
  source::Page page(source::Format::csv, {"Source", "Engine", "Version", "Access", "Status", "Description"},
                    {});
  std::vector<std::string> notes;
  for (const Database& database : databases) {
    const config::SourceSettings& settings = database.settings();
    const source::Health health = database.source().health();
    const source::Driver* driver = database.source().driver();
    const std::string_view engine = health.session ? health.session->engine.c_str()
                                    : driver       ? driver->table.name
                                                   : "";
    page.add(std::array{cell(settings.name), cell(engine),
                        cell(health.session ? health.session->version.c_str() : ""),
                        cell(database.is_writable() ? "read-write" : "read-only"), cell(health.status()),
                        cell(settings.description)});
    if (health.fault) notes.push_back(fmt::format("{}: {}", settings.name, health.fault->what()));
  }
  return {page.take_text(), std::move(notes), page.rows()};
}

void start_list_sources(Call& call) {
  const Databases asked =
      !call.arguments.text("dataSource").empty() ? Databases{call.database()} : call.databases();
  probe_all(asked, longest_wait_for_status,
            [asked, self = call.shared_from_this()] { self->finish(describe_sources(asked)); });
}

}  // namespace

Tool list_sources(const Databases& /*databases*/) {
  return {
      .name = "list_sources",
      .title = "List sources",
      .description = "Lists the databases that can be queried, with engine, version and status, as CSV.",
      .fields = {{"dataSource", Field::Type::string, "Only this one."}},
      .start = start_list_sources,
      .needs = Tool::Needs::nothing,
  };
}

}  // namespace sluice::tools
