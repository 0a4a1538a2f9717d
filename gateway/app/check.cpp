#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "access/tables.hpp"
#include "app/commands.hpp"
#include "app/installation.hpp"
#include "base/text.hpp"
#include "service/gateway.hpp"
#include "service/inspection.hpp"

namespace sluice::app {
namespace {

using Row = std::vector<std::string>;

void print_table(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size() + 2);
  }
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) fmt::print("{:{}}", row[i], widths[i]);
    fmt::print("\n");
  }
}

struct Report {
  std::size_t tables = 0;
  std::vector<std::string> warnings;
};

Report inspect(const access::View& view) {
  const std::vector<catalog::Table> tables = access::exposed_tables(view);
  Report report{tables.size(), service::unmatched_patterns(view.session(), view.settings.tables, tables)};
  if (view.settings.tables.empty())
    report.warnings.emplace_back("the list of tables is empty, so nothing is exposed.");
  if (const auto rights = catalog::excess_rights(view.lease); !rights.empty() && view.settings.read_only) {
    report.warnings.push_back(
        fmt::format("the login has more rights than reading needs: it {}. One that may only SELECT is a "
                    "further layer of safety.",
                    join(rights)));
  }
  return report;
}

/// Reads go on without the default state folder, as in a container whose files cannot be written.
service::Warnings check_state(state::Store& store, const config::Settings& settings) {
  try {
    store.check();
    return {};
  } catch (const Error& error) {
    if (settings.state != config::StateSettings() ||
        !std::ranges::all_of(settings.sources, &config::SourceSettings::read_only))
      throw;
    return {std::string("state: ") + error.what()};
  }
}

}  // namespace

int check(const Target& target) {
  const config::Settings settings = target.load();
  const auto all_drivers = drivers_for(settings.server);
  all_drivers->all();
  service::Gateway gateway(settings, all_drivers, /*probing=*/false);
  std::vector<std::future<source::Outcome<Report>>> reports;
  const auto snapshot = gateway.snapshot();
  const tools::Databases& databases = snapshot->everything().databases;
  for (const tools::Database& database : databases) reports.push_back(database.start({}, inspect));
  std::vector<service::Inspection> inspections = service::inspect_settings(*snapshot);

  std::vector<Row> rows = {{"Source", "Engine", "Version", "Access", "Tables", "Status"}};
  std::vector<std::string> remarks;
  for (const std::string& fault : all_drivers->faults()) remarks.push_back("warning: " + fault);
  bool all_well = true;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    const source::Outcome<Report> outcome = reports[i].get();
    const std::string& name = settings.sources[i].name;
    const source::Health health = databases[i].source().health();
    Row& row = rows.emplace_back(Row{name, health.session ? health.session->engine : "-",
                                     health.session ? health.session->version : "-",
                                     settings.sources[i].read_only ? "read-only" : "read-write", "-",
                                     health.fault ? "unreachable" : "failed"});
    if (const auto* report = std::get_if<Report>(&outcome)) {
      row[4] = std::to_string(report->tables);
      row[5] = "ok";
      for (const std::string& warning : report->warnings)
        remarks.push_back(fmt::format("warning: {}: {}", name, warning));
    } else {
      all_well = false;
      remarks.push_back(
          fmt::format("error: {}: {}", name, health.fault.value_or(std::get<Error>(outcome)).text()));
    }
  }
  const auto attempt = [&](const std::string& subject, const auto& find_warnings) {
    try {
      for (const std::string& warning : find_warnings()) remarks.push_back("warning: " + warning);
    } catch (const Error& error) {
      all_well = false;
      remarks.push_back(fmt::format("error: {}: {}", subject, error.text()));
    }
  };
  attempt("settings", [&] { return snapshot->warnings(); });
  attempt("state", [&] { return check_state(gateway.store(), settings); });
  for (service::Inspection& inspection : inspections)
    attempt(inspection.subject(), [&] { return inspection.wait(); });
  print_table(rows);
  if (!remarks.empty()) fmt::print("\n{}\n", join(remarks, "\n"));
  return all_well ? 0 : 1;
}

int drivers(const config::ServerSettings& settings) {
  const auto all_drivers = drivers_for(settings);
  std::vector<Row> rows = {{"Driver", "Schemes", "Version", "File"}};
  for (const source::Driver* driver : all_drivers->all()) {
    rows.push_back({driver->table.name, join(driver->schemes), driver->table.version, driver->file.string()});
  }
  print_table(rows);
  for (const std::string& fault : all_drivers->faults()) fmt::print("warning: {}\n", fault);
  return 0;
}

}  // namespace sluice::app
