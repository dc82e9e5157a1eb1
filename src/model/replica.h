#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <span>
#include "kernel/kernels.h"
#include "model/merge_plan.h"
#include "model/model.h"
#include "w2v/matrix.h"

namespace w2v {

// Learns of each row that a worker uses, and can give it another in its place.
class RowRouter {
 public:
  virtual ~RowRouter() = default;
  virtual float* Route(size_t row, float* values) = 0;
  // What Route would read.
  virtual const float* Peek(size_t /*row*/, const float* values) const { return values; }
};

// One worker's view of one of the model's tables. If every worker wrote the rows of frequent
// words, moving them between cores would take longer than the arithmetic. So each trains private
// copies of those, and merges its changes now and then. All other rows are the model's own.
class Replica {
 public:
  Replica(Table& shared, const RowLayout& layout, MergePlan plan = {}, RowRouter* router = nullptr);

  float* Row(size_t row) const {
    float* const values = Unrouted(row);
    if (router_ == nullptr) [[likely]]
      return values;
    return router_->Route(row, values);
  }

  // For prefetching. Unlike Row, it does not count as a use.
  const float* Peek(size_t row) const {
    if (router_ == nullptr) [[likely]]
      return Unrouted(row);
    return router_->Peek(row, Unrouted(row));
  }

  bool has_frozen() const { return frozen_ != nullptr; }
  bool frozen(size_t row) const { return has_frozen() && (*frozen_)[row]; }

  // Makes the merges that fall due; see MergePlan::kTokensPerTick.
  void Tick();
  // Leaves nothing unmerged.
  void MergeAll();

 private:
  // A base is the shared row as it was at the last merge.
  enum Copy : size_t { kShared, kOwn, kBase };

  float* Unrouted(size_t row) const {
    // An index, because a branch here could not be predicted.
    return starts_[row < hot_rows_ ? kOwn : kShared] + row * copies_.stride();
  }
  void MergeRow(size_t row);
  size_t MergedFloats() const {
    return layout_.optimizer == Optimizer::kAdam ? layout_.padded_width() : layout_.floats();
  }

  RowLayout layout_;
  MergePlan plan_;
  RowRouter* router_;
  const std::vector<bool>* frozen_;  // Null if no row is.
  Kernels kernels_ = BestKernels();
  size_t hot_rows_;
  Matrix copies_;
  std::array<float*, 3> starts_;
  uint64_t ticks_ = 0;
  std::vector<size_t> due_;
};

// One for each of the model's tables, or none at all.
using Routers = std::vector<RowRouter*>;

// One worker's view of the whole model.
class ModelView {
 public:
  // There is a plan for each table, or none at all.
  explicit ModelView(Model& model, std::span<const MergePlan> plans = {},
                     const Routers& routers = {});

  const RowLayout& layout() const { return model_.layout; }
  const Replica& operator[](const TableKind& kind) const {
    return replicas_.at(model_.IndexOf(kind.name));
  }

  void Tick() {
    for (Replica& replica : replicas_) replica.Tick();
  }
  void MergeAll() {
    for (Replica& replica : replicas_) replica.MergeAll();
  }

 private:
  const Model& model_;
  std::vector<Replica> replicas_;
};

}  // namespace w2v
