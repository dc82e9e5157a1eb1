#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include <absl/status/status.h>

#include "train/progress_meter.h"
#include "train/schedule.h"

namespace w2v {

// Where a run's threads meet; every function is thread-safe. Workers call Claim and Finish once for
// each chunk, while one thread stays in Supervise. A run is one or more segments. No worker runs
// between them, so the model can be saved or measured there.
class Coordinator {
 public:
  // The arguments are the Schedule's. The first segment is open, and goes to the end of the run.
  Coordinator(const Chunking& work, size_t lanes, const Config& config, const Cursor& start = {});

  // It ends when this share of the run's chunks is done.
  void StartSegment(double until);
  // The segment ends with the chunks in hand.
  void EndSegment();
  bool SegmentIsClaimed();
  // Counts the chunks in hand as done.
  Cursor cursor();
  absl::Status status();

  // Empty when the segment is over, or this share of the run is claimed.
  std::optional<Assignment> Claim(double until = 1);
  // So many at once, or fewer at the end of an epoch. Empty when the segment is over.
  std::vector<Assignment> ClaimInEpoch(size_t count);
  // Whether -max-steps allows one more batch. If not, the run ends with the chunks in hand.
  bool ClaimStep() { return schedule_.TakeStep() || CutShort(); }
  void Finish(const Assignment& assignment, const ChunkResult& result);
  // Ends the run early; Supervise returns `reason`.
  void Stop(const absl::Status& reason);

  // Reports progress until every chunk of the segment is finished or the run is stopped.
  absl::Status Supervise(const ProgressCallback& on_progress);

  // The error for a run whose vectors have grown without bound.
  const absl::Status& divergence() const { return divergence_; }

 private:
  // Always returns false.
  bool CutShort();
  // The caller of these holds the mutex.
  bool HasUnclaimed() const {
    return !schedule_.finished() && schedule_.NextIsWithin(segment_end_);
  }
  bool SegmentIsOver() const { return !HasUnclaimed() && chunks_in_hand_ == 0; }
  Assignment ClaimNext();

  const double hopeless_loss_;
  const absl::Status divergence_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Schedule schedule_;
  ProgressMeter meter_;
  double segment_end_ = 1;
  size_t chunks_in_hand_ = 0;
  absl::Status status_;
};

}  // namespace w2v
