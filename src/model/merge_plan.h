#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/row_layout.h"
#include "options/tuning.h"

namespace w2v {

// Which rows of a table get a private copy in each Hogwild worker, and how often those are merged.
class MergePlan {
 public:
  // A worker's clock ticks once in this many trained tokens.
  static constexpr size_t kTokensPerTick = 64;

  struct Run {
    double tokens = 0;  // That are trained, in all epochs.
    size_t workers = 1;
    size_t bytes_per_index = 0;  // Of one row in each of the model's tables.
    bool batched = false;
    int64_t epochs = 1;
    double load_per_use = 1;  // See RuleFor.
    Tuning tuning = {};
  };

  MergePlan() = default;
  // `uses` holds how many of the run's tokens use each row, in falling order. One worker needs no
  // copies.
  MergePlan(std::span<const double> uses, Side side, const Run& run);

  // Rows below this one have private copies.
  size_t hot_rows() const { return rules_.size(); }
  MergeRule rule(size_t row) const { return rules_[row]; }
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
  std::vector<MergeRule> rules_;
};

}  // namespace w2v
