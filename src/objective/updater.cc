#include "objective/updater.h"

namespace w2v {

float* Updater::SumFor(float* row, Side side) {
  constexpr size_t kPageRows = 256;
  const auto [found, added] = sums_.try_emplace(row);
  if (!added) return found->second;

  const size_t page = entries_.size() / kPageRows;
  if (page == pages_.size()) pages_.push_back(Matrix::Zeros(kPageRows, width()).value());
  found->second = pages_[page][entries_.size() % kPageRows].data();
  entries_.push_back({row, found->second, side});
  PrefetchRow(row + layout_.padded_width(), layout_.state_floats());
  return found->second;
}

void Updater::Accumulate(Tile& tile) {
  for (size_t j = 0; j < tile.output_count; ++j) {
    tile.output_steps[j] = SumFor(tile.outputs[j], Side::kOutput);
  }
  kernels_.accumulate(tile, width());
}

void Updater::EndBatch(float scale) {
  if (entries_.empty()) return;
  for (const auto& [row, sum, side] : entries_)
    layout_.Apply(kernels_, side, row, sum, scale, rate_);
  sums_.clear();
  sums_.reserve(2 * entries_.size());
  entries_.clear();
}

}  // namespace w2v
