#include "base/utc.hpp"

#include "base/text.hpp"

namespace sluice {
namespace {

class TimeReader {
 public:
  explicit TimeReader(std::string_view text) : rest_(text) {}

  /// Takes the next character if it is one of these, in any letter case.
  bool take(std::string_view any) {
    const bool found = !rest_.empty() && any.find(to_lower(rest_[0])) != std::string_view::npos;
    if (found) rest_.remove_prefix(1);
    return found;
  }

  bool at_digit() const { return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; }

  int number(int digits, int most, std::string_view after = "") {
    valid_ = valid_ && (after.empty() || take(after));
    int value = 0;
    for (; digits > 0 && at_digit(); --digits, rest_.remove_prefix(1)) value = value * 10 + (rest_[0] - '0');
    valid_ = valid_ && digits == 0 && value <= most;
    return value;
  }

  bool ended_well() const { return valid_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool valid_ = true;
};

}  // namespace

// Each audit line has a time, and this takes a tenth as long as strftime or a format string.
void append_utc(std::string& out, std::chrono::system_clock::time_point time) {
  using namespace std::chrono;
  const auto midnight = floor<days>(time);
  const year_month_day date(midnight);
  const hh_mm_ss clock(floor<milliseconds>(time - midnight));
  out += "0000-00-00T00:00:00.000Z";
  const auto put = [start = out.end() - 24](int last_digit, auto number) {
    for (; number > 0; number /= 10) start[last_digit--] = static_cast<char>('0' + number % 10);
  };
  put(3, static_cast<int>(date.year()));
  put(6, static_cast<unsigned>(date.month()));
  put(9, static_cast<unsigned>(date.day()));
  put(12, clock.hours().count());
  put(15, clock.minutes().count());
  put(18, clock.seconds().count());
  put(22, clock.subseconds().count());
}

std::string utc_text(std::chrono::system_clock::time_point time) {
  std::string text;
  append_utc(text, time);
  return text;
}

std::optional<Period> parse_period(std::string_view text) {
  using namespace std::chrono;
  TimeReader reader(trim(text));
  const year_month_day date{year(reader.number(4, 9999)),
                            month(static_cast<unsigned>(reader.number(2, 12, "-/"))),
                            day(static_cast<unsigned>(reader.number(2, 31, "-/")))};
  sys_time<microseconds> begin = sys_days(date);
  microseconds length = days(1);
  const auto add = [&](int count, microseconds unit) { begin += count * (length = unit); };
  if (reader.take("t ")) {
    add(reader.number(2, 23), hours(1));
    add(reader.number(2, 59, ":"), minutes(1));
    if (reader.take(":")) add(reader.number(2, 60), seconds(1));
    if (length == seconds(1) && reader.take(".,")) {
      while (reader.at_digit() && length.count() > 1) add(reader.number(1, 9), length / 10);
      while (reader.at_digit()) reader.number(1, 9);
    }
    reader.take(" ");
  }
  if (const int sign = reader.take("+") ? 1 : reader.take("-") ? -1 : 0; sign != 0) {
    begin -= sign * hours(reader.number(2, 23));
    if (reader.take(":") || reader.at_digit()) begin -= sign * minutes(reader.number(2, 59));
  } else {
    reader.take("z");
  }
  return reader.ended_well() && date.ok() ? std::optional(Period{begin, begin + length}) : std::nullopt;
}

}  // namespace sluice
