#include "model/merge_plan.h"

#include <algorithm>
#include <bit>

#include "model/combine.h"

// Merging smooths away the jitter that gradient descent leaves in a row, and without that jitter
// the vectors are worse. So the more workers there are, the longer each trains a copy on its own,
// and rows too rare for that stay shared.

namespace w2v {
namespace {

// Between merges a worker uses a row at most this often...
constexpr double kMostUsesPerMerge = 256;
// ...and at least this often, or once for each worker if that is more.
constexpr double kFewestUsesPerMerge = 16;
// A row that is merged less often in a run would learn too little from the other workers.
constexpr double kFewestMerges = 64;
// In a long run it needs so many in each epoch, or each worker would overfit copies of its own.
constexpr double kFewestMergesPerEpoch = kFewestMerges / 5;
// Each change is made without the others of its round. Past so many, damping alone would let their
// sum overshoot, so each counts for less.
constexpr float kMostWholeChanges = 16;
// Among more than two workers, copies of input rows make the vectors worse. Such a row is held for
// only one tile, so it gets them only if, on average, this many workers would be holding it.
constexpr double kCrowdedInput = 4;

// A batch writes a row only once, so shared rows cost it less. Copies cost Adagrad more quality.
constexpr double kBatchedFactor = 8;

size_t RowsThatFit(const MergePlan::Run& run) {
  const size_t budget = std::max<size_t>(16, run.workers) << 20;
  return budget / (run.workers * 2 * run.bytes_per_index);  // A copy and its base.
}

}  // namespace

MergePlan::MergePlan(std::span<const double> uses, Side side, const Run& run)
    : rule_{DampingFor(run.workers),
            std::min(1.0F, kMostWholeChanges / static_cast<float>(run.workers))} {
  if (run.workers == 1) return;
  const auto workers = static_cast<double>(run.workers);
  const double ticks = run.tokens / workers / kTokensPerTick;
  const double fewest_merges =
      std::max(kFewestMerges, kFewestMergesPerEpoch * static_cast<double>(run.epochs));
  double fewest_own_uses = fewest_merges * std::max(kFewestUsesPerMerge, workers);
  if (run.batched && run.workers > 2) fewest_own_uses *= kBatchedFactor;
  if (side == Side::kInput && run.workers > 2) {
    const double crowding_share = kCrowdedInput / kGroup / workers;
    fewest_own_uses = std::max(fewest_own_uses, crowding_share * run.tokens / workers);
  }
  for (size_t row = 0; row < std::min(uses.size(), RowsThatFit(run)); ++row) {
    const double own_uses = uses[row] / workers;
    if (own_uses < fewest_own_uses) break;
    const double merges = std::max(fewest_merges, own_uses / kMostUsesPerMerge);
    const size_t period = std::bit_floor(std::max<size_t>(1, static_cast<size_t>(ticks / merges)));
    if (tiers_.empty() || tiers_.back().period < period) tiers_.push_back({row, row, period});
    tiers_.back().end = row + 1;
  }
}

void MergePlan::ListDue(uint64_t tick, std::vector<size_t>& due) const {
  due.clear();
  for (const auto& [begin, end, period] : tiers_) {
    for (size_t row = begin + (tick & (period - 1)); row < end; row += period) due.push_back(row);
  }
}

}  // namespace w2v
