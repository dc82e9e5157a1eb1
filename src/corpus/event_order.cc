#include "corpus/event_order.h"

#include <algorithm>
#include <span>

#include "base/status.h"
#include "options/input.h"

namespace w2v {
namespace {

absl::StatusOr<bool> IsDayFirst(const OrderEvidence& evidence, std::optional<bool> given) {
  const std::string& day_first = evidence.first_of_kind[Moment::kDayFirst];
  const std::string& month_first = evidence.first_of_kind[Moment::kMonthFirst];
  const std::string& either = evidence.first_of_kind[Moment::kEither];
  if (!day_first.empty() && !month_first.empty()) {
    return Invalid("the date {} has its day first, and {} its month; spell them alike", day_first,
                   month_first);
  }
  if (given && !(*given ? month_first : day_first).empty()) {
    return Invalid("-day-first {} does not fit the date {}", *given ? 1 : 0,
                   *given ? month_first : day_first);
  }
  if (!given && day_first.empty() && month_first.empty() && !either.empty()) {
    return Invalid(
        "no date shows whether the day or the month comes first, as in {}; add -day-first 1 or "
        "-day-first 0",
        either);
  }
  return given.value_or(!day_first.empty());
}

// Times from 1980 to 2100 have a different size in each unit.
absl::Status FindUnit(double largest, EventOrder& order) {
  constexpr double kEarliest = 315532800;
  constexpr double kLatest = 4102444800;
  for (const char* unit : {"seconds", "milliseconds", "microseconds", "nanoseconds"}) {
    order.unit = unit;
    if (largest >= kEarliest && largest < kLatest) return absl::OkStatus();
    largest /= 1000;
    order.gap *= 1000;
  }
  return Invalid(
      "the numbers of -order-by are not times since 1970, so give -gap as a plain number in their "
      "own units");
}

}  // namespace

absl::StatusOr<EventOrder> EventOrder::Decide(const OrderEvidence& evidence,
                                              const Options& options) {
  const std::string& number = evidence.first_of_kind[Moment::kNumber];
  const auto times = std::span(evidence.first_of_kind).subspan(Moment::kTime);
  const auto time = std::ranges::find_if_not(times, &std::string::empty);
  EventOrder order{.of_times = time != times.end()};
  if (order.of_times && !number.empty())
    return Invalid("-order-by has both the number {} and the time {}", number, *time);
  W2V_ASSIGN_OR_RETURN(order.day_first, IsDayFirst(evidence, options.day_first));
  if (const std::optional<Gap> gap = GapOf(options)) {
    order.gap = gap->length;
    if (gap->in_seconds && !number.empty()) W2V_RETURN_IF_ERROR(FindUnit(evidence.largest, order));
  }
  return order;
}

}  // namespace w2v
