#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "advice/shapes.hpp"
#include "mybatis/project.hpp"
#include "sql/statement.hpp"

namespace sluice::mybatis {

struct ReviewRequest {
  std::string path, snippet;  ///< One is empty.
  bool simulate = false;
  /// A table without a shape does not exist. There are no tables if the catalog cannot say.
  std::function<advice::Shapes(const sql::Statement&)> shapes;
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
