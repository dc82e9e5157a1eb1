#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/chunking.h"
#include "model/cursor.h"
#include "options/config.h"

namespace w2v {

// One chunk in one epoch.
struct Assignment {
  int64_t epoch = 0;  // From 0.
  size_t chunk = 0;
  Chunking work = {};  // The epoch's.
  float rate = 0;

  Chunking::Range items() const { return work[chunk]; }
};

// The order of a run's chunks, and the learning rate for each. Only TakeStep is thread-safe.
class Schedule {
 public:
  // `work` and `lanes` are as in Position. An epoch that `start` is inside keeps its own.
  Schedule(const Chunking& work, size_t lanes, const Config& config, const Cursor& start);

  const Position& position() const { return position_; }
  bool finished() const { return cut_short_ || position_.epoch >= epochs_; }
  // Whether the next chunk lies within this share of the run's chunks.
  bool NextIsWithin(double share) const;
  Assignment Next();

  // Whether -max-steps allows one more batch. If not, the caller should cut the run short.
  bool TakeStep() { return max_steps_ == 0 || steps_++ < max_steps_; }
  void CutShort() { cut_short_ = true; }

  uint64_t items_in_epoch() const { return work_.items; }
  // Of the chunks that this epoch has handed out.
  uint64_t ItemsDoneInEpoch() const;
  // These two give the value after so many of the run's items.
  double Rate(uint64_t items) const;
  double Fraction(uint64_t items) const;
  // Its `trained_items` is left at 0.
  Cursor cursor() const;

 private:
  void OrderEpoch();
  double ShareOf(uint64_t items) const;

  Chunking work_;
  size_t lanes_;
  int64_t epochs_;
  double first_rate_;
  double last_rate_;
  std::optional<uint64_t> shuffle_seed_;
  uint64_t max_steps_;

  Position position_;
  std::vector<size_t> order_;  // Of this epoch's chunks.
  std::atomic<uint64_t> steps_;
  bool cut_short_ = false;
};

}  // namespace w2v
