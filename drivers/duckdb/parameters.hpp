#pragma once

#include <span>

#include "handles.hpp"

namespace sluice::duck {

/// Gives each value the type that it would have as a constant in the statement.
void bind_parameters(const Prepared& statement, std::span<const sluice_value> values);

}  // namespace sluice::duck
