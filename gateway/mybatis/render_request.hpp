#pragma once

#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>

#include "mybatis/produced.hpp"
#include "mybatis/project.hpp"

namespace sluice::mybatis {

/// What is not given is empty.
struct RenderRequest {
  std::string path;
  std::optional<std::size_t> line;
  std::string snippet;
  std::string statement_id;
  std::string parameters;  ///< JSON.
};

/// Finds the statement and renders it. Notes go to the project's. Throws Error.
Produced render_request(Project& project, const RenderRequest& request, const std::stop_token& stop);

}  // namespace sluice::mybatis
