#include "objective/window.h"

#include <algorithm>

namespace w2v {

Window::Window(size_t radius)
    : radius_(radius), full_(2 * radius + kGroup), clipped_(full_.size()) {
  for (size_t i = 0; i < kGroup; ++i) {
    for (size_t distance = 1; distance <= radius; ++distance) {
      const float chance = static_cast<float>(radius - distance + 1) / static_cast<float>(radius);
      full_[radius + i - distance][i] = full_[radius + i + distance][i] = chance;
    }
  }
}

Band Window::Around(const Passage& passage, size_t position) {
  const auto& lines = passage.lines;
  const size_t last = std::min(position + kGroup, passage.end) - 1;
  size_t begin = position - std::min(position, radius_);
  size_t end = std::min(last + radius_ + 1, lines.size());
  if (end - begin == full_.size() && lines[begin] == lines[end - 1]) {
    return {begin, {&passage.words[begin], end - begin}, full_.data()};
  }

  for (size_t at = position; at > begin; --at) {
    if (lines[at - 1] != lines[position]) begin = at;
  }
  for (size_t at = last + 1; at < end; ++at) {
    if (lines[at] != lines[last]) end = at;
  }
  std::array<uint32_t, kGroup> centre_lines{};
  for (size_t i = 0; i < kGroup; ++i) {
    centre_lines[i] = position + i <= last ? lines[position + i] : ~uint32_t{0};
  }
  for (size_t at = begin; at < end; ++at) {
    GroupValues weights = full_[radius_ + at - position];
    for (size_t i = 0; i < kGroup; ++i) {
      weights[i] *= static_cast<float>(lines[at] == centre_lines[i]);
    }
    clipped_[at - begin] = weights;
  }
  return {begin, {&passage.words[begin], end - begin}, clipped_.data()};
}

}  // namespace w2v
