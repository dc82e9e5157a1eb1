#include "model/replica.h"

#include <algorithm>
#include <utility>

#include <ranges>
#include "model/merge.h"

namespace w2v {

Replica::Replica(Table& shared, const RowLayout& layout, MergePlan plan, RowRouter* router)
    : layout_(layout),
      plan_(std::move(plan)),
      router_(router),
      frozen_(shared.frozen.empty() ? nullptr : &shared.frozen),
      hot_rows_(plan_.hot_rows()),
      copies_(Matrix::Zeros(2 * hot_rows_, layout.floats()).value()),
      starts_{shared.rows[0].data(), copies_[0].data(), copies_[hot_rows_].data()} {
  // The base comes from the copy, since another worker may already be changing the shared rows.
  std::copy_n(starts_[kShared], hot_rows_ * copies_.stride(), starts_[kOwn]);
  std::copy_n(starts_[kOwn], hot_rows_ * copies_.stride(), starts_[kBase]);
}

void Replica::Tick() {
  for (const size_t row : due_) MergeRow(row);
  // Listed a tick early, so that the rows have time to arrive from another core.
  plan_.ListDue(++ticks_, due_);
  for (const size_t row : due_) {
    for (const float* start : starts_) PrefetchRow(start + row * copies_.stride(), MergedFloats());
  }
}

void Replica::MergeAll() {
  for (size_t row = 0; row < hot_rows_; ++row) {
    MergeRow(row);
    if (layout_.optimizer != Optimizer::kAdam) continue;
    // Any one worker's recent means will do for the next to start from.
    const size_t state = row * copies_.stride() + layout_.padded_width();
    std::copy_n(starts_[kOwn] + state, layout_.state_floats(), starts_[kShared] + state);
  }
}

void Replica::MergeRow(size_t row) {
  const size_t at = row * copies_.stride();
  if (router_ != nullptr) router_->Route(row, starts_[kShared] + at);
  Merge(kernels_, layout_, std::array{starts_[kShared] + at, starts_[kOwn] + at},
        starts_[kBase] + at, plan_.rule(row));
  std::copy_n(starts_[kOwn] + at, MergedFloats(), starts_[kBase] + at);
}

ModelView::ModelView(Model& model, std::span<const MergePlan> plans, const Routers& routers)
    : model_(model) {
  for (const auto [index, table] : std::views::enumerate(model.tables)) {
    replicas_.emplace_back(table, model.layout, plans.empty() ? MergePlan() : plans[index],
                           routers.empty() ? nullptr : routers[index]);
  }
}

}  // namespace w2v
