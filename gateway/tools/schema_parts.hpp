#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/shapes.hpp"

// The parts of schema_context.
namespace sluice::tools {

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

/// The best matches first. Nothing that is hidden from the caller counts.
std::vector<SearchHit> search_tables(const access::View& view, std::string_view search, std::size_t most);

}  // namespace sluice::tools
