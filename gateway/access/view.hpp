#pragma once

#include "access/policy.hpp"
#include "catalog/catalog.hpp"
#include "config/settings.hpp"
#include "source/lease.hpp"

namespace sluice::access {

/// A source as one caller may see it, for the length of a lease.
struct View {
  const config::SourceSettings& settings;
  const Policy& policy;
  catalog::Catalog& catalog;
  source::Lease& lease;
  /// How old the catalog's answers may be.
  source::Duration age = catalog::fresh;

  const source::Session& session() const { return lease.session(); }
};

}  // namespace sluice::access
