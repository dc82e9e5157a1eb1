#include "model/merge_plan.h"

#include <algorithm>
#include <bit>

#include "model/combine.h"

namespace w2v {
namespace {

// Between merges, all workers together use a row about this often...
constexpr double kUsesPerRound = 128;
// ...but each at least this often, or the copy would save no traffic.
constexpr double kMinUsesPerMerge = 16;
// A row too rare to be merged so often in a run would learn too little from the other workers.
constexpr double kMinMerges = 64;

size_t RowsThatFit(const MergePlan::Run& run) {
  const size_t budget = std::max<size_t>(16, run.workers) << 20;
  return budget / (run.workers * 2 * run.bytes_per_index);  // A copy and its base.
}

}  // namespace

MergePlan::MergePlan(std::span<const double> uses, const Run& run)
    : damping_(DampingFor(run.workers)) {
  if (run.workers == 1) return;
  const double per_worker = 1 / static_cast<double>(run.workers);
  const double ticks = run.tokens * per_worker / kTokensPerTick;
  const double uses_per_merge = std::max(kMinUsesPerMerge, kUsesPerRound * per_worker);
  for (size_t row = 0; row < std::min(uses.size(), RowsThatFit(run)); ++row) {
    const double own_uses = uses[row] * per_worker;
    if (own_uses < kMinMerges * kMinUsesPerMerge) break;
    const double merges = std::max(kMinMerges, own_uses / uses_per_merge);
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
