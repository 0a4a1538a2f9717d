// Neither engine has RE2, and fetching a million rows one by one takes seconds. So the database filters by
// all but the text, and hands over the rest joined into long strings, a range of ids at a time.
#include "state/history.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>

#include "state/database.hpp"
#include "state/stored_text.hpp"

namespace sluice::state {
namespace {

constexpr std::int64_t ids_at_once = 2048;
constexpr auto longest_search = std::chrono::seconds(30);

/// What the database can decide, as SQL that starts at FROM.
class Candidates {
 public:
  explicit Candidates(const Search& search) {
    if (search.caller) sql_ += " AND caller = " + bind(*search.caller);
    std::string sources;
    for (const std::string& source : search.sources) sources += (sources.empty() ? "" : ", ") + bind(source);
    sql_ += fmt::format(
        " AND (source IN ({}){})", sources.empty() ? "NULL" : sources,
        search.without_source_too
            ? " OR source IS NULL OR outcome = " + bind(std::string(name_of(ErrorCode::datasource_not_found)))
            : "");
    if (!search.file.empty()) {
      std::string pattern = "%";
      for (const char c : search.file) (pattern += c == '%' || c == '_' || c == '!' ? "!" : "") += c;
      sql_ += fmt::format(" AND lower(file) LIKE lower({}) ESCAPE '!'", bind(pattern + '%'));
    }
    // The sum keeps the index on the time from being chosen over the range of ids.
    sql_ += " AND time_us + 0 >= ? AND time_us + 0 < ? AND id >= ? AND id <= ?";
    values_.insert(values_.end(), {search.from, search.to});
  }

  std::string text(Queries& queries, std::string_view select, std::int64_t first, std::int64_t last) const {
    Values values = values_;
    values.insert(values.end(), {first, last});
    return queries.text(std::string(select) + sql_, values);
  }

 private:
  std::string bind(const std::string& text) {
    values_.emplace_back(texts_.emplace_back(storable_name(text)));
    return "?";
  }

  std::string sql_ = " FROM sluice_state_audit WHERE sql IS NOT NULL";
  std::deque<std::string> texts_;
  Values values_;
};

/// The keyword and the regex. Each thread has its own, because RE2 locks its cache.
class TextFilter {
 public:
  explicit TextFilter(const Search& search) {
    RE2::Options options(RE2::Quiet);
    if (!search.regex.empty()) patterns_.emplace_back(search.regex, options);
    options.set_literal(true);
    options.set_case_sensitive(false);
    if (!search.keyword.empty()) patterns_.emplace_back(search.keyword, options);
  }

  bool passes(std::string_view sql) const {
    return std::ranges::all_of(patterns_, [&](const RE2& pattern) {
      return pattern.Match({sql.data(), sql.size()}, 0, sql.size(), RE2::UNANCHORED, nullptr, 0);
    });
  }

 private:
  std::deque<RE2> patterns_;
};

struct Tally {
  using Hit = std::pair<std::int64_t, std::int64_t>;  ///< Its time and its id.

  std::uint64_t count = 0;
  std::vector<Hit> newest;

  void keep_newest(std::size_t limit) {
    if (newest.size() <= limit) return;
    std::ranges::nth_element(newest, newest.begin() + static_cast<std::ptrdiff_t>(limit), std::greater());
    newest.resize(limit);
  }
};

/// `packed` has "TIME ID SQL" for each entry.
void tally_packed(std::string_view packed, const TextFilter& filter, Tally& tally) {
  while (!packed.empty()) {
    const std::string_view entry = packed.substr(0, packed.find(text_separator));
    packed.remove_prefix(std::min(entry.size() + 1, packed.size()));
    const std::size_t id = entry.find(' ') + 1;
    if (!filter.passes(entry.substr(entry.find(' ', id) + 1))) continue;
    ++tally.count;
    tally.newest.emplace_back(number_in(entry), number_in(entry.substr(id)));
  }
}

std::vector<Entry> entries_of(Database& database, const Tally& tally) {
  if (tally.newest.empty()) return {};
  std::vector<std::int64_t> ids;
  for (const Tally::Hit& hit : tally.newest) ids.push_back(hit.second);
  std::vector<Row> rows;
  database.read([&](Queries& queries) {
    rows = queries.rows(
        fmt::format("SELECT time_us, duration_us, caller, tool, source, sql, outcome, row_count, file, "
                    "line, statement_id FROM sluice_state_audit WHERE id IN ({}) "
                    "ORDER BY time_us DESC, id DESC",
                    fmt::join(ids, ",")));
  });
  std::vector<Entry> entries;
  for (Row& row : rows) {
    auto next = [cell = row.begin()]() mutable { return std::move(*cell++); };
    entries.push_back({.time = moment_in(next()),
                       .duration = std::chrono::microseconds(number_in(next())),
                       .caller = next(),
                       .tool = next(),
                       .source = next(),
                       .sql = next(),
                       .outcome = next(),
                       .rows = count_in(next()),
                       .file = next(),
                       .line = static_cast<std::uint32_t>(number_in(next())),
                       .statement_id = next()});
  }
  return entries;
}

}  // namespace

std::string fault_in_regex(const std::string& regex) {
  const RE2 pattern(regex, RE2::Quiet);
  return pattern.ok() ? "" : pattern.error() + " (the syntax is RE2's, without lookaround or backreferences)";
}

Hits search_history(Database& database, const Search& search, const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + longest_search;
  const Candidates candidates(search);
  const std::string_view select = database.engine().select_packed;

  Row ids;
  database.read([&](Queries& queries) {
    const bool has_times = search.from != Moment::min() || search.to != Moment::max();
    ids = has_times ? queries
                          .rows(
                              "SELECT min(id + 0), max(id + 0) FROM sluice_state_audit WHERE time_us >= ? "
                              "AND time_us < ?",
                              {search.from, search.to})
                          .at(0)
                    : queries
                          .rows(
                              "SELECT (SELECT min(id) FROM sluice_state_audit), (SELECT max(id) FROM "
                              "sluice_state_audit)")
                          .at(0);
  });
  const std::int64_t last = number_in(ids.at(1));
  std::atomic<std::int64_t> next = number_in(ids.at(0));

  const auto scan = [&] {
    const TextFilter filter(search);
    Tally tally;
    std::string packed;
    for (std::int64_t first = 0; (first = next.fetch_add(ids_at_once)) <= last;) {
      if (stop.stop_requested()) throw Error(ErrorCode::cancelled, "The call was cancelled.");
      if (std::chrono::steady_clock::now() > deadline) {
        throw Error(ErrorCode::query_timeout,
                    "The search was stopped after 30 s. Give a shorter range of time, or a simpler regex.");
      }
      database.read([&](Queries& queries) {
        packed = candidates.text(queries, select, first, std::min(first + ids_at_once - 1, last));
      });
      tally_packed(packed, filter, tally);
      tally.keep_newest(search.limit);
    }
    return tally;
  };
  std::future<Tally> other =
      std::async(last - next > ids_at_once ? std::launch::async : std::launch::deferred, scan);
  Tally tally = scan();
  const Tally rest = other.get();
  tally.newest.insert(tally.newest.end(), rest.newest.begin(), rest.newest.end());
  tally.keep_newest(search.limit);
  return {tally.count + rest.count, entries_of(database, tally)};
}

}  // namespace sluice::state
