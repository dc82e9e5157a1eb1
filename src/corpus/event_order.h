#pragma once

#include <cmath>
#include <limits>
#include <string_view>

#include <absl/status/statusor.h>

#include "corpus/event_block.h"
#include "w2v/options.h"

namespace w2v {

// How to read the moments of a log.
struct EventOrder {
  // Refuses a column that mixes numbers with times, or whose dates could be read in two ways.
  static absl::StatusOr<EventOrder> Decide(const OrderEvidence& evidence, const Options& options);

  // From a stored moment.
  Moment Settle(Moment moment) const {
    moment.kind = of_times ? Moment::kTime : Moment::kNumber;
    return day_first ? moment.DayFirst() : moment;
  }

  // Whether a new line starts between two moments that are settled.
  bool Parts(const Moment& earlier, const Moment& later) const {
    return std::isfinite(gap) && later.Since(earlier) > gap;
  }

  bool of_times = false;
  bool day_first = false;
  double gap = std::numeric_limits<double>::infinity();  // As Moment::Since gives it.
  // Such as "milliseconds", if numbers were taken for those since 1970.
  std::string_view unit = {};
};

}  // namespace w2v
