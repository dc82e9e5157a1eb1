#include "model/merge_plan.h"

#include <algorithm>
#include <bit>

#include "model/merge.h"

namespace w2v {
namespace {

size_t RowsThatFit(const MergePlan::Run& run) {
  const size_t budget = std::max<size_t>(16, run.workers) << 20;
  return budget / (run.workers * 2 * run.bytes_per_index);  // A copy and its base.
}

}  // namespace

// Tuning gives the reasons for these limits.
MergePlan::MergePlan(std::span<const double> uses, Side side, const Run& run) {
  if (run.workers == 1) return;
  const Tuning& tuning = run.tuning;
  const auto workers = static_cast<double>(run.workers);
  const double ticks = run.tokens / workers / kTokensPerTick;
  const double fewest_merges = std::max(
      tuning.fewest_merges, tuning.fewest_merges_per_epoch * static_cast<double>(run.epochs));
  double fewest_own_uses = fewest_merges * std::max(tuning.fewest_uses_per_merge, workers);
  if (run.batched && run.workers > 2) fewest_own_uses *= tuning.batched_heat_factor;
  if (side == Side::kInput && run.workers > 2) {
    const double crowding_share = tuning.crowded_input_workers / kGroup / workers;
    fewest_own_uses = std::max(fewest_own_uses, crowding_share * run.tokens / workers);
  }
  for (size_t row = 0; row < std::min(uses.size(), RowsThatFit(run)); ++row) {
    const double own_uses = uses[row] / workers;
    if (own_uses < fewest_own_uses) break;
    const double merges = std::max(fewest_merges, own_uses / tuning.most_uses_per_merge);
    const size_t period = std::bit_floor(std::max<size_t>(1, static_cast<size_t>(ticks / merges)));
    if (tiers_.empty() || tiers_.back().period < period) tiers_.push_back({row, row, period});
    tiers_.back().end = row + 1;
    const double load = run.load_per_use * uses[row] * static_cast<double>(period) / ticks;
    // A worker merges two copies: its own and the shared row.
    rules_.push_back(RuleFor(2, run.workers, load, tuning));
  }
}

void MergePlan::ListDue(uint64_t tick, std::vector<size_t>& due) const {
  due.clear();
  for (const auto& [begin, end, period] : tiers_) {
    for (size_t row = begin + (tick & (period - 1)); row < end; row += period) due.push_back(row);
  }
}

}  // namespace w2v
