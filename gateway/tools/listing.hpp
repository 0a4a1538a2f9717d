#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "access/view.hpp"
#include "source/page.hpp"
#include "tools/tool.hpp"

// What the tools that list tables and columns share.
namespace sluice::tools {

/// How old a listing may be for a later page, which must line up with the first, or for a completion.
inline constexpr source::Duration listing_age = std::chrono::seconds(30);

/// NULL if the text is empty.
source::Cell cell(std::string_view text);

/// Which tables a caller asks about. An empty part means any.
struct Selection {
  std::string catalog, schema, table;

  /// On an engine with one level above tables, either name for it will do.
  Selection as_for(const source::Session& session) const;

  /// In each part an exact name wins. Otherwise letter case is ignored, and `%` and `*` match any run.
  std::vector<catalog::Table> pick(const source::Session& session, std::vector<catalog::Table> tables) const;

  /// What to try when none of `tables` is picked.
  std::string advice(const source::Session& session, std::span<const catalog::Table> tables) const;
};

inline const Field catalog_field = {"catalog", Field::Type::string, "Only this catalog."};
inline const Field schema_field = {"schema", Field::Type::string, "Only this schema."};

/// Starts a tool that lists: `table_field` names the argument that selects tables.
void start_listing(Call& call, std::string_view table_field,
                   Answer (*list)(access::View view, const Selection& selection, std::uint64_t offset));

/// CSV whose rows start with a table: its catalog and schema where the engine has them, and its name.
class TableRows {
 public:
  TableRows(const source::Session& session, std::initializer_list<std::string_view> more_names,
            source::PageLimits limits);

  /// False once the page is full.
  bool add(const catalog::Table& table, std::initializer_list<source::Cell> more);

  void note(std::string text) { notes_.push_back(std::move(text)); }

  Answer take_answer();

 private:
  const source::Session& session_;
  source::Page page_;
  std::vector<std::string> notes_;
};

}  // namespace sluice::tools
