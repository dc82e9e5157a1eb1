#include "train/coordinator.h"

#include <chrono>

#include "base/status.h"

namespace w2v {

Coordinator::Coordinator(const Chunking& work, size_t lanes, const Config& config,
                         const Cursor& start)
    // This is far above what any loss gives for an untrained model.
    : hopeless_loss_(20.0 * static_cast<double>(20 + config.recipe.negative)),
      divergence_(absl::OutOfRangeError(
          Format("training diverged: the vectors grew without bound; lower -alpha from {}",
                 Shortest(config.recipe.first_rate)))),
      schedule_(work, lanes, config, start),
      meter_(schedule_, start) {}

void Coordinator::StartSegment(double until) {
  const std::scoped_lock lock(mutex_);
  segment_end_ = until;
}

void Coordinator::EndSegment() {
  const std::scoped_lock lock(mutex_);
  segment_end_ = 0;
  changed_.notify_one();
}

bool Coordinator::SegmentIsClaimed() {
  const std::scoped_lock lock(mutex_);
  return !HasUnclaimed();
}

Cursor Coordinator::cursor() {
  const std::scoped_lock lock(mutex_);
  Cursor cursor = schedule_.cursor();
  cursor.trained_items = meter_.trained_items();
  return cursor;
}

absl::Status Coordinator::status() {
  const std::scoped_lock lock(mutex_);
  return status_;
}

std::optional<Assignment> Coordinator::Claim(double until) {
  const std::scoped_lock lock(mutex_);
  if (!status_.ok() || !HasUnclaimed() || !schedule_.NextIsWithin(until)) return std::nullopt;
  return ClaimNext();
}

std::vector<Assignment> Coordinator::ClaimInEpoch(size_t count) {
  const std::scoped_lock lock(mutex_);
  if (!status_.ok() || !HasUnclaimed()) return {};
  const int64_t epoch = schedule_.position().epoch;
  std::vector<Assignment> assignments;
  while (assignments.size() < count && schedule_.position().epoch == epoch)
    assignments.push_back(ClaimNext());
  return assignments;
}

Assignment Coordinator::ClaimNext() {
  const Assignment assignment = schedule_.Next();
  meter_.CountClaim(assignment);
  ++chunks_in_hand_;
  return assignment;
}

bool Coordinator::CutShort() {
  const std::scoped_lock lock(mutex_);
  schedule_.CutShort();
  return false;
}

void Coordinator::Finish(const Assignment& assignment, const ChunkResult& result) {
  // The test is negated so that NaN fails it too.
  if (!(result.loss.loss <= hopeless_loss_ * result.loss.weight)) return Stop(divergence_);
  const std::scoped_lock lock(mutex_);
  meter_.CountResult(assignment, result);
  --chunks_in_hand_;
  if (SegmentIsOver() || meter_.EpochIsDone()) changed_.notify_one();
}

void Coordinator::Stop(const absl::Status& reason) {
  const std::scoped_lock lock(mutex_);
  status_.Update(reason);
  changed_.notify_one();
}

absl::Status Coordinator::Supervise(const ProgressCallback& on_progress) {
  constexpr std::chrono::milliseconds kInterval(100);
  std::unique_lock lock(mutex_);
  while (status_.ok() && (!SegmentIsOver() || meter_.EpochIsDone())) {
    changed_.wait_for(lock, kInterval,
                      [&] { return !status_.ok() || SegmentIsOver() || meter_.EpochIsDone(); });
    if (!status_.ok()) break;
    const Progress progress = meter_.TakeReport();
    if (!on_progress) continue;
    lock.unlock();
    const absl::Status verdict = on_progress(progress);
    lock.lock();
    status_.Update(verdict);
  }
  return status_;
}

}  // namespace w2v
