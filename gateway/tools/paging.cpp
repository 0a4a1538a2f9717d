#include "tools/paging.hpp"

#include <fmt/core.h>

#include "access/errors.hpp"

namespace sluice::tools {
namespace {

Answer read_page(const access::View& view, access::Read& read, const PageWanted& wanted) {
  const std::uint64_t most_rows = view.settings.max_rows;
  const source::PageLimits limits = {.offset = wanted.offset,
                                     .rows = std::min(wanted.rows.value_or(most_rows), most_rows),
                                     .bytes = view.settings.max_bytes};

  // One row past the page tells whether there is more.
  source::Rows rows = read.start(view, limits.offset + limits.rows + 1);
  source::Page page(wanted.format, rows.names(), limits);
  try {
    while (rows.next() && page.add(rows.row())) {
    }
    rows.close();
  } catch (const source::DatabaseError& error) {
    access::rethrow_for(view, read.statement(), error);
  }

  std::vector<std::string> notes = page.notes();
  if (page.truncated() && wanted.rows > limits.rows) {
    notes.push_back(fmt::format("This source gives at most {} rows a call.", limits.rows));
  }
  const sql::Statement& statement = read.statement();
  if ((page.truncated() || limits.offset > 0) && statement.kind == sql::StatementKind::query &&
      !statement.ordered) {
    notes.emplace_back("Without ORDER BY on a unique key, pages may repeat or miss rows.");
  }
  if (read.compares_digits_as_text()) {
    notes.emplace_back(
        "A parameter of digits was compared as text with a computed value. If that value is a number, write "
        "CAST(? AS NUMERIC).");
  }
  if (std::string notices = access::notices_for(view, statement, rows.notices()); !notices.empty())
    notes.push_back(std::move(notices));
  return {page.take_text(wanted.format == source::Format::json ? rows.types() : std::vector<std::string>()),
          std::move(notes), page.rows()};
}

}  // namespace

void answer_with_page(Call& call, const Database& database, access::Read read, const PageWanted& wanted) {
  call.answer_from(database, [read = std::move(read), wanted](const access::View& view) mutable {
    return read_page(view, read, wanted);
  });
}

}  // namespace sluice::tools
