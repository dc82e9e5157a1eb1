#pragma once

#include <cstddef>
#include <cstdint>

#include "base/random.h"

namespace w2v {

// Calls `take` for `skips` different places of [begin, end) other than `centre`, chosen evenly,
// or for all of them if there are no more.
template <class Take>
void DrawSkips(size_t begin, size_t centre, size_t end, size_t skips, Random& random,
               const Take& take) {
  size_t left = end - begin - 1;
  for (size_t place = begin; place < end && skips > 0; ++place) {
    if (place == centre) continue;
    if (skips >= left || random.Below(static_cast<uint32_t>(left)) < skips) {
      take(place);
      --skips;
    }
    --left;
  }
}

}  // namespace w2v
