#include "writes/stored_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sluice/driver.hpp>

#include "access/names.hpp"
#include "access/read.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "sql/literals.hpp"
#include "sql/write_traits.hpp"

namespace sluice::writes {
namespace {

/// Where the key's columns are among `rows`, if each is open to the caller and never NULL there.
std::optional<std::vector<std::size_t>> places_of(const catalog::Key& key, const access::VisibleShape& shape,
                                                  const StoredRows& rows) {
  std::vector<std::size_t> places;
  for (const std::string& name : key.columns) {
    const auto column = std::ranges::find(shape.columns, name, &catalog::Column::name);
    const auto place = static_cast<std::size_t>(std::ranges::find(rows.names, name) - rows.names.begin());
    if (column == shape.columns.end() || place == rows.names.size() ||
        shape.sights[static_cast<std::size_t>(column - shape.columns.begin())] != access::Sight::open ||
        std::ranges::any_of(rows.rows, [&](const auto& row) { return row[place].kind == SLUICE_NULL; })) {
      return std::nullopt;
    }
    places.push_back(place);
  }
  return places;
}

}  // namespace

void StoredRows::add(std::span<const source::Cell> row) {
  auto& cells = rows.emplace_back();
  for (const source::Cell& cell : row) cells.push_back({cell.kind, std::string(sdk::view(cell))});
}

bool read_each(const access::View& view, BoundSql query,
               const std::function<void(const source::Rows&)>& visit) {
  std::optional<access::Read> read;
  access::Prepared prepared;
  try {
    prepared = read.emplace(std::move(query.text), std::move(query.parameters)).prepare(view);
  } catch (const source::DatabaseError&) {
    throw;
  } catch (const Error& refusal) {
    if (refusal.code() == ErrorCode::cancelled) throw;
    return false;
  }
  source::Rows rows = view.lease.query(prepared.text, prepared.values);
  while (rows.next()) visit(rows);
  rows.close();
  return true;
}

std::optional<std::string> first_value(const access::View& view, std::string_view sql) {
  source::Rows rows = view.lease.query(sql);
  std::optional<std::string> value;
  while (rows.next()) {
    if (rows.row()[0].kind != SLUICE_NULL) value = sdk::view(rows.row()[0]);
  }
  rows.close();
  return value;
}

std::optional<StoredRows> read_sample(const access::View& view, BoundSql query) {
  StoredRows sample;
  read_each(view, std::move(query), [&](const source::Rows& rows) {
    if (sample.rows.empty()) sample.names = rows.names();
    if (sample.rows.size() < sample_size) sample.add(rows.row());
  });
  return sample.rows.empty() ? std::nullopt : std::optional(std::move(sample));
}

std::string visible_columns(const access::View& view, const access::VisibleShape& shape,
                            std::string_view qualifier) {
  const std::string prefix = qualifier.empty() ? "" : access::spelled(view.session(), qualifier) + '.';
  std::vector<std::string> names;
  for (const catalog::Column& column : shape.columns) {
    if (!column.hidden) names.push_back(prefix + access::spelled(view.session(), column.name));
  }
  return join(names);
}

void append_value(const sql::Syntax& syntax, access::Parameter value, BoundSql& sql) {
  const std::string_view from_hex = sql::write_traits(syntax).bytes_from_hex;
  if (value.kind != SLUICE_BINARY) {
    sql.text += '?';
    sql.parameters.push_back(std::move(value));
  } else if (!from_hex.empty()) {
    sql.text += from_hex;
    sql.parameters.push_back({SLUICE_TEXT, crypto::hex(value.text)});
  } else {
    sql.text += sql::binary_literal(syntax, value.text);
  }
}

std::optional<StoredRows> rows_where(const access::View& view, const access::VisibleShape& shape,
                                     BoundSql condition) {
  condition.text = fmt::format("SELECT {} FROM {} WHERE {}", visible_columns(view, shape),
                               access::spelled(view.session(), shape.table), condition.text);
  return read_sample(view, std::move(condition));
}

std::optional<StoredRows> read_again(const access::View& view, const access::VisibleShape& shape,
                                     const StoredRows& before) {
  const sql::Syntax syntax = access::syntax_of(view.session());
  for (const catalog::Key& key : shape.keys) {
    const auto places =
        key.kind == catalog::Key::Kind::foreign ? std::nullopt : places_of(key, shape, before);
    if (!places) continue;
    BoundSql condition;
    for (const auto& row : before.rows) {
      for (const std::size_t place : *places) {
        if (!condition.text.empty()) condition.text += place == places->front() ? " OR " : " AND ";
        condition.text += access::spelled(view.session(), before.names[place]) + " = ";
        access::Parameter value = row[place];
        if (value.kind == SLUICE_BOOLEAN)
          value.text = value.text.find_first_of("tT1") == 0 ? "true" : "false";
        append_value(syntax, std::move(value), condition);
      }
    }
    auto now = rows_where(view, shape, std::move(condition));
    if (now && now->rows.size() == before.rows.size()) return now;
  }
  return std::nullopt;
}

}  // namespace sluice::writes
