#include "model/replica.h"

#include <algorithm>
#include <utility>

namespace w2v {

Replica::Replica(Matrix& shared, const RowLayout& layout, MergePlan plan)
    : layout_(layout),
      plan_(std::move(plan)),
      hot_rows_(plan_.hot_rows()),
      copies_(Matrix::Zeros(2 * hot_rows_, layout.floats()).value()),
      starts_{shared[0].data(), copies_[0].data(), copies_[hot_rows_].data()} {
  // The base comes from the copy, since another worker may already be changing the shared rows.
  std::copy_n(starts_[kShared], hot_rows_ * copies_.stride(), starts_[kOwn]);
  std::copy_n(starts_[kOwn], hot_rows_ * copies_.stride(), starts_[kBase]);
}

void Replica::Tick() {
  for (const size_t row : due_) Merge(row);
  // Listed a tick early, so that the rows have time to arrive from another core.
  plan_.ListDue(++ticks_, due_);
  const size_t floats = layout_.optimizer == Optimizer::kAdam ? layout_.width() : layout_.floats();
  for (const size_t row : due_) {
    for (const float* start : starts_) PrefetchRow(start + row * copies_.stride(), floats);
  }
}

void Replica::MergeAll() {
  for (size_t row = 0; row < hot_rows_; ++row) {
    Merge(row);
    if (layout_.optimizer != Optimizer::kAdam) continue;
    // Any one worker's recent means will do for the next to start from.
    const size_t state = row * copies_.stride() + layout_.padded_width();
    std::copy_n(starts_[kOwn] + state, layout_.state_floats(), starts_[kShared] + state);
  }
}

void Replica::Merge(size_t row) {
  const auto merge = [&](size_t column, float damping) {
    const size_t at = row * copies_.stride() + column;
    kernels_.merge(starts_[kShared] + at, starts_[kOwn] + at, starts_[kBase] + at, layout_.width(),
                   damping);
  };
  merge(0, plan_.damping());
  // Adagrad's state is a sum over all workers. Adam's is a recent mean, so each keeps its own.
  if (layout_.optimizer == Optimizer::kAdagrad) merge(layout_.padded_width(), 0);
}

}  // namespace w2v
