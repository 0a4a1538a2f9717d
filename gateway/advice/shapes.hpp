#pragma once

#include <optional>
#include <vector>

#include "catalog/shape.hpp"

namespace sluice::advice {

/// What is known of each of a statement's `tables`; nothing at all without a catalog.
struct Shapes {
  struct Table {
    const catalog::Shape* shape = nullptr;
    /// Some are hidden from the caller, so nothing follows from their absence.
    bool lacks_columns = false, lacks_structure = false;
  };

  Shapes() = default;

  /// Points into what access::visible_shapes returns.
  template <typename VisibleShape>
  Shapes(const std::vector<std::optional<VisibleShape>>& visible) {  // NOLINT(google-explicit-constructor)
    for (const auto& shape : visible)
      tables.push_back(shape ? Table{&*shape, shape->lacks_columns, shape->lacks_structure} : Table{});
  }

  std::vector<Table> tables;
};

}  // namespace sluice::advice
