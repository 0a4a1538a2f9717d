#include "base/utc.hpp"

namespace sluice {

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

}  // namespace sluice
