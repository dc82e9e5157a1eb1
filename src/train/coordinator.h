#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include <absl/status/status.h>

#include "base/chunking.h"
#include "model/state.h"
#include "objective/updater.h"
#include "train/chunk_order.h"
#include "w2v/options.h"
#include "w2v/train.h"

namespace w2v {

// One chunk in one epoch.
struct Assignment {
  int64_t epoch = 0;  // From 0.
  size_t chunk = 0;
  float rate = 0;
};

struct ChunkResult {
  uint64_t trained_items = 0;
  LossTotal loss;
};

// Owns the order of the work, the learning rate and the progress report. Workers call Claim and
// Finish once for each chunk, while one thread stays in Supervise. A run is one or more legs,
// between which no worker runs.
class Coordinator {
 public:
  enum Leg { kToEpochEnd, kToRunEnd };

  // `work` is one epoch's. The first leg is open, to the end of the run.
  Coordinator(const Chunking& work, const Options& options, const Place& start = {});

  void StartLeg(Leg leg);
  // The leg ends with the chunks in hand.
  void EndLeg();
  // Counts the chunks in hand as done.
  Place place();

  bool LegIsClaimed();
  absl::Status status();

  // Empty when the leg is over, or `until` chunks of the run are claimed.
  std::optional<Assignment> Claim(uint64_t until = UINT64_MAX);
  // So many at once, or fewer at the end of an epoch.
  std::vector<Assignment> ClaimInEpoch(size_t count);
  // Whether -max-steps allows one more batch. If not, the run ends with the chunks in hand.
  bool ClaimStep() { return max_steps_ == 0 || ClaimLimitedStep(); }
  void Finish(const Assignment& assignment, const ChunkResult& result);
  // Ends the run early; Supervise returns `reason`.
  void Stop(const absl::Status& reason);

  // Reports progress until every chunk of the leg is finished or the run is stopped.
  absl::Status Supervise(const ProgressCallback& on_progress);

  absl::Status Diverged() const;

 private:
  struct EpochTotals {
    size_t chunks = 0;
    uint64_t items = 0;
    uint64_t trained_items = 0;
    LossTotal loss;
    LossTotal unreported_loss;
  };

  bool ClaimLimitedStep();
  bool MayClaim() const { return status_.ok() && claimed_ < leg_end_; }
  Assignment ClaimNext();
  // The chunk that comes at a place in the run. Ask for those of an epoch in turn.
  size_t ChunkAt(uint64_t place);
  // After so many items of the run.
  double Fraction(uint64_t items) const;
  double Rate(uint64_t items) const;
  double FractionOrSteps(uint64_t items) const;
  // These two are about the earliest epoch that has not had its last report.
  bool EpochIsDone();
  Progress TakeReport();

  const Chunking work_;
  const Recipe recipe_;
  const uint64_t max_steps_;
  const size_t lanes_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

  std::mutex mutex_;
  std::condition_variable changed_;
  ChunkOrder chunk_order_;
  uint64_t chunks_;  // In the whole run.
  uint64_t leg_end_;
  uint64_t claimed_;
  const uint64_t first_place_;
  uint64_t finished_;
  uint64_t trained_items_;
  std::vector<size_t> order_;  // Of the epoch that is being claimed.
  absl::Status status_;
  std::map<int64_t, EpochTotals> open_epochs_;  // Epochs overlap at their ends.
  int64_t reported_epochs_;
  uint64_t reported_trained_items_;
  uint64_t items_at_start_ = 0;
  double fraction_at_start_;
  std::atomic<uint64_t> steps_;
};

}  // namespace w2v
