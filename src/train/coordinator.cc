#include "train/coordinator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"

namespace w2v {

Coordinator::Coordinator(const Chunking& work, const Options& options)
    : work_(work),
      recipe_(options),
      max_steps_(options.max_steps),
      chunks_(recipe_.epochs * work.chunks()) {}

double Coordinator::Fraction(uint64_t items) const {
  return static_cast<double>(items) / static_cast<double>(recipe_.epochs) /
         static_cast<double>(work_.items);
}

double Coordinator::Rate(uint64_t items) const {
  return std::lerp(recipe_.first_rate, recipe_.last_rate, Fraction(items));
}

std::optional<Assignment> Coordinator::Claim() {
  const std::scoped_lock lock(mutex_);
  if (!status_.ok() || claimed_ == chunks_) return std::nullopt;
  const uint64_t epoch = claimed_ / work_.chunks();
  const size_t index = claimed_++ % work_.chunks();
  const auto [begin, end] = work_[index];
  return Assignment{.epoch = static_cast<int64_t>(epoch),
                    .chunk = index,
                    .rate = static_cast<float>(Rate(epoch * work_.items + (begin + end) / 2))};
}

bool Coordinator::ClaimLimitedStep() {
  if (steps_++ < max_steps_) return true;
  const std::scoped_lock lock(mutex_);
  chunks_ = claimed_;
  return false;
}

void Coordinator::Finish(const Assignment& assignment, const ChunkResult& result) {
  // Far above any untrained model's loss. The test is negated so that NaN fails it too.
  const double hopeless = 20.0 * static_cast<double>(20 + recipe_.negative);
  if (!(result.loss.loss <= hopeless * result.loss.weight)) return Stop(Diverged());
  const std::scoped_lock lock(mutex_);
  EpochTotals& totals = open_epochs_[assignment.epoch];
  const auto [begin, end] = work_[assignment.chunk];
  ++totals.chunks;
  totals.items += end - begin;
  totals.trained_items += result.trained_items;
  totals.loss += result.loss;
  totals.unreported_loss += result.loss;
  if (EpochIsDone()) changed_.notify_one();
}

void Coordinator::Stop(const absl::Status& reason) {
  const std::scoped_lock lock(mutex_);
  status_.Update(reason);
  changed_.notify_one();
}

absl::Status Coordinator::Supervise(const ProgressCallback& on_progress) {
  constexpr std::chrono::milliseconds kInterval(100);
  std::unique_lock lock(mutex_);
  while (reported_epochs_ * work_.chunks() < chunks_) {
    changed_.wait_for(lock, kInterval, [&] { return !status_.ok() || EpochIsDone(); });
    if (!status_.ok()) break;
    const Progress progress = TakeReport();
    if (!on_progress) continue;
    lock.unlock();
    const absl::Status verdict = on_progress(progress);
    lock.lock();
    status_.Update(verdict);
  }
  return status_;
}

bool Coordinator::EpochIsDone() {
  const uint64_t left_at_its_start = chunks_ - reported_epochs_ * work_.chunks();
  return open_epochs_[reported_epochs_].chunks ==
         std::min<uint64_t>(work_.chunks(), left_at_its_start);
}

Progress Coordinator::TakeReport() {
  EpochTotals& totals = open_epochs_[reported_epochs_];
  const uint64_t items = reported_epochs_ * work_.items + totals.items;
  const double steps_fraction =
      max_steps_ == 0
          ? 0
          : std::min(1.0, static_cast<double>(steps_) / static_cast<double>(max_steps_));
  const Progress progress{
      .epoch = reported_epochs_ + 1,
      .ends_epoch = EpochIsDone(),
      .fraction = std::max(Fraction(items), steps_fraction),
      .tokens = items,
      .trained_tokens = reported_trained_items_ + totals.trained_items,
      .loss = totals.loss.Mean(),
      .recent_loss = std::exchange(totals.unreported_loss, {}).Mean(),
      .rate = Rate(items),
      .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count()};
  if (progress.ends_epoch) {
    open_epochs_.erase(reported_epochs_++);
    reported_trained_items_ = progress.trained_tokens;
  }
  return progress;
}

absl::Status Coordinator::Diverged() const {
  return absl::OutOfRangeError(
      fmt::format("training diverged: the vectors grew without bound; lower -alpha from {}",
                  recipe_.first_rate));
}

}  // namespace w2v
