#include "model/replica.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/status.h"

namespace w2v {
namespace {

// A private input and output row, and a base for each.
constexpr size_t kRowsPerWord = 4;

// Between merges, all workers together use a row about this often...
constexpr double kUsesPerRound = 128;
// ...but each at least this often, or the copy would save no traffic.
constexpr double kMinUsesPerMerge = 16;
// A word too rare to be merged so often in a run would learn too little from the other workers.
constexpr double kMinMerges = 64;

size_t WordsThatFit(size_t workers, size_t size) {
  const size_t budget = std::max<size_t>(16, workers) << 20;
  return budget / (workers * kRowsPerWord * Matrix::StrideFor(size) * sizeof(float));
}

}  // namespace

MergePlan::MergePlan(std::span<const double> uses, size_t workers, size_t size)
    : damping_(1 - 1 / static_cast<float>(workers)) {
  if (workers == 1) return;
  const double per_worker = 1 / static_cast<double>(workers);
  const double ticks = std::reduce(uses.begin(), uses.end()) * per_worker / kTokensPerTick;
  const double uses_per_merge = std::max(kMinUsesPerMerge, kUsesPerRound * per_worker);
  for (size_t word = 0; word < std::min(uses.size(), WordsThatFit(workers, size)); ++word) {
    const double own_uses = uses[word] * per_worker;
    if (own_uses < kMinMerges * kMinUsesPerMerge) break;
    const double merges = std::max(kMinMerges, own_uses / uses_per_merge);
    const size_t period = std::bit_floor(std::max<size_t>(1, static_cast<size_t>(ticks / merges)));
    if (tiers_.empty() || tiers_.back().period < period) tiers_.push_back({word, word, period});
    tiers_.back().end = word + 1;
  }
}

void MergePlan::ListDue(uint64_t tick, std::vector<WordId>& due) const {
  due.clear();
  for (const auto& [begin, end, period] : tiers_) {
    for (size_t word = begin + (tick & (period - 1)); word < end; word += period) {
      due.push_back(static_cast<WordId>(word));
    }
  }
}

absl::StatusOr<Replica> Replica::Create(Model& model, const MergePlan& plan,
                                        const Kernels& kernels) {
  W2V_ASSIGN_OR_RETURN(Matrix copies, Matrix::Zeros(kRowsPerWord * plan.hot_words(), model.size()));
  Replica replica(model, plan, kernels, std::move(copies));
  replica.MergeAll();  // With no changes of its own, a merge copies the shared row.
  return replica;
}

Replica::Replica(Model& model, const MergePlan& plan, const Kernels& kernels, Matrix copies)
    : plan_(plan),
      kernels_(kernels),
      hot_words_(plan.hot_words()),
      copies_(std::move(copies)),
      inputs_{model.InputRow(0), copies_[0].data(), copies_[2 * hot_words_].data()},
      outputs_{model.OutputRow(0), copies_[hot_words_].data(), copies_[3 * hot_words_].data()} {}

void Replica::Tick() {
  tokens_since_tick_ = 0;
  for (const WordId word : due_) Merge(word);
  // Listed a tick early, so that the rows have time to arrive from another core.
  plan_.ListDue(++ticks_, due_);
  for (const WordId word : due_) {
    for (const Side& side : {inputs_, outputs_}) {
      const size_t at = word * copies_.stride();
      for (const float* rows : side) PrefetchRow(rows + at, size());
    }
  }
}

void Replica::MergeAll() {
  for (WordId word = 0; word < hot_words_; ++word) Merge(word);
}

void Replica::Merge(WordId word) {
  const size_t at = word * copies_.stride();
  for (const Side& side : {inputs_, outputs_}) {
    kernels_.merge(side[kShared] + at, side[kOwn] + at, side[kBase] + at, size(), plan_.damping());
  }
}

}  // namespace w2v
