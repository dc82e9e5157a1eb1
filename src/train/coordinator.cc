#include "train/coordinator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"

namespace w2v {
namespace {

// How many chunks of the run are done, in a run whose epochs are `work`.
uint64_t ChunksDone(const Place& start, const Chunking& work, uint64_t chunks) {
  if (start.work == work) return start.chunks;
  if (start.work.items == work.items && !start.IsInsideEpochOf(work.items))
    return start.chunks / start.work.chunks() * work.chunks();
  return static_cast<uint64_t>(start.fraction * static_cast<double>(chunks));
}

}  // namespace

Coordinator::Coordinator(const Chunking& work, const Options& options, const Place& start)
    : work_(work),
      recipe_(options),
      max_steps_(options.max_steps),
      // Workers in lockstep on one article would all make the same changes, and be damped for it.
      lanes_(options.deterministic ? recipe_.workers : 1),
      chunk_order_{options.shuffle ? std::optional<uint64_t>(options.seed) : std::nullopt,
                   start.IsInsideEpochOf(work.items) ? start.lanes : lanes_},
      chunks_(recipe_.epochs * work.chunks()),
      leg_end_(chunks_),
      claimed_(std::min(chunks_, ChunksDone(start, work, chunks_))),
      first_place_(claimed_),
      finished_(claimed_),
      trained_items_(start.trained_items),
      reported_epochs_(static_cast<int64_t>(claimed_ / work.chunks())),
      reported_trained_items_(start.trained_items),
      fraction_at_start_(start.fraction),
      steps_(start.steps) {
  EpochTotals& totals = open_epochs_[reported_epochs_];
  for (uint64_t place = reported_epochs_ * work.chunks(); place < claimed_; ++place) {
    const auto [begin, end] = work_[ChunkAt(place)];
    ++totals.chunks;
    totals.items += end - begin;
  }
  items_at_start_ = reported_epochs_ * work.items + totals.items;
}

void Coordinator::StartLeg(Leg leg) {
  const std::scoped_lock lock(mutex_);
  const uint64_t epoch_end = (claimed_ / work_.chunks() + 1) * work_.chunks();
  leg_end_ = leg == kToEpochEnd ? std::min(epoch_end, chunks_) : chunks_;
}

void Coordinator::EndLeg() {
  const std::scoped_lock lock(mutex_);
  leg_end_ = claimed_;
  changed_.notify_one();
}

Place Coordinator::place() {
  const std::scoped_lock lock(mutex_);
  const uint64_t items =
      claimed_ / work_.chunks() * work_.items + work_[claimed_ % work_.chunks()].begin;
  const double unfinished = std::min(FractionOrSteps(items), std::nextafter(1.0, 0.0));
  return {claimed_,          work_, steps_, trained_items_, claimed_ == chunks_ ? 1 : unfinished,
          chunk_order_.lanes};
}

size_t Coordinator::ChunkAt(uint64_t place) {
  const size_t index = place % work_.chunks();
  // An epoch that was under way at the start keeps its order.
  if (index == 0 && place >= first_place_) chunk_order_.lanes = lanes_;
  if (!chunk_order_.seed && chunk_order_.lanes == 1) return index;
  if (index == 0) order_ = chunk_order_.Of(work_.chunks(), place / work_.chunks());
  return order_[index];
}

double Coordinator::Fraction(uint64_t items) const {
  return static_cast<double>(items) / static_cast<double>(recipe_.epochs) /
         static_cast<double>(work_.items);
}

double Coordinator::Rate(uint64_t items) const {
  return std::lerp(recipe_.first_rate, recipe_.last_rate, Fraction(items));
}

double Coordinator::FractionOrSteps(uint64_t items) const {
  if (max_steps_ == 0) return Fraction(items);
  return std::clamp(static_cast<double>(steps_) / static_cast<double>(max_steps_), Fraction(items),
                    1.0);
}

bool Coordinator::LegIsClaimed() {
  const std::scoped_lock lock(mutex_);
  return claimed_ == leg_end_;
}

absl::Status Coordinator::status() {
  const std::scoped_lock lock(mutex_);
  return status_;
}

std::optional<Assignment> Coordinator::Claim(uint64_t until) {
  const std::scoped_lock lock(mutex_);
  return MayClaim() && claimed_ < until ? std::optional(ClaimNext()) : std::nullopt;
}

std::vector<Assignment> Coordinator::ClaimInEpoch(size_t count) {
  const std::scoped_lock lock(mutex_);
  count = std::min<uint64_t>(count, work_.chunks() - claimed_ % work_.chunks());
  std::vector<Assignment> assignments;
  while (assignments.size() < count && MayClaim()) assignments.push_back(ClaimNext());
  return assignments;
}

Assignment Coordinator::ClaimNext() {
  const uint64_t epoch = claimed_ / work_.chunks();
  const auto [begin, end] = work_[claimed_ % work_.chunks()];
  return Assignment{.epoch = static_cast<int64_t>(epoch),
                    .chunk = ChunkAt(claimed_++),
                    .rate = static_cast<float>(Rate(epoch * work_.items + (begin + end) / 2))};
}

bool Coordinator::ClaimLimitedStep() {
  if (steps_++ < max_steps_) return true;
  const std::scoped_lock lock(mutex_);
  chunks_ = leg_end_ = claimed_;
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
  trained_items_ += result.trained_items;
  if (++finished_ == leg_end_ || EpochIsDone()) changed_.notify_one();
}

void Coordinator::Stop(const absl::Status& reason) {
  const std::scoped_lock lock(mutex_);
  status_.Update(reason);
  changed_.notify_one();
}

absl::Status Coordinator::Supervise(const ProgressCallback& on_progress) {
  constexpr std::chrono::milliseconds kInterval(100);
  std::unique_lock lock(mutex_);
  const auto has_last_report = [&] {
    return reported_epochs_ * work_.chunks() < chunks_ && EpochIsDone();
  };
  while (status_.ok() && (finished_ < leg_end_ || has_last_report())) {
    changed_.wait_for(lock, kInterval,
                      [&] { return !status_.ok() || finished_ == leg_end_ || EpochIsDone(); });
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
  const double fraction = FractionOrSteps(items);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  const Progress progress{
      .epoch = reported_epochs_ + 1,
      .ends_epoch = EpochIsDone(),
      .fraction = fraction,
      .tokens = items,
      .trained_tokens = reported_trained_items_ + totals.trained_items,
      .loss = totals.loss.Mean(),
      .recent_loss = std::exchange(totals.unreported_loss, {}).Mean(),
      .rate = Rate(items),
      .seconds = elapsed.count(),
      .tokens_per_second = static_cast<double>(items - items_at_start_) / elapsed.count(),
      .seconds_left =
          elapsed.count() * (1 - fraction) / std::max(0.0, fraction - fraction_at_start_)};
  if (progress.ends_epoch) {
    open_epochs_.erase(reported_epochs_++);
    reported_trained_items_ = progress.trained_tokens;
  }
  return progress;
}

absl::Status Coordinator::Diverged() const {
  return absl::OutOfRangeError(
      Format("training diverged: the vectors grew without bound; lower -alpha from {}",
             Shortest(recipe_.first_rate)));
}

}  // namespace w2v
