#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "catalog/lookups.hpp"
#include "source/clock.hpp"

namespace sluice::catalog {

/// The words that a table can be found by, in the form of `searchable`.
struct Words {
  std::string name;
  std::string columns = "\n";  ///< Each stands between two line feeds.
  std::string comments;

  explicit Words(const Table& table);
  void add(std::string_view column, std::string_view remarks);
};

/// In lower case and without underscores, so that InvoiceLine and invoice_line are alike.
std::string searchable(std::string_view text);

/// Where schemas are whole databases, a survey keeps to the default one.
bool is_surveyed(const source::Session& session, const Table& table);

/// All tables at a glance, to search them and to find ways between them.
struct Survey {
  struct Entry {
    Table table;
    std::vector<std::pair<std::string, std::string>> columns;  ///< Names and remarks.
    std::vector<Key> foreign_keys;
    Words words;
  };

  /// A foreign key of the entry `from`.
  struct Link {
    std::size_t from, to;
    const Key* key;
  };

  std::vector<std::shared_ptr<const Entry>> entries;  ///< By schema and name.
  std::vector<std::vector<Link>> links;               ///< For each entry, those from it and those to it.

  /// The entry's index, or the number of entries if there is none.
  std::size_t find(std::string_view schema, std::string_view name) const;
};

/// Keeps a source's survey. New tables are added as they show in the listing. To see changes in the others
/// all must be read again: the caller waits for that where it is quick, and else it is left to `renew`.
class Surveys {
 public:
  std::shared_ptr<const Survey> of(source::Lease& lease, std::shared_ptr<const std::vector<Table>> listing);

  /// Whether it is time for `renew`. It says so to one caller.
  bool claim_renewal();
  void renew(source::Lease& lease);

  /// The schema has changed.
  void outdate();

 private:
  struct Kept {
    std::shared_ptr<const Survey> survey;
    std::shared_ptr<const std::vector<Table>> listing;  ///< The last that it was compared with.
    source::Duration cost{};                            ///< Of reading all.
    source::Time due;                                   ///< To read all again.

    void note_cost_since(source::Time began);
  };

  std::mutex mutex_;
  Kept kept_;
};

}  // namespace sluice::catalog
