#include "mybatis/log_events.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "base/text.hpp"
#include "mybatis/names.hpp"
#include "mybatis/sql_text.hpp"

namespace sluice::mybatis {
namespace {

/// What shows that a message goes on in the next line.
enum class Ending : std::uint8_t {
  indented,  ///< That line looks like SQL.
  typed,     ///< It does not end with `(Type)` or null.
  bracket,   ///< It does not end with `]`.
  classed,   ///< It lacks the value's class.
};

struct Marker {
  std::string_view text;
  LogEvent::Kind kind;
  Framework framework;
  Ending ending;
  /// It is the logger's name, so more of the layout may follow.
  bool is_logger = false;
};

constexpr std::array<Marker, 15> log_markers{{
    {"Preparing:", LogEvent::Kind::statement, Framework::mybatis, Ending::indented},
    {"Parameters:", LogEvent::Kind::values, Framework::mybatis, Ending::typed},
    {"==>  Executing:", LogEvent::Kind::statement, Framework::mybatis, Ending::indented},
    {"[Hibernate] ", LogEvent::Kind::statement, Framework::hibernate, Ending::indented},
    {"Hibernate:", LogEvent::Kind::statement, Framework::hibernate, Ending::indented},
    {"hibernate.SQL", LogEvent::Kind::statement, Framework::hibernate, Ending::indented, true},
    {"org.hib.SQL", LogEvent::Kind::statement, Framework::hibernate, Ending::indented, true},
    {"o.h.SQL", LogEvent::Kind::statement, Framework::hibernate, Ending::indented, true},
    {"binding parameter ", LogEvent::Kind::value, Framework::hibernate, Ending::bracket},
    {"Binding [", LogEvent::Kind::value, Framework::hibernate, Ending::bracket},
    {"Executing prepared SQL statement [", LogEvent::Kind::statement, Framework::jdbc_template,
     Ending::bracket},
    {"Executing SQL query [", LogEvent::Kind::statement, Framework::jdbc_template, Ending::bracket},
    {"Executing SQL update [", LogEvent::Kind::statement, Framework::jdbc_template, Ending::bracket},
    {"Executing SQL statement [", LogEvent::Kind::statement, Framework::jdbc_template, Ending::bracket},
    {"parameter value: column index ", LogEvent::Kind::value, Framework::jdbc_template, Ending::classed},
}};

constexpr std::string_view log_levels = "trace debug info warn error fatal fine finer finest";
constexpr std::string_view statement_words =
    "select insert update delete with merge call replace values create alter drop truncate show set begin "
    "exec";
/// The classes and methods that write these messages. A layout may show them as it shows a thread.
constexpr std::string_view log_writers =
    "SQL SqlStatementLogger logStatement BasicBinder bind JdbcBindingLogging logBinding logNullBinding "
    "JdbcTemplate execute "
    "StatementCreatorUtils setParameterValueInternal";
constexpr std::string_view no_break_space = "\u00a0";
constexpr std::size_t longest_layout = 1000;

/// Without colour codes, and with `\n` line ends.
std::string plain_text(std::string_view log) {
  std::string out;
  out.reserve(log.size());
  const bool ends_lines_with_cr = log.find('\n') == std::string_view::npos;
  for (std::size_t at = 0; at < log.size(); ++at) {
    if (log[at] == '\x1b' && log.substr(at + 1).starts_with('[')) {
      for (at += 2; at < log.size() && (is_digit(log[at]) || log[at] == ';');) ++at;
    } else if (log[at] == '\r' && ends_lines_with_cr) {
      out += '\n';
    } else if (log[at] != '\r' || (at + 1 < log.size() && log[at + 1] != '\n')) {
      out += log[at];
    }
  }
  return out;
}

/// Whether the line has the time or the level with which a layout starts.
bool starts_record(std::string_view line) {
  if (line.starts_with('[')) line.remove_prefix(1);
  const std::string_view first = leading_name(line.substr(0, 16));
  const bool timed = (first.size() == 2 || first.size() == 4) && is_digit(first[0]) &&
                     line.substr(first.size(), 1).find_first_of("-:/") == 0 &&
                     line.substr(0, 20).find(':') != std::string_view::npos;
  return timed || line.starts_with("<==") || line.starts_with("==>") || line.starts_with("{\"@") ||
         (!first.empty() && first[0] != to_lower(first[0]) && first.back() != to_lower(first.back()) &&
          is_among(first, log_levels));
}

bool continues(Ending ending, std::string_view so_far, std::string_view line) {
  while (!so_far.empty() && so_far.back() == ' ') so_far.remove_suffix(1);
  const std::string_view tail = so_far.substr(so_far.size() - std::min<std::size_t>(so_far.size(), 300));
  switch (ending) {
    case Ending::typed:
      return !tail.empty() && type_marker(tail).empty() && trim(tail) != "null" &&
             !tail.ends_with("), null") && !tail.ends_with("null, null");
    case Ending::bracket:
      return !tail.ends_with(']') && !tail.ends_with("<null>");
    case Ending::classed:
      return tail.find("], value class [") == std::string_view::npos;
    default:
      if (trim(line).empty() || line.starts_with("\tat ")) return false;
      return trim(tail).empty() || tail.ends_with(',') || tail.ends_with('(') ||
             starts_clause(trailing_name(tail)) || line.find_first_of(" \t(),") == 0 ||
             starts_clause(leading_name(line)) || is_among(leading_name(line), "on offset for");
  }
}

constexpr auto separates_fields = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view(" \t[]()|\",")) table[c] = true;
  return table;
}();

/// Finds the thread and the logger among the fields of a layout. A request's trace id counts as a part of its
/// thread.
void read_layout(std::string_view layout, LogEvent& event) {
  layout = layout.substr(0, longest_layout);
  bool bracketed = false;
  for (std::size_t at = 0; at < layout.size();) {
    if (separates_fields[static_cast<unsigned char>(layout[at])]) {
      if (layout[at] == '[' || layout[at] == '(') bracketed = true;
      if (layout[at] == ']' || layout[at] == ')') bracketed = false;
      ++at;
      continue;
    }
    const std::size_t begin = at;
    bool dotted = false, dashed = false, timed = false;
    for (; at < layout.size() && !separates_fields[static_cast<unsigned char>(layout[at])]; ++at) {
      dotted |= layout[at] == '.';
      dashed |= layout[at] == '-' || layout[at] == '#';
      timed |= layout[at] == ':';
    }
    const std::string_view field = layout.substr(begin, at - begin);
    const bool wordy =
        !is_digit(field[0]) && field.size() > 2 && (is_name_part(field[0]) || is_name_part(field[1]));
    if (wordy && dotted && !dashed) {
      if (field.find(".java") == std::string_view::npos) event.logger = field.substr(0, field.find(':'));
    } else if (dashed ? !timed && std::ranges::any_of(field, [](char c) { return c > '9'; })
                      : bracketed && !timed && !dotted && (!is_digit(field[0]) || field.size() >= 16) &&
                            !is_among(field, log_levels) && !is_among(field, log_writers)) {
      event.thread.append(field) += ' ';
    }
  }
}

/// Where the SQL starts in what follows a logger's name: at its first word, or else in the next line.
std::size_t start_of_sql(std::string_view rest) {
  for (std::size_t at = 0; at < rest.size();
       at += std::max<std::size_t>(leading_name(rest.substr(at)).size(), 1)) {
    const std::string_view word = leading_name(rest.substr(at));
    if (rest.substr(at).starts_with("/*") ||
        (is_among(word, statement_words) && rest.substr(at + word.size(), 1) != "-")) {
      return at > 0 && (rest[at - 1] == '(' || rest[at - 1] == '{') ? at - 1 : at;
    }
  }
  return rest.size();
}

/// The rest of a JSON string that `text` starts inside.
std::string rest_of_json_string(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return unescape_java(text.substr(0, end));
}

/// Finds the markers in order. Each is searched for through the log once.
class MarkerSearch {
 public:
  MarkerSearch(std::string_view log, const LogPrefixes& prefixes) : log_(log) {
    if (!prefixes.sql.empty()) markers_[0].text = prefixes.sql;
    if (!prefixes.values.empty()) markers_[1].text = prefixes.values;
    for (auto& marker : markers_) {
      const std::size_t place = position_in(log_, marker.text);
      if (place != std::string_view::npos) present_.emplace_back(&marker, place);
    }
  }

  MarkerSearch(const MarkerSearch&) = delete;

  /// The first at or after `from`, with its place; past the end if there is none.
  std::pair<const Marker*, std::size_t> next(std::size_t from) {
    std::pair<const Marker*, std::size_t> first{markers_.data(), std::string_view::npos};
    for (auto& [marker, place] : present_) {
      if (place < from) place = position_in(log_, marker->text, std::min(from, log_.size()));
      if (place < first.second || (place == first.second && marker->text.size() > first.first->text.size()))
        first = {marker, place};
    }
    return first;
  }

 private:
  std::string_view log_;
  std::array<Marker, log_markers.size()> markers_ = log_markers;
  /// The few that the log has, each with its next place.
  std::vector<std::pair<const Marker*, std::size_t>> present_;
};

}  // namespace

std::string_view type_marker(std::string_view text) {
  if (!text.ends_with(')')) return {};
  text.remove_suffix(1);
  const std::size_t brackets = text.ends_with("[]") ? 2 : 0;
  const std::size_t length = trailing_name(text.substr(0, text.size() - brackets)).size() + brackets;
  const std::string_view type = text.substr(text.size() - length);
  const bool is_class = length > brackets && (brackets > 0 || type[0] != to_lower(type[0]));
  return is_class && length < text.size() && text[text.size() - length - 1] == '(' ? type : "";
}

LogEvents::LogEvents(std::string_view log, const LogPrefixes& prefixes) {
  if (log.find('\x1b') != std::string_view::npos || log.find('\r') != std::string_view::npos)
    log = rewritten_.emplace_back(plain_text(log));
  // A web page may show spaces as no-break spaces. Only one beside a marker tells that from a value's own.
  if (log.find(no_break_space) != std::string_view::npos &&
      std::ranges::any_of(std::array{"==>\u00a0", "\u00a0Preparing:", "Preparing:\u00a0", "Hibernate:\u00a0"},
                          [&](const char* sign) { return position_in(log, sign) != std::string_view::npos; }))
    log = rewritten_.emplace_back(boost::replace_all_copy(std::string(log), no_break_space, " "));
  const auto line_end = [&](std::size_t from) { return std::min(log.find('\n', from), log.size()); };
  MarkerSearch search(log, prefixes);
  std::size_t number = 1;
  bool expects_arrow = false;
  for (std::size_t at = 0; at < log.size(); ++number) {
    std::size_t end = line_end(at);
    const auto [marker, place] = search.next(at);
    const std::size_t line_start = std::exchange(at, end + 1);
    std::size_t begin = place + marker->text.size();
    // A row of a result may hold anything.
    if (place >= end || begin > end ||
        log.substr(line_start, place - line_start).find("<==") != std::string_view::npos)
      continue;
    if (marker->is_logger && log.substr(begin).starts_with('_')) continue;
    // Applications log `Preparing:` and `Parameters:` too, but not MyBatis's arrow.
    if (marker->framework == Framework::mybatis && prefixes.sql.empty() && prefixes.values.empty()) {
      const bool arrowed =
          trim(log.substr(line_start, place - line_start)).ends_with('>') || log[place] == '=';
      const std::string_view word = leading_name(trim(log.substr(begin, end - begin)));
      if (marker->kind == LogEvent::Kind::statement) {
        if (!arrowed && !word.empty() && !is_among(word, statement_words)) continue;
        expects_arrow = arrowed;
      } else if (expects_arrow && !arrowed) {
        continue;
      }
    }

    LogEvent& event = all.emplace_back(LogEvent{marker->kind, marker->framework, number, {}});
    const std::size_t sql_start =
        marker->is_logger ? begin + start_of_sql(log.substr(begin, end - begin)) : place;
    read_layout(log.substr(line_start, sql_start - line_start), event);
    begin = std::max(begin, sql_start);
    if (log.substr(line_start, 2) == "{\"") {
      event.text = rewritten_.emplace_back(rest_of_json_string(log.substr(begin, end - begin)));
      continue;
    }
    const bool untyped = marker->kind == LogEvent::Kind::values && !prefixes.values.empty();
    while (at < log.size() && !untyped) {
      const std::string_view line = log.substr(at, line_end(at) - at);
      if (search.next(at).second < at + line.size() || starts_record(line) ||
          !continues(marker->ending, log.substr(begin, end - begin), line))
        break;
      end = at + line.size();
      at = end + 1;
      ++number;
    }
    event.text = log.substr(begin, end - begin);
  }
}

}  // namespace sluice::mybatis
