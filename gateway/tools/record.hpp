#pragma once

#include <string>
#include <vector>

#include "access/shapes.hpp"
#include "tools/writing.hpp"

// What add_record and update_record share.
namespace sluice::tools {

/// A column with the value that the caller gave for it.
struct GivenField {
  const catalog::Column* column;
  access::Parameter value;
};

/// A table, and the faults found so far in the fields given for it.
class RecordForm {
 public:
  enum class Use { insert, update, key };

  /// Throws Error unless `table` names one table that the caller may write.
  RecordForm(const access::View& view, const std::string& table);

  const access::VisibleShape& shape() const { return shape_; }
  const sql::Syntax& syntax() const { return syntax_; }
  std::string table_name() const;
  std::string name_of(const GivenField& field) const;

  /// The good fields of the object `argument`, in the table's order. The bad ones are added to `bad`.
  std::vector<GivenField> fields(const Arguments& arguments, std::string_view argument, Use use);

  /// Adds `a = ?` for each field, with `separator` between.
  void append_pairs(std::span<const GivenField> fields, std::string_view separator,
                    writes::BoundSql& sql) const;

  BadFields bad;

 private:
  const catalog::Column* column_called(const std::string& name) const;

  const source::Session& session_;
  const sql::Syntax syntax_;
  const access::VisibleShape shape_;
};

/// Starts the write that `compose` makes of the call's `table`.
void start_record(Call& call, writes::Script (*compose)(RecordForm&, const Arguments&));

}  // namespace sluice::tools
