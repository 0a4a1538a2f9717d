#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sluice::service {

/// A level that the engine lacks is empty.
struct TableAddress {
  std::string source, catalog, schema, table;
};

/// `sluice://source/catalog/schema/table` or, as CData's server has it, `scheme://catalog/schema/table` for
/// the only source. The parts are form-encoded.
class TableUris {
 public:
  /// An empty `own_scheme` gives the first form.
  explicit TableUris(std::string_view own_scheme);

  std::string uri_template() const;
  std::string uri_of(const TableAddress& address) const;
  std::optional<TableAddress> address_of(std::string_view uri) const;

 private:
  bool names_source_;
  std::string start_;
};

}  // namespace sluice::service
