// Which tables of one source are described, and how much of each there is room for.
#include <fmt/core.h>

#include <algorithm>

#include "access/tables.hpp"
#include "base/text.hpp"
#include "sql/literals.hpp"
#include "tools/lines.hpp"
#include "tools/schema_parts.hpp"
#include "tools/table_names.hpp"

namespace sluice::tools {
namespace {

class SchemaWriter {
 public:
  SchemaWriter(const access::View& view, const SchemaQuestion& question)
      : view_(view), question_(question), head_(view.settings.max_bytes) {}

  SchemaAnswer write() && {
    const std::string& source = view_.settings.name;
    head_.add("source: " + source +
              (question_.is_auto_resolved
                   ? fmt::format(" (auto-resolved; pass dataSource \"{}\" to pin it)", source)
                   : ""));
    head_.add(sql::comment_text(
        trim(fmt::format("engine: {} {}", view_.session().engine, view_.session().version))));
    for (const std::string& name : question_.tables) choose_named(name);
    if (!question_.search.empty()) choose_by_search();
    if (question_.is_open()) {
      give_overview();
    } else if (!chosen_.empty()) {
      describe();
    }
    return std::move(answer_);
  }

 private:
  /// A table that is named counts for more than any search can score.
  static constexpr std::uint64_t merit_of_a_name = 1'000'000;

  void choose(const catalog::Table& table) {
    if (std::ranges::none_of(chosen_, [&](const auto& other) {
          return other.schema == table.schema && other.name == table.name;
        }))
      chosen_.push_back(table);
  }

  void choose_named(const std::string& name) {
    const Selection selection = {{}, {}, name};
    const std::vector<catalog::Table> tables = tables_called(view_, selection);
    if (tables.empty()) return void(answer_.faults.emplace_back(no_such_table(view_, selection).what()));
    answer_.merit += merit_of_a_name;
    for (const catalog::Table& table : tables) choose(table);
  }

  void choose_by_search() {
    constexpr std::size_t runners_up = 10;
    const std::vector<SearchHit> hits =
        search_tables(view_, question_.search, question_.most_tables + runners_up);
    for (const SearchHit& hit : hits) choose(hit.table);
    if (!hits.empty()) return void(answer_.merit += hits[0].score);
    answer_.faults.push_back(
        fmt::format("No table of source '{}' has any of those words in its name, columns or comments. "
                    "Leave out search and tables to list them all.",
                    view_.settings.name));
  }

  /// Describes all if they are few, and else gives their names.
  void give_overview() {
    std::vector<catalog::Table> tables = access::exposed_names(view_);
    const bool has_others = std::erase_if(tables, [&](const auto& table) {
                              return !catalog::is_surveyed(view_.session(), table);
                            }) > 0;
    answer_.merit = 1;
    if (has_others)
      answer_.notes.emplace_back(
          "Other databases have tables too. List them, or name them as database.table.");
    if (!tables.empty() && tables.size() <= question_.most_tables) {
      chosen_ = as_they_are(view_, tables);
      return describe();
    }
    head_.add(fmt::format("{} tables and views:", tables.size()));
    std::size_t shown = 0;
    while (shown < tables.size() && head_.add("  " + shown_name(view_.session(), tables[shown]))) ++shown;
    if (shown < tables.size())
      answer_.notes.push_back(fmt::format("There was room for the first {} names.", shown));
    if (!tables.empty()) answer_.notes.emplace_back("Give tables or search to see columns, keys and joins.");
    answer_.text = joined({&head_});
  }

  std::vector<std::string> names_from(std::size_t first) const {
    std::vector<std::string> names;
    for (const catalog::Table& table : std::span(chosen_).subspan(first))
      names.push_back(shown_name(view_.session(), table));
    return names;
  }

  void describe() {
    constexpr std::size_t most_named_in_a_note = 100;
    if (chosen_.size() > question_.most_tables) {
      std::vector<std::string> names = names_from(question_.most_tables);
      if (names.size() > most_named_in_a_note) {
        names.resize(most_named_in_a_note);
        names.emplace_back("and more");
      }
      answer_.notes.push_back(fmt::format("maxTables is {} (at most 20), so these are not described: {}.",
                                          question_.most_tables, join(names)));
      chosen_.resize(question_.most_tables);
    }
    answer_.described = names_from(0);
    const auto shapes = access::visible_shapes(view_, chosen_);

    Lines joins(head_.room() / 3);
    const std::vector<std::string> conditions = joins_between(view_, shapes);
    if (!conditions.empty()) joins.add("\njoins:");
    for (const std::string& condition : conditions) joins.add("  " + condition);
    if (joins.full()) answer_.notes.emplace_back("There was no room for some joins.");

    Lines tables(head_.room() - joins.size());
    bool shortened = false;
    for (std::size_t i = 0; i < shapes.size() && !tables.full(); ++i) {
      const TableText text = text_of_table(view_, shapes[i]);
      shortened |= text.shortened;
      tables.add("");
      for (const std::string& line : text.lines) tables.add(line);
      if (tables.full()) {
        answer_.notes.push_back(
            fmt::format("To stay within {} bytes, these are cut short or left out: {}. Ask for fewer "
                        "tables, or list their columns.",
                        view_.settings.max_bytes, join(names_from(i))));
      }
    }
    if (shortened)
      answer_.notes.emplace_back(
          "Long comments and defaults end in \"...\". The list of columns has them whole.");
    answer_.text = joined({&head_, &tables, &joins});
  }

  const access::View& view_;
  const SchemaQuestion& question_;
  Lines head_;
  std::vector<catalog::Table> chosen_;
  SchemaAnswer answer_;
};

}  // namespace

SchemaAnswer describe_schema(const access::View& view, const SchemaQuestion& question) {
  return SchemaWriter(view, question).write();
}

}  // namespace sluice::tools
