#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace w2v {

// A number or a time, by which rows are put in order. One double could not hold every 64-bit
// integer, or every nanosecond of a century, so there are two parts.
struct Moment {
  // What a date says of the order of its day and month.
  enum Kind : uint8_t {
    kNumber,
    kTime,        // Nothing, as with 2010-12-01 and 1 Dec 2010.
    kDayFirst,    // 13/01/2011
    kMonthFirst,  // 01/13/2011
    kEither,      // 01/02/2011, which is held as if its month came first.
  };

  static Moment OfInteger(int64_t number);
  static Moment OfTicks(int64_t ticks, int64_t ticks_per_second);

  bool is_time() const { return kind != kNumber; }
  // The same text, read with its day first.
  Moment DayFirst() const { return {whole + 86400.0 * days_if_day_first, rest, 0, kind}; }
  bool Before(const Moment& other) const {
    return whole < other.whole || (whole == other.whole && rest < other.rest);
  }
  // In seconds, for times.
  double Since(const Moment& other) const {
    return (whole - other.whole) + (rest - other.rest) / (is_time() ? 1e9 : 1);
  }

  double whole = 0;  // The nearest double, or whole seconds since 1970 in UTC.
  int32_t rest = 0;  // What that leaves out, or nanoseconds.
  int16_t days_if_day_first = 0;
  Kind kind = kNumber;
};

// A number, a date, a time of day, or a date with a time; docs/tables.md lists the spellings.
std::optional<Moment> ParseMoment(std::string_view text);

}  // namespace w2v
