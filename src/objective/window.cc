#include "objective/window.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "sampling/skips.h"

namespace w2v {

// Trimming drops as many outer words as it can, while it keeps at least one pair at every distance
// and no weight rises above 1.
Window::Window(size_t radius, size_t skips, Edges edges, float most_pair_weight)
    : radius_(radius),
      skips_(skips),
      margin_(edges == kTrimmed && skips == 0 ? radius - std::min(kGroup - 1, radius - 1) : radius),
      full_(2 * margin_ + kGroup),
      clipped_(full_.size()),
      most_pair_weight_(most_pair_weight),
      capped_(full_.size()),
      pair_weights_(std::bit_ceil(64 * full_.size())) {
  for (size_t distance = 1; distance <= radius; ++distance) {
    const size_t pairs = std::min(kGroup, margin_ + kGroup - distance);  // On each side.
    const float weight =
        static_cast<float>((radius - distance + 1) * kGroup) / static_cast<float>(radius * pairs);
    for (size_t i = 0; i < pairs; ++i) {
      const size_t mirror = kGroup - 1 - i;
      full_[margin_ + i + distance][i] = full_[margin_ + mirror - distance][mirror] = weight;
    }
  }
}

size_t Window::Start(Passage& passage, Random& random) const {
  if (margin_ == radius_ || passage.begin == passage.end) return passage.begin;
  const size_t lead = random.Below(kGroup);
  passage.words.insert(passage.words.begin(), lead, 0);
  passage.lines.insert(passage.lines.begin(), lead, UINT32_MAX);
  passage.end += lead;
  return std::exchange(passage.begin, passage.begin + lead);
}

Band Window::Around(const Passage& passage, size_t position, Random& random) {
  const size_t end = position + kGroup + margin_;
  if (skips_ > 0 || position < std::max(passage.begin, margin_) ||
      position + kGroup > passage.end || end > passage.lines.size() ||
      passage.lines[position - margin_] != passage.lines[end - 1]) {
    return Clipped(passage, position, random);
  }
  return {end,
          {&passage.words[position - margin_], full_.size()},
          full_.data(),
          static_cast<float>(kGroup * (radius_ + 1))};
}

void Window::CapRepeats(const Passage& passage, size_t position, Band& band) {
  const auto centre = [&](size_t i) {
    return passage.words[std::min(position + i, passage.words.size() - 1)];
  };
  std::array<size_t, kGroup> first_place{};
  for (size_t i = 0; i < kGroup; ++i) {
    while (centre(first_place[i]) != centre(i)) ++first_place[i];
  }
  const auto sums_of = [&](size_t j) -> GroupValues& {
    return pair_weights_[band.words[j] & (pair_weights_.size() - 1)];
  };
  float heaviest = 0;
  for (size_t j = 0; j < band.words.size(); ++j) {
    for (size_t i = 0; i < kGroup; ++i)
      heaviest = std::max(heaviest, sums_of(j)[first_place[i]] += band.weights[j][i]);
  }
  if (heaviest > most_pair_weight_) {
    band.total_weight = 0;
    for (size_t j = 0; j < band.words.size(); ++j) {
      for (size_t i = 0; i < kGroup; ++i) {
        const float scale =
            most_pair_weight_ / std::max(most_pair_weight_, sums_of(j)[first_place[i]]);
        band.total_weight += capped_[j][i] = scale * band.weights[j][i];
      }
    }
    band.weights = capped_.data();
    band.scale = most_pair_weight_ / heaviest;
  }
  for (size_t j = 0; j < band.words.size(); ++j) sums_of(j) = {};
}

Band Window::Clipped(const Passage& passage, size_t position, Random& random) {
  const auto& lines = passage.lines;
  const size_t lowest = position - std::min(position, margin_);
  const size_t limit = std::min(position + kGroup + margin_, lines.size());
  // The places in the band that are within the radius of `centre` and on its line.
  const auto reach = [&](size_t centre) {
    size_t begin = std::max(lowest, centre - std::min(centre, radius_));
    size_t end = std::min(centre + radius_ + 1, limit);
    if (lines[begin] != lines[centre]) {
      for (begin = centre; lines[begin - 1] == lines[centre];) --begin;
    }
    if (lines[end - 1] != lines[centre]) {
      for (end = centre + 1; lines[end] == lines[centre];) ++end;
    }
    return std::pair(begin, end);
  };
  const size_t first_centre = std::max(position, passage.begin);
  const size_t last_centre = std::min(position + kGroup, passage.end) - 1;
  const size_t begin = reach(first_centre).first;
  const size_t end = reach(last_centre).second;

  std::fill_n(clipped_.begin(), end - begin, GroupValues{});
  float total = 0;
  for (size_t centre = first_centre; centre <= last_centre; ++centre) {
    const size_t i = centre - position;
    const auto [first, stop] = reach(centre);
    if (skips_ > 0) {
      DrawSkips(first, centre, stop, skips_, random,
                [&](size_t at) { total += clipped_[at - begin][i] = 1; });
    } else {
      for (size_t at = first; at < stop; ++at)
        total += clipped_[at - begin][i] = full_[margin_ + at - position][i];
    }
  }
  return {end, {&passage.words[begin], end - begin}, clipped_.data(), total};
}

}  // namespace w2v
