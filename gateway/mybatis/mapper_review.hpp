#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "access/shapes.hpp"
#include "mybatis/project.hpp"

namespace sluice::mybatis {

/// For each of a statement's tables, its shape, or nothing if there is no such table. Empty if the catalog
/// cannot say.
using KnownShapes = std::vector<std::optional<access::VisibleShape>>;

struct ReviewRequest {
  std::string path, snippet;  ///< One is empty.
  bool simulate = false;
  std::function<const KnownShapes&(const sql::Statement&)> shapes;
};

struct MapperReview {
  std::string path;
  std::string text;
  std::size_t findings = 0;
};

/// The findings on the mapper as a whole, and then those on each statement under its header. For a Java
/// interface, its XML mappers are included. Notes go to the project's. Throws Error.
MapperReview review_mapper(Project& project, const ReviewRequest& request, const std::stop_token& stop);

}  // namespace sluice::mybatis
