#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>

#include "objective/updater.h"
#include "train/schedule.h"
#include "w2v/train.h"

namespace w2v {

struct ChunkResult {
  uint64_t trained_items = 0;
  LossTotal loss;
};

// Adds up the results of chunks into reports. Epochs overlap at their ends, and are reported in
// turn. It is not thread-safe.
class ProgressMeter {
 public:
  ProgressMeter(const Schedule& schedule, const Cursor& start);

  void CountClaim(const Assignment& assignment) { ++epochs_[assignment.epoch].chunks_in_hand; }
  void CountResult(const Assignment& assignment, const ChunkResult& result);

  uint64_t trained_items() const { return trained_items_; }
  // These two are about the earliest epoch that has not had its last report.
  bool EpochIsDone() const;
  Progress TakeReport();

 private:
  struct Totals {
    size_t chunks_in_hand = 0;
    uint64_t items = 0;
    uint64_t trained_items = 0;
    LossTotal loss;
    LossTotal unreported_loss;
  };

  const Schedule& schedule_;
  std::map<int64_t, Totals> epochs_;  // Those that have begun, and are not fully reported.
  int64_t epoch_;
  uint64_t trained_items_;
  uint64_t trained_in_earlier_epochs_;
  uint64_t items_at_start_;
  double fraction_at_start_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace w2v
