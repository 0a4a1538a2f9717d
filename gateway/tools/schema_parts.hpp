#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/shapes.hpp"
#include "base/json_text.hpp"

// The parts of schema_context.
namespace sluice::tools {

// schema_answer.cpp

struct SchemaQuestion {
  std::vector<std::string> tables;
  std::string search;
  std::size_t most_tables;
  bool is_auto_resolved = false;

  bool is_open() const { return tables.empty() && search.empty(); }
};

struct SchemaAnswer {
  JsonText text;
  std::vector<std::string> notes;
  std::vector<std::string> faults;     ///< A sentence for each thing that was not found.
  std::vector<std::string> described;  ///< Names of tables.
  /// To compare sources by. 0 if nothing was found, and then there is a fault.
  std::uint64_t merit = 0;
};

SchemaAnswer describe_schema(const access::View& view, const SchemaQuestion& question);

// schema_text.cpp

/// As SQL needs it, and on one line.
std::string shown_name(const source::Session& session, std::string_view name);
std::string shown_name(const source::Session& session, const catalog::Table& table);

struct TableText {
  std::vector<std::string> lines;
  bool shortened = false;  ///< A comment or a default is.
};

TableText text_of_table(const access::View& view, const access::VisibleShape& shape);

// schema_joins.cpp

/// The conditions that join `shapes`: each foreign key between two of them, and then the shortest ways
/// through other tables that link the rest.
std::vector<std::string> joins_between(const access::View& view,
                                       std::span<const access::VisibleShape> shapes);

// schema_search.cpp

struct SearchHit {
  catalog::Table table;
  unsigned score;
};

/// For BadFields.
std::string fault_in_search(std::string_view search);

/// The best matches first. Nothing that is hidden from the caller counts.
std::vector<SearchHit> search_tables(const access::View& view, std::string_view search, std::size_t most);

}  // namespace sluice::tools
