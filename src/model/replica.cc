#include "model/replica.h"

#include <algorithm>
#include <utility>

#include "model/combine.h"

namespace w2v {

Replica::Replica(Matrix& shared, const RowLayout& layout, MergePlan plan, RowRouter* router)
    : layout_(layout),
      plan_(std::move(plan)),
      router_(router),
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
  for (const size_t row : due_) {
    for (const float* start : starts_) PrefetchRow(start + row * copies_.stride(), MergedFloats());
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
  const size_t at = row * copies_.stride();
  if (router_ != nullptr) router_->Route(row, starts_[kShared] + at);
  CombineTwo(kernels_, layout_, starts_[kShared] + at, starts_[kOwn] + at, starts_[kBase] + at,
             plan_.rule());
  std::copy_n(starts_[kOwn] + at, MergedFloats(), starts_[kBase] + at);
}

}  // namespace w2v
