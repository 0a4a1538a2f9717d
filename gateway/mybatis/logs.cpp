#include "mybatis/logs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory_resource>
#include <unordered_map>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "mybatis/log_values.hpp"
#include "mybatis/names.hpp"
#include "mybatis/sql_text.hpp"
#include "mybatis/surroundings.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::size_t most_restored_bytes = std::size_t{2} << 20;
/// How many statements back values look for theirs, where no thread ties them together.
constexpr std::size_t pairing_reach = 8;

enum class Doubt : std::uint8_t {
  missing,
  surplus,
  split,
  unreadable,
  paging,
  pairing,
  comment,
  orphan,
  untyped
};

constexpr std::array<std::string_view, 9> doubt_texts{
    "the log lacks values, so ? remains",
    "the log has more values than the statement has placeholders",
    "a value holds text like `(Type), `, so the split between the values is a guess",
    "the log does not show the content of a stream or an array, so ? remains",
    "the log lacks the values for paging, so they are guessed",
    "no thread ties the values to their statement, so the latest that fits is taken",
    "the logger has joined the lines after a -- comment, so where that ends is a guess",
    "there are values with no statement before them",
    "the values have no types, so those that look like numbers are written as numbers",
};

struct Execution {
  std::size_t line;
  std::map<std::size_t, LoggedValue> numbered{};
  /// MyBatis gives all values in one message.
  std::optional<std::string_view> listed{};

  const LoggedValue* value(std::size_t place) const {
    const auto found = numbered.find(place + 1);
    return found == numbered.end() ? nullptr : &found->second;
  }
};

/// A statement's text, cut at its placeholders.
struct Template {
  std::pmr::vector<std::string_view> pieces;
  unsigned guessed_comments = 0;

  std::size_t placeholders() const { return pieces.size() - 1; }
};

struct Prepared {
  const LogEvent* event;
  const Template* text;
  std::pmr::vector<Execution> executions;
  bool echoed = false;
};

/// Where SQL seems to go on in a comment that has swallowed the lines after it.
std::size_t end_of_joined_comment(std::string_view comment) {
  bool foreign = false;
  for (std::size_t at = comment.find(' '); at != std::string_view::npos; at = comment.find(' ', at + 1)) {
    const std::string_view word = leading_name(comment.substr(at + 1));
    if (word.empty()) continue;
    const bool ascii = std::ranges::none_of(word, [](char c) { return (c & 0x80) != 0; });
    if (starts_clause(word) || (foreign && ascii)) return at;
    foreign |= !ascii;
  }
  return comment.size();
}

/// The pieces lie one after another in the arena.
Template template_of(std::string_view sql, const sql::Syntax& syntax, std::pmr::memory_resource& arena) {
  Template made{std::pmr::vector<std::string_view>(&arena)};
  const bool one_line = sql.find('\n') == std::string_view::npos;
  SqlWriter writer(false);
  writer.reserve(sql.size());
  while (!sql.empty()) {
    const std::string_view before = sql;
    const Stretch stretch = take_stretch(sql, syntax);
    if (stretch.kind == Stretch::Kind::line_comment && one_line && made.guessed_comments < 100) {
      ++made.guessed_comments;
      sql = before.substr(end_of_joined_comment(before));
    } else if (stretch.kind == Stretch::Kind::code) {
      writer.code(stretch.text);
    } else if (stretch.kind != Stretch::Kind::line_comment) {
      writer.verbatim(stretch.text);
    }
  }
  const std::string tidy = writer.finish();
  made.pieces.reserve(static_cast<std::size_t>(std::ranges::count(tidy, '?')) + 1);
  char* end = static_cast<char*>(arena.allocate(tidy.size() + 1, 1));
  const auto extend = [&](std::string_view text) {
    end = std::ranges::copy(text, end).out;
    made.pieces.back() = {made.pieces.back().data(), end};
  };
  made.pieces.emplace_back(end, 0);
  for (std::string_view rest = tidy; !rest.empty();) {
    auto [kind, text] = take_stretch(rest, syntax);
    for (std::size_t at = text.find('?'); kind == Stretch::Kind::code && at != std::string_view::npos;
         at = text.find('?')) {
      // JDBC drivers read ?? as the operator ?.
      const std::size_t doubled = text.substr(at).starts_with("??") ? 1 : 0;
      extend(text.substr(0, at + doubled));
      if (doubled == 0) made.pieces.emplace_back(end, 0);
      text.remove_prefix(at + doubled + 1);
    }
    if (kind != Stretch::Kind::line_comment) extend(text);
  }
  return made;
}

class Restorer {
 public:
  Restorer(const sql::Syntax& syntax, std::size_t events) : syntax_(syntax) {
    templates_.reserve(events);
    prepared_.reserve(events);
  }

  void take(const LogEvent& event) {
    if (event.kind == LogEvent::Kind::statement) return take_statement(event);
    if (event.kind == LogEvent::Kind::values) return take_values(event);
    if (const auto value = numbered_value(event)) take_value(event, *value);
  }

  std::vector<Produced> statements(Notes& notes) {
    std::vector<Produced> all;
    all.reserve(prepared_.size());
    std::size_t bytes = 0;
    for (Prepared& statement : prepared_) {
      if (statement.executions.empty()) statement.executions.push_back({statement.event->line});
      for (const Execution& execution : statement.executions) {
        if (bytes > most_restored_bytes) {
          notes.add(
              fmt::format("The result is cut at 2 MiB, after {} statements. For the rest, send the log from "
                          "line {} on{}.",
                          all.size(), execution.line,
                          &execution == statement.executions.data()
                              ? ""
                              : fmt::format(", after line {}", statement.event->line)));
          return all;
        }
        Produced& made =
            all.emplace_back(Produced{filled(statement, execution), {}, {}, statement.event->line});
        made.name = name_of(statement, all.size());
        bytes += made.sql.size() + made.name.size() + 16;
      }
    }
    return all;
  }

  void add_doubts(Notes& notes) const {
    for (std::size_t kind = 0; kind < doubts_.size(); ++kind) {
      const std::vector<std::size_t>& lines = doubts_.at(kind);
      if (lines.empty()) continue;
      const std::size_t shown = std::min<std::size_t>(lines.size(), 5);
      notes.add(fmt::format("At line {}{}, {}.", fmt::join(std::span(lines).first(shown), ", "),
                            lines.size() > shown ? fmt::format(" and {} more", lines.size() - shown) : "",
                            doubt_texts.at(kind)));
    }
  }

 private:
  void doubt(Doubt kind, std::size_t line) {
    std::vector<std::size_t>& lines = doubts_.at(static_cast<std::size_t>(kind));
    if (lines.empty() || lines.back() != line) lines.push_back(line);
  }

  /// MyBatis's logger is the statement's id, which tells nested statements of one thread apart.
  static std::string key_of(const LogEvent& event) {
    std::string key = event.thread + static_cast<char>(event.framework);
    return event.framework == Framework::mybatis ? key.append(event.logger) : key;
  }

  static std::string name_of(const Prepared& statement, std::size_t number) {
    const LogEvent& event = *statement.event;
    if (event.framework == Framework::mybatis && !event.logger.empty()) return std::string(event.logger);
    constexpr std::array<std::string_view, 3> frameworks{"MyBatis", "Hibernate", "JdbcTemplate"};
    return fmt::format("{} statement {}", frameworks.at(static_cast<std::size_t>(event.framework)), number);
  }

  void take_statement(const LogEvent& event) {
    std::string_view sql = trim(event.text);
    if (event.framework == Framework::jdbc_template && sql.ends_with(']')) sql.remove_suffix(1);
    auto known = templates_.find(sql);
    if (known == templates_.end()) known = templates_.emplace(sql, template_of(sql, syntax_, arena_)).first;
    const Template& text = known->second;
    if (text.placeholders() == 0 && text.pieces[0].empty()) return;
    // With show_sql, Hibernate prints what it has just logged.
    if (event.framework == Framework::hibernate && event.logger.empty()) {
      for (Prepared& earlier : recent()) {
        if (earlier.event->framework == event.framework && !earlier.event->logger.empty() &&
            earlier.text->pieces == text.pieces && !std::exchange(earlier.echoed, true))
          return;
      }
    }
    if (text.guessed_comments > 0) doubt(Doubt::comment, event.line);
    latest_[key_of(event)] = prepared_.size();
    prepared_.push_back({&event, &text, std::pmr::vector<Execution>(&arena_)});
  }

  std::span<Prepared> recent() {
    return std::span(prepared_).last(std::min(prepared_.size(), pairing_reach));
  }

  /// The statement that the event's values are for; `fits` says whether they could be for one.
  template <typename Fits>
  Prepared* owner_of(const LogEvent& event, bool goes_on, Fits fits) {
    const std::string key = key_of(event);
    const auto own = latest_.find(key);
    Prepared* found = own == latest_.end() ? nullptr : &prepared_[own->second];
    if (found != nullptr && (goes_on || !found->event->thread.empty())) return found;

    std::size_t waiting = 0;
    for (Prepared& candidate : recent()) {
      const LogEvent& other = *candidate.event;
      const bool same_name = event.framework != Framework::mybatis || other.logger == event.logger;
      const bool other_thread = !other.thread.empty() && !event.thread.empty();
      if (other.framework != event.framework || !same_name || other_thread || !candidate.executions.empty() ||
          !fits(candidate))
        continue;
      found = &candidate;
      ++waiting;
    }
    if (waiting > 1) doubt(Doubt::pairing, event.line);
    if (found == nullptr) doubt(Doubt::orphan, event.line);
    if (found != nullptr) latest_[key] = static_cast<std::size_t>(found - prepared_.data());
    return found;
  }

  void take_values(const LogEvent& event) {
    Prepared* owner = owner_of(event, false, [&](const Prepared& candidate) {
      return split_values(event.text, SIZE_MAX).all.size() == candidate.text->placeholders();
    });
    if (owner != nullptr) owner->executions.push_back({.line = event.line, .listed = event.text});
  }

  std::vector<LoggedValue> listed_values(const Template& text, const Execution& execution) {
    if (!execution.listed) return {};
    LoggedValues values = split_values(*execution.listed, text.placeholders());
    if (values.ambiguous) doubt(Doubt::split, execution.line);
    if (values.all.size() > text.placeholders()) doubt(Doubt::surplus, execution.line);
    if (std::ranges::any_of(values.all,
                            [](const LoggedValue& value) { return value.type.empty() && !value.null; }))
      doubt(Doubt::untyped, execution.line);
    return std::move(values.all);
  }

  void take_value(const LogEvent& event, const NumberedValue& bound) {
    const auto own = latest_.find(key_of(event));
    const auto lacks_it = [&](const Prepared& statement) {
      return !statement.executions.empty() && bound.number <= statement.text->placeholders() &&
             !statement.executions.back().numbered.contains(bound.number);
    };
    Prepared* owner =
        owner_of(event, own != latest_.end() && lacks_it(prepared_[own->second]),
                 [&](const Prepared& candidate) { return bound.number <= candidate.text->placeholders(); });
    if (owner == nullptr) return;
    if (bound.number > owner->text->placeholders()) return doubt(Doubt::surplus, event.line);
    if (!lacks_it(*owner)) owner->executions.push_back({event.line});
    owner->executions.back().numbered.emplace(bound.number, bound.value);
  }

  std::string literal(const Template& text, const Execution& execution, std::span<const LoggedValue> listed,
                      std::size_t place) {
    if (const LoggedValue* value = place < listed.size() ? &listed[place] : execution.value(place)) {
      try {
        if (auto written = logged_literal(*value, syntax_)) return std::move(*written);
      } catch (const Error&) {
        // It is not text that the dialect can write.
      }
      doubt(Doubt::unreadable, execution.line);
      return "?";
    }
    // Hibernate 5 does not log the values of LIMIT and OFFSET.
    const auto tail = [](std::string_view piece) {
      return std::string(piece.substr(piece.size() - std::min<std::size_t>(piece.size(), 20)));
    };
    const std::string before =
        (place > 0 ? tail(text.pieces[place - 1]) + '?' : "") + tail(text.pieces[place]);
    const auto count = paging_value(before, text.pieces[place + 1].substr(0, 20));
    doubt(count ? Doubt::paging : Doubt::missing, execution.line);
    return count ? count->java_text() : "?";
  }

  std::string filled(const Prepared& statement, const Execution& execution) {
    const Template& text = *statement.text;
    const std::vector<LoggedValue> listed = listed_values(text, execution);
    std::string sql;
    sql.reserve(static_cast<std::size_t>(text.pieces.back().end() - text.pieces.front().begin()) +
                execution.listed.value_or("").size());
    sql += text.pieces[0];
    for (std::size_t place = 0; place < text.placeholders(); ++place) {
      append_literal(sql, literal(text, execution, listed, place), text.pieces[place + 1]);
      sql += text.pieces[place + 1];
    }
    return sql;
  }

  const sql::Syntax& syntax_;
  /// A log may hold tens of thousands of small statements, which are freed together.
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::string_view, Template> templates_{&arena_};
  std::vector<Prepared> prepared_;
  /// By `key_of`, the place in `prepared_`.
  std::unordered_map<std::string, std::size_t> latest_;
  std::array<std::vector<std::size_t>, doubt_texts.size()> doubts_;
};

}  // namespace

std::vector<Produced> restore_statements(std::string_view log, const LogPrefixes& prefixes,
                                         const sql::Syntax& syntax, Notes& notes) {
  const LogEvents events(log, prefixes);
  Restorer restorer(syntax, events.all.size());
  for (const LogEvent& event : events.all) restorer.take(event);
  std::vector<Produced> statements = restorer.statements(notes);
  restorer.add_doubts(notes);
  return statements;
}

}  // namespace sluice::mybatis
