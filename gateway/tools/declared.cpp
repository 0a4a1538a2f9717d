#include "tools/declared.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "access/names.hpp"
#include "access/shapes.hpp"
#include "advice/checks.hpp"
#include "base/text.hpp"
#include "sql/guard.hpp"
#include "sql/named_parameters.hpp"
#include "sql/write_guard.hpp"
#include "tools/declared_values.hpp"
#include "tools/paging.hpp"
#include "tools/writing.hpp"

namespace sluice::tools {
namespace {

using config::BadSettings;
using config::DeclaredParameter;
using config::DeclaredTool;

constexpr source::Duration longest_wait_for_dialect = std::chrono::seconds(2);

/// What a declared tool's SQL turns out to be.
struct Reading {
  sql::Syntax syntax;
  bool writes = false;
  bool only_inserts = false;
};

const DeclaredParameter& parameter_named(const DeclaredTool& tool, std::string_view name) {
  const auto found = std::ranges::find(tool.parameters, name, &DeclaredParameter::name);
  if (found == tool.parameters.end())
    throw BadSettings(fmt::format("sql has :{0}, but there is no params.{0}", name));
  return *found;
}

Reading read_in(const DeclaredTool& tool, const sql::Syntax& syntax) {
  std::set<std::string> used;
  const std::string text = sql::fill_named(tool.sql, syntax, [&](std::string_view name, bool /*as_list*/) {
    used.insert(parameter_named(tool, name).name);
    return sql::Bound();
  });
  for (const DeclaredParameter& parameter : tool.parameters) {
    if (!used.contains(parameter.name))
      throw BadSettings(fmt::format("sql does not use :{}", parameter.name));
  }
  const sql::Statement statement = sql::parse(text, syntax);
  if (!sql::is_write(statement)) {
    sql::guard_read(statement);
    return {syntax};
  }
  return {syntax, true, sql::only_adds(sql::parse_write(text, syntax))};
}

/// No server is asked, so it passes if it would in any dialect that the source may have. Each call is judged
/// again, in the real one.
Reading read_declared(const DeclaredTool& tool, const source::Driver* driver) {
  std::string first_fault;
  for (const sql::Dialect* dialect : sql::possible_dialects(driver ? driver->table.dialect : "")) {
    try {
      return read_in(tool, dialect->default_syntax());
    } catch (const Error& fault) {
      if (first_fault.empty()) first_fault = fault.what();
    }
  }
  throw BadSettings("sql: " + first_fault);
}

bool declares(const DeclaredTool& tool, std::string_view name) {
  return std::ranges::count(tool.parameters, name, &DeclaredParameter::name) > 0;
}

void run_declared(Call& call, const Database& database, const DeclaredTool& tool, const Reading& reading) {
  const auto session = database.source().health().session;
  const sql::Syntax syntax = session ? access::syntax_of(*session) : reading.syntax;
  std::vector<access::Parameter> parameters;
  std::string text = sql::fill_named(tool.sql, syntax, [&](std::string_view name, bool as_list) {
    const DeclaredParameter& parameter = parameter_named(tool, name);
    return bind_value(parameter, value_of(parameter, call.arguments, call.caller()), syntax, as_list,
                      parameters);
  });
  if (reading.writes)
    return start_write(call, database, writes::Script{{std::move(text)}, std::move(parameters)});
  const std::uint64_t offset =
      declares(tool, offset_field.name) ? 0 : call.arguments.integer(offset_field.name).value_or(0);
  answer_with_page(call, database, access::Read(std::move(text), std::move(parameters), database.source()),
                   {.offset = offset});
}

void start_declared(Call& call, const DeclaredTool& tool, const Reading& reading) {
  call.entry.sql = tool.sql;
  const Database& database = *find(call.databases(), tool.source);
  if (database.source().health().session) return run_declared(call, database, tool, reading);
  // Only a connection tells how its server reads SQL.
  database.source().probe(longest_wait_for_dialect,
                          [self = call.shared_from_this(), &database, &tool, reading] {
                            self->attempt([&] { run_declared(*self, database, tool, reading); });
                          });
}

std::vector<Field> fields_of_declared(const DeclaredTool& tool, const config::SourceSettings& source,
                                      bool writes) {
  std::vector<Field> fields;
  for (const DeclaredParameter& parameter : tool.parameters) {
    try {
      Field field = field_for(parameter);
      if (parameter.from.empty()) fields.push_back(std::move(field));
    } catch (const BadSettings& fault) {
      throw BadSettings(fmt::format("params.{}.{}", parameter.name, fault.what()));
    }
  }
  if (writes && declares(tool, approval_field.name))
    throw BadSettings("approvalId cannot be the name of a parameter");
  if (writes) {
    fields.push_back(approval_field);
    fields.back().listed = source.confirm != config::Confirm::never;
  } else if (!declares(tool, offset_field.name)) {
    // The note on a result that is cut tells of it.
    fields.push_back(offset_field);
    fields.back().listed = false;
  }
  return fields;
}

Tool tool_of(const DeclaredTool& tool, const config::SourceSettings& source, source::Drivers& drivers) {
  const Reading reading = read_declared(tool, drivers.find(config::scheme_of(source.url)));
  return {.name = tool.name,
          .title = tool.title,
          .description = tool.description,
          .fields = fields_of_declared(tool, source, reading.writes),
          .start = [&tool, reading](Call& call) { start_declared(call, tool, reading); },
          .needs = reading.writes ? Tool::Needs::writable_source : Tool::Needs::source,
          .annotations = !reading.writes        ? only_reads
                         : reading.only_inserts ? only_adds
                                                : may_destroy,
          .only_source = tool.source};
}

}  // namespace

std::vector<Tool> declared_tools(const config::Settings& settings, source::Drivers& drivers) {
  const std::vector<Tool> built_in = built_in_tools({});
  std::vector<Tool> tools;
  std::vector<std::string> faults;
  for (const DeclaredTool& tool : settings.tools) {
    try {
      if (std::ranges::count(built_in, tool.name, &Tool::name) > 0)
        throw BadSettings("a built-in tool has this name");
      tools.push_back(tool_of(
          tool, *std::ranges::find(settings.sources, tool.source, &config::SourceSettings::name), drivers));
    } catch (const BadSettings& fault) {
      faults.push_back(fmt::format("{}: tools.{}: {}", tool.place, tool.name, fault.what()));
    }
  }
  if (!faults.empty()) throw BadSettings(join(faults, "\n"));
  return tools;
}

std::vector<std::string> mistakes_in(const DeclaredTool& tool, const access::View& view) {
  std::vector<std::string> mistakes;
  try {
    const sql::Syntax syntax = access::syntax_of(view.session());
    read_in(tool, syntax);
    const sql::Statement statement =
        sql::parse(sql::fill_named(tool.sql, syntax, [](auto...) { return sql::Bound(); }), syntax);
    const auto shapes = access::visible_shapes(view, statement);
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      const sql::TableRef& table = statement.tables[i];
      if (!shapes[i])
        mistakes.push_back(fmt::format("there is no table {}.", access::dotted(table.schema, table.name)));
    }
    for (const advice::Finding& finding : advice::check(statement, shapes)) {
      if (finding.severity == advice::Severity::high) mistakes.push_back(finding.reason + ' ' + finding.fix);
    }
  } catch (const source::DatabaseError&) {
    throw;
  } catch (const std::runtime_error& refusal) {
    mistakes.emplace_back(refusal.what());
  }
  return mistakes;
}

}  // namespace sluice::tools
