#include "objective/window.h"

#include <algorithm>

#include "sampling/skips.h"

namespace w2v {

Window::Window(size_t radius, size_t skips)
    : radius_(radius), skips_(skips), full_(2 * radius + kGroup), clipped_(full_.size()) {
  for (size_t i = 0; i < kGroup; ++i) {
    for (size_t distance = 1; distance <= radius; ++distance) {
      const float chance = static_cast<float>(radius - distance + 1) / static_cast<float>(radius);
      full_[radius + i - distance][i] = full_[radius + i + distance][i] = chance;
    }
  }
}

Band Window::Around(const Passage& passage, size_t position, Random& random) {
  const auto& lines = passage.lines;
  const size_t last = std::min(position + kGroup, passage.end) - 1;
  // The places within the radius of `centre` that are on its line.
  const auto reach = [&](size_t centre) {
    size_t begin = centre - std::min(centre, radius_);
    size_t end = std::min(centre + radius_ + 1, lines.size());
    if (lines[begin] != lines[centre]) {
      for (begin = centre; lines[begin - 1] == lines[centre];) --begin;
    }
    if (lines[end - 1] != lines[centre]) {
      for (end = centre + 1; lines[end] == lines[centre];) ++end;
    }
    return std::pair(begin, end);
  };
  const size_t begin = reach(position).first;
  const size_t end = reach(last).second;
  Band band{end,
            {&passage.words[begin], end - begin},
            full_.data(),
            static_cast<float>(kGroup * (radius_ + 1))};
  if (skips_ == 0 && end - begin == full_.size() && lines[position] == lines[last]) return band;

  std::fill_n(clipped_.begin(), end - begin, GroupValues{});
  float total = 0;
  for (size_t centre = position; centre <= last; ++centre) {
    const size_t i = centre - position;
    const auto [first, stop] = reach(centre);
    if (skips_ > 0) {
      DrawSkips(first, centre, stop, skips_, random,
                [&](size_t at) { total += clipped_[at - begin][i] = 1; });
    } else {
      for (size_t at = first; at < stop; ++at)
        total += clipped_[at - begin][i] = full_[radius_ + at - position][i];
    }
  }
  band.weights = clipped_.data();
  band.total_weight = total;
  return band;
}

}  // namespace w2v
