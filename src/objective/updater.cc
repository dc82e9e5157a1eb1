#include "objective/updater.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace w2v {

Updater::Slot& Updater::Add(Slot& slot, float* row, Side side) {
  slot = {row, sums_.Grow(entries_.size())};
  entries_.emplace_back() = {&slot, side};
  if (4 * entries_.size() > slots_.size()) Grow();
  PrefetchRow(row + layout_.padded_width(), layout_.state_floats());
  return *entries_.back().slot;
}

void Updater::Grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  for (Entry& entry : entries_) entry.slot = &(Find(entry.slot->row) = *entry.slot);
}

void Updater::Accumulate(Tile& tile, size_t unknown) {
  const bool counts_load = layout_.optimizer == Optimizer::kSgd;
  GroupValues input_loads{};
  for (size_t j = 0; j < std::min(counts_load ? Tile::kMaxOutputs : unknown, tile.output_count);
       ++j) {
    Slot& slot = SlotFor(tile.outputs[j], Side::kOutput);
    tile.output_steps[j] = slot.sum;
    if (!counts_load) continue;
    GroupValues loads = tile.weights[j];
    for (size_t i = 0; i < kGroup; ++i) input_loads[i] += loads[i] = std::abs(loads[i]);
    slot.load += (loads[0] + loads[1]) + (loads[2] + loads[3]);
  }
  for (size_t i = 0; counts_load && i < kGroup; ++i) {
    // An input that is a mean has no slot.
    if (Slot& slot = Find(tile.inputs[i]); slot.row != nullptr) slot.load += input_loads[i];
  }
  kernels_.accumulate(tile, width());
}

void Updater::EndBatch(float scale) {
  for (const auto [slot, side] : entries_) {
    const float step = layout_.optimizer == Optimizer::kSgd ? slot->load * scale * rate_ : 0;
    if (side == Side::kInput || !frozen_) {
      layout_.Apply(kernels_, side, slot->row, slot->sum,
                    step > most_step_ ? scale * most_step_ / step : scale, rate_);
    }
    *slot = {};
  }
  entries_.clear();
}

}  // namespace w2v
