#include <fmt/core.h>

#include <map>

#include "access/shapes.hpp"
#include "access/tables.hpp"
#include "mybatis/mapper_review.hpp"
#include "tools/dialects.hpp"
#include "tools/mapper_tools.hpp"
#include "tools/table_names.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

constexpr auto catalog_patience = std::chrono::seconds(5);

using MapperTableShapes = std::vector<std::optional<access::VisibleShape>>;

/// Asks the catalog once for each list of tables, and does without it once it has failed.
class MapperShapes {
 public:
  MapperShapes(const Call& call, mybatis::Project& project)
      : call_(call), notes_(project.notes), database_(chosen_database(call)) {
    if (database_ != nullptr && !same_dialect(*database_->syntax().dialect, *project.syntax().dialect))
      database_ = nullptr;
    if (database_ == nullptr)
      notes_.add("Tables and columns were not checked: set dataSource, and no other dialect.");
  }

  const MapperTableShapes& of(const sql::Statement& statement) {
    std::string key;
    for (const sql::TableRef& table : statement.tables)
      key += fmt::format("{}.{}.{}\n", table.catalog, table.schema, table.name);
    const auto [entry, fresh] = known_.try_emplace(key);
    if (!fresh || key.empty() || database_ == nullptr) return entry->second;
    try {
      entry->second = database_->run(
          call_.asker(),
          [text = std::string(statement.source), syntax = statement.syntax](access::View view) {
            view.age = catalog::recent;
            const sql::Statement parsed = sql::parse(text, syntax);
            access::check_tables(view, parsed);
            MapperTableShapes shapes;
            for (const std::optional<catalog::Table>& table : tables_unless_missing(view, parsed)) {
              shapes.emplace_back();
              if (table) shapes.back() = std::move(access::visible_shapes(view, {&*table, 1})[0]);
            }
            return shapes;
          },
          catalog_patience);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::cancelled) throw;
      if (error.code() != ErrorCode::access_denied) database_ = nullptr;
      notes_.add(std::string("Some tables and columns were not checked: ") + error.what());
    }
    return entry->second;
  }

 private:
  const Call& call_;
  mybatis::Notes& notes_;
  const Database* database_;
  std::map<std::string, MapperTableShapes> known_;
};

std::string mapper_findings(Call& call, mybatis::Project& project) {
  MapperShapes shapes(call, project);
  const mybatis::ReviewRequest request{
      call.arguments.text("filePath"), call.arguments.text("xmlSnippet"), call.arguments.boolean("simulate"),
      [&](const sql::Statement& statement) { return advice::Shapes(shapes.of(statement)); }};
  mybatis::MapperReview review = mybatis::review_mapper(project, request, call.request.stop_token());
  call.entry.file = review.path;
  call.entry.rows = review.findings;
  return std::move(review.text);
}

}  // namespace

Tool mapper_check(const Databases& /*databases*/) {
  return {
      .name = "mapper_check",
      .title = "Check a mapper",
      .description = "Checks a MyBatis mapper against its Java interface and the schema.",
      .fields = {{"dataSource", Field::Type::string, "To use its schema."},
                 {"filePath", Field::Type::string, "From the workspace root."},
                 {"xmlSnippet", Field::Type::string, "Instead of a file."},
                 {"simulate", Field::Type::boolean, "Also check the SQL of each branch."},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = in_project(mapper_findings),
      .needs = Tool::Needs::workspace,
  };
}

}  // namespace sluice::tools
