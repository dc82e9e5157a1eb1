#include "table/moment.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <span>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>

#include "base/text.h"

namespace w2v {
namespace {

constexpr int64_t kNanosPerSecond = 1000000000;

constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};
// "T" parts an ISO date from its time. The others add nothing.
constexpr std::array<std::string_view, 9> kFillers = {"t",  "z",  "utc", "gmt", "at",
                                                      "st", "nd", "rd",  "th"};

// The place of the name that starts with these three or more letters.
std::optional<int> PlaceAmong(std::span<const std::string_view> names, std::string_view word) {
  const auto found = std::ranges::find_if(
      names, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  return found == names.end() ? std::nullopt : std::optional<int>(found - names.begin());
}

std::optional<int64_t> DaysSince1970(int year, int month, int day) {
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (year > 9999 || month > 12 || day > 31 || !date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

// Takes the parts of a date and a time in whatever order they come. A library's parser would need a
// format for each spelling, and could not say that a day and month may be swapped.
class DateReader {
 public:
  explicit DateReader(std::string_view text) : rest_(text) {}

  std::optional<Moment> Read() {
    while (!rest_.empty()) {
      if (!ReadPart()) return std::nullopt;
    }
    Moment moment{.rest = nanos_, .kind = Moment::kTime};
    const std::optional<int64_t> days = month_ ? DaysByName() : DaysByNumbers(moment);
    if (!days) return std::nullopt;
    moment.whole = static_cast<double>(*days * 86400 + hour_.value_or(0) * 3600 + seconds_);
    return moment;
  }

 private:
  struct Digits {
    int value = 0;  // Of the first nine.
    size_t length = 0;

    bool is_year() const { return length == 4; }
    // Of two digits, as POSIX reads them.
    int year() const { return length > 2 ? value : value + (value < 69 ? 2000 : 1900); }
  };

  bool Take(char byte) {
    const bool there = rest_.starts_with(byte);
    rest_.remove_prefix(there ? 1 : 0);
    return there;
  }

  Digits TakeDigits() {
    Digits digits;
    for (; !rest_.empty() && absl::ascii_isdigit(rest_.front()); rest_.remove_prefix(1)) {
      if (++digits.length <= 9) digits.value = 10 * digits.value + (rest_.front() - '0');
    }
    return digits;
  }

  bool ReadPart() {
    const char first = rest_.front();
    if (absl::ascii_isalpha(first)) return ReadWord();
    if (absl::ascii_isdigit(first)) return ReadNumber();
    rest_.remove_prefix(1);
    if (hour_ && !has_zone_ && (first == '+' || first == '-'))
      return ReadZone(first == '+' ? 1 : -1);
    has_dash_ |= first == '-';
    // Some systems put a narrow no-break space before AM and PM.
    return std::string_view(" -/.,:\xC2\xA0\xE2\x80\xAF").contains(first);
  }

  bool ReadWord() {
    std::string word;
    for (; !rest_.empty() && absl::ascii_isalpha(rest_.front()); rest_.remove_prefix(1))
      word += absl::ascii_tolower(rest_.front());
    if (std::ranges::contains(kFillers, word) || PlaceAmong(kWeekdays, word)) return true;
    if (word == "am" || word == "pm") {
      if (!hour_ || *hour_ > 12) return false;
      hour_ = *hour_ % 12 + (word == "pm" ? 12 : 0);
      return true;
    }
    return !std::exchange(month_, PlaceAmong(kMonths, word)) && month_;
  }

  bool ReadNumber() {
    const Digits digits = TakeDigits();
    if (digits.length <= 2 && !hour_ && Take(':')) return ReadClock(digits.value);
    if (digits.length == 8 && count_ == 0) {  // As in 20101201T082600.
      numbers_ = {
          {{digits.value / 10000, 4}, {digits.value / 100 % 100, 2}, {digits.value % 100, 2}}};
      count_ = numbers_.size();
      return true;
    }
    if (digits.length == 6 && count_ == numbers_.size() && !hour_)
      return SetClock(digits.value / 10000, digits.value / 100 % 100, digits.value % 100);
    if (count_ == numbers_.size() || digits.length == 3 || digits.length > 4) return false;
    numbers_[count_++] = digits;
    return true;
  }

  bool ReadClock(int hour) {
    const Digits minute = TakeDigits();
    const Digits second = Take(':') ? TakeDigits() : Digits{0, 2};
    return minute.length == 2 && second.length == 2 && SetClock(hour, minute.value, second.value);
  }

  bool SetClock(int hour, int minute, int second) {
    hour_ = hour;
    seconds_ = 60 * minute + second;
    if (Take('.') || Take(',')) {
      const Digits fraction = TakeDigits();
      nanos_ = fraction.value;
      for (size_t length = fraction.length; length < 9; ++length) nanos_ *= 10;
    }
    return hour <= 24 && minute < 60 && second <= 60;
  }

  bool ReadZone(int sign) {
    has_zone_ = true;
    const Digits first = TakeDigits();
    const int hours = first.length == 4 ? first.value / 100 : first.value;
    const int minutes = first.length == 4 ? first.value % 100 : Take(':') ? TakeDigits().value : 0;
    if (first.length == 0 || hours > 14 || minutes >= 60) return false;
    seconds_ -= sign * (3600 * hours + 60 * minutes);
    return true;
  }

  std::optional<int64_t> DaysByName() const {
    const auto [a, b, unused] = numbers_;
    if (count_ != 2 || !month_) return std::nullopt;
    return a.is_year() ? DaysSince1970(a.value, *month_ + 1, b.value)
                       : DaysSince1970(b.year(), *month_ + 1, a.value);
  }

  std::optional<int64_t> DaysByNumbers(Moment& moment) const {
    const auto [a, b, c] = numbers_;
    if (count_ == 0 && hour_) return 0;
    if (count_ != 3) return std::nullopt;
    if (a.is_year()) return DaysSince1970(a.value, b.value, c.value);
    // The year of 10-12-01 could be at either end.
    if (c.length == 1 || (!c.is_year() && has_dash_)) return std::nullopt;
    const std::optional<int64_t> month_first = DaysSince1970(c.year(), a.value, b.value);
    const std::optional<int64_t> day_first = DaysSince1970(c.year(), b.value, a.value);
    if (!month_first || !day_first) {
      moment.kind = day_first ? Moment::kDayFirst : Moment::kMonthFirst;
      return day_first ? day_first : month_first;
    }
    moment.days_if_day_first = static_cast<int16_t>(*day_first - *month_first);
    if (day_first != month_first) moment.kind = Moment::kEither;
    return month_first;
  }

  std::string_view rest_;
  std::array<Digits, 3> numbers_{};  // Of the date.
  size_t count_ = 0;
  std::optional<int> month_;  // From 0, if it is named.
  std::optional<int> hour_;
  int64_t seconds_ = 0;  // Past the hour, less the zone's offset.
  int32_t nanos_ = 0;
  bool has_zone_ = false;
  bool has_dash_ = false;
};

}  // namespace

Moment Moment::OfInteger(int64_t number) {
  const auto nearest = static_cast<double>(number);
  return {nearest, static_cast<int32_t>(number - static_cast<__int128_t>(nearest))};
}

Moment Moment::OfTicks(int64_t ticks, int64_t ticks_per_second) {
  const int64_t seconds = ticks / ticks_per_second - (ticks % ticks_per_second < 0 ? 1 : 0);
  const int64_t rest = (ticks % ticks_per_second + ticks_per_second) % ticks_per_second;
  return {static_cast<double>(seconds),
          static_cast<int32_t>(rest * (kNanosPerSecond / ticks_per_second)), 0, kTime};
}

std::optional<Moment> ParseMoment(std::string_view text) {
  constexpr size_t kLongest = 80;
  if (text.size() > kLongest) return std::nullopt;
  text = Trim(text, " ");
  if (const auto integer = ParseNumber<int64_t>(text)) return Moment::OfInteger(*integer);
  if (auto date = DateReader(text).Read()) return date;
  const std::optional<double> number =
      ParseNumber<double>(text.substr(text.starts_with('+') ? 1 : 0));
  return number && std::isfinite(*number) ? std::optional(Moment{*number}) : std::nullopt;
}

}  // namespace w2v
