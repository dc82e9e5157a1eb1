#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace w2v {

// Which rows of a matrix get private copies in each worker, and how often those are merged.
class MergePlan {
 public:
  // A worker's clock ticks once in this many trained tokens.
  static constexpr size_t kTokensPerTick = 64;

  struct Run {
    double tokens = 0;  // Trained, in all epochs.
    size_t workers = 1;
    size_t bytes_per_index = 0;  // Of one row in each of the model's matrices.
  };

  MergePlan() = default;
  // `uses` holds how many of the run's tokens use each row, falling. One worker needs no copies.
  MergePlan(std::span<const double> uses, const Run& run);

  // Rows below this one have private copies.
  size_t hot_rows() const { return tiers_.empty() ? 0 : tiers_.back().end; }
  // For Kernels::merge.
  float damping() const { return damping_; }
  // Replaces `due` with the rows to merge at a tick.
  void ListDue(uint64_t tick, std::vector<size_t>& due) const;

 private:
  // Rows of about the same frequency. Their merges are spread evenly over the period.
  struct Tier {
    size_t begin;
    size_t end;
    size_t period;  // In ticks; a power of two.
  };

  std::vector<Tier> tiers_;
  float damping_ = 0;
};

}  // namespace w2v
