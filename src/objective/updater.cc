#include "objective/updater.h"

#include <algorithm>
#include <utility>

namespace w2v {

float* Updater::Add(Slot& slot, float* row, Side side) {
  float* const sum = sums_.Grow(entries_.size());
  slot = {row, sum};
  entries_.emplace_back() = {&slot, side};
  if (4 * entries_.size() > slots_.size()) Grow();
  PrefetchRow(row + layout_.padded_width(), layout_.state_floats());
  return sum;
}

void Updater::Grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  for (Entry& entry : entries_) entry.slot = &(Find(entry.slot->row) = *entry.slot);
}

void Updater::Accumulate(Tile& tile, size_t unknown) {
  for (size_t j = 0; j < std::min(unknown, tile.output_count); ++j) {
    tile.output_steps[j] = SumFor(tile.outputs[j], Side::kOutput);
  }
  kernels_.accumulate(tile, width());
}

void Updater::EndBatch(float scale) {
  for (const auto [slot, side] : entries_) {
    layout_.Apply(kernels_, side, slot->row, slot->sum, scale, rate_);
    *slot = {};
  }
  entries_.clear();
}

}  // namespace w2v
