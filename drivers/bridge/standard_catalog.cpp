#include "bridge/standard_catalog.hpp"

#include <array>
#include <set>
#include <tuple>

#include "bridge/letters.hpp"

namespace sluice::bridge {
namespace {

// Where the two APIs put what is needed, counting from 0.
namespace of_any {
enum { schema = 1, table };
}
namespace of_table {
enum { type = 3, remarks };
}
namespace of_column {
enum {
  name = 3,
  type = 5,
  size,
  digits = 8,
  nullable = 10,
  remarks,
  fallback,
  is_numbered = 22,
  is_generated,
  width
};
}
namespace of_primary {
enum { column = 3, place, name };
}
namespace of_foreign {
enum { target_column = 3, column = 7, place, on_update, on_delete, name };
}
namespace of_index {
enum { non_unique = 3, name = 5, place = 7, column, order, condition = 12 };
}

class CatalogReader {
 public:
  CatalogReader(Link& link, const Product& product, const sluice_lookup& lookup)
      : link_(link), product_(product), schema_(sdk::view(lookup.schema)) {
    for (const sluice_text name : sdk::names(lookup)) names_.emplace_back(sdk::view(name));
  }

  std::vector<Row> tables() {
    std::vector<Row> answer;
    for (const Row& row : about_each(CatalogCall::tables)) {
      const std::string type = lowered(row[of_table::type]);
      const bool is_systems =
          contains(type, "system") || contains(type, "index") ||
          is_among(lowered(row[of_any::schema]), {"information_schema", "pg_catalog", "sys"});
      if (names_.empty() && is_systems) continue;
      answer.push_back({row[of_any::schema], row[of_any::table], type == "base table" ? "table" : type, "",
                        row[of_table::remarks], row[of_any::schema] == product_.schema ? "1" : "0"});
    }
    return answer;
  }

  std::vector<Row> columns() {
    std::vector<Row> answer;
    for (const Row& row : about_each(CatalogCall::columns)) {
      answer.push_back({row[of_any::schema], row[of_any::table], row[of_column::name], type_of(row),
                        row[of_column::nullable] == "0" ? "0" : "1", row[of_column::fallback],
                        row[of_column::remarks],
                        row[of_column::is_numbered] == "YES"    ? "assigned"
                        : row[of_column::is_generated] == "YES" ? "generated"
                                                                : ""});
    }
    return answer;
  }

  std::vector<Row> keys() {
    std::vector<Row> answer;
    for (const Row& table : tables()) add_keys(table[0], table[1], answer);
    return answer;
  }

  /// Neither API tells of triggers or sizes.
  std::vector<Row> facts() {
    std::vector<Row> answer;
    for (const Row& table : tables())
      answer.push_back({table[0], table[1], "", "", table[2] == "table" ? "1" : "0"});
    return answer;
  }

  std::vector<Row> indexes() {
    std::vector<Row> answer;
    for (const Row& table : tables()) {
      for (const Row& row :
           in_order(CatalogCall::indexes, table[0], table[1], of_index::name, of_index::place)) {
        if (row[of_index::name].empty()) continue;  // It is about the table.
        answer.push_back({table[0], table[1], row[of_index::name], is_unique(row) ? "unique" : "plain", "",
                          row[of_index::condition].empty() ? "0" : "1", row[of_index::condition],
                          row[of_index::column], "", row[of_index::order] == "D" ? "1" : "0"});
      }
    }
    return answer;
  }

 private:
  static std::string action(const std::string& code) {
    constexpr std::array words = {"CASCADE", "RESTRICT", "SET NULL", "NO ACTION", "SET DEFAULT"};
    return is_among(code, {"0", "1", "2", "3", "4"}) ? words.at(std::stoul(code)) : "";
  }

  static bool is_unique(const Row& index) {
    return is_among(lowered(index[of_index::non_unique]), {"0", "f", "false"});
  }

  std::vector<Row> ask(CatalogCall call, const std::string& schema, const std::string& table) {
    link_.ask(call, schema, table);
    std::vector<Row> rows = rest_of(link_);
    for (Row& row : rows) row.resize(of_column::width);  // Old drivers have fewer columns.
    return rows;
  }

  /// Without an escape the pattern matches more, and the host picks.
  std::string pattern(const std::string& name) const {
    const std::string& escape = product_.pattern_escape;
    if (escape.empty()) return name;
    return replaced(replaced(replaced(name, escape, escape + escape), "_", escape + '_'), "%", escape + '%');
  }

  std::vector<Row> about_each(CatalogCall call) {
    // Where names match in any case, patterns may still not.
    if (names_.empty() || (call == CatalogCall::tables && (product_.flags & SLUICE_NAMES_IGNORE_CASE))) {
      std::set<std::string> wanted;
      for (const std::string& name : names_) wanted.insert(lowered(name));
      std::vector<Row> rows = ask(call, pattern(schema_), "");
      std::erase_if(rows, [&](const Row& row) {
        return !wanted.empty() && !wanted.contains(lowered(row[of_any::table]));
      });
      return rows;
    }
    std::vector<Row> rows;
    for (const std::string& name : names_) {
      if (name.empty()) continue;
      for (Row& row : ask(call, pattern(schema_), pattern(name))) {
        if (lowered(row[of_any::table]) == lowered(name)) rows.push_back(std::move(row));
      }
    }
    return rows;
  }

  static std::string type_of(const Row& column) {
    const std::string &name = column[of_column::type], &size = column[of_column::size],
                      &digits = column[of_column::digits];
    const std::string type = lowered(name);
    constexpr std::size_t digits_of_no_limit = 9;
    if (size.empty() || size == "0" || size.size() >= digits_of_no_limit || contains(type, "(") ||
        contains(type, "array"))
      return name;
    if (is_among(type, {"decimal", "numeric", "number"}))
      return name + '(' + size + ',' + (digits.empty() ? "0" : digits) + ')';
    return contains(type, "char") || contains(type, "binary") ? name + '(' + size + ')' : name;
  }

  std::vector<Row> in_order(CatalogCall call, const std::string& schema, const std::string& table,
                            std::size_t name, std::size_t place) {
    std::vector<Row> rows = ask(call, schema, table);
    std::ranges::stable_sort(rows, {}, [&](const Row& row) {
      return std::tuple(row[name], row[of_any::table], row[place].size(), row[place]);
    });
    return rows;
  }

  void add_keys(const std::string& schema, const std::string& table, std::vector<Row>& answer) {
    std::set<std::string> primary;
    for (const Row& row :
         in_order(CatalogCall::primary_key, schema, table, of_primary::name, of_primary::place)) {
      answer.push_back({schema, table, row[of_primary::name], "primary", row[of_primary::column]});
      primary.insert(row[of_primary::column]);
    }
    for (const Row& row :
         in_order(CatalogCall::foreign_keys, schema, table, of_foreign::name, of_foreign::place)) {
      answer.push_back({schema, table, row[of_foreign::name] + ' ' + row[of_any::table], "foreign",
                        row[of_foreign::column], row[of_any::schema], row[of_any::table],
                        row[of_foreign::target_column], action(row[of_foreign::on_delete]),
                        action(row[of_foreign::on_update])});
    }

    const std::vector<Row> indexes =
        in_order(CatalogCall::indexes, schema, table, of_index::name, of_index::place);
    for (const Row& row : indexes) {
      std::set<std::string> members;
      for (const Row& other : indexes) {
        if (other[of_index::name] == row[of_index::name]) members.insert(other[of_index::column]);
      }
      if (is_unique(row) && members != primary && !members.contains("") && row[of_index::condition].empty())
        answer.push_back({schema, table, row[of_index::name], "unique", row[of_index::column]});
    }
  }

  Link& link_;
  const Product& product_;
  const std::string schema_;
  std::vector<std::string> names_;
};

}  // namespace

std::vector<Row> standard_catalog(Link& link, const Product& product, const sluice_lookup& lookup) {
  CatalogReader reader(link, product, lookup);
  switch (lookup.subject) {
    case SLUICE_LOOKUP_TABLES:
      return reader.tables();
    case SLUICE_LOOKUP_COLUMNS:
      return reader.columns();
    case SLUICE_LOOKUP_KEYS:
      return reader.keys();
    case SLUICE_LOOKUP_FACTS:
      return reader.facts();
    case SLUICE_LOOKUP_INDEXES:
      return reader.indexes();
    default:
      return {};
  }
}

}  // namespace sluice::bridge
