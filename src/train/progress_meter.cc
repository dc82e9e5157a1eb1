#include "train/progress_meter.h"

#include <algorithm>
#include <utility>

namespace w2v {

ProgressMeter::ProgressMeter(const Schedule& schedule, const Cursor& start)
    : schedule_(schedule),
      epoch_(schedule.position().epoch),
      trained_items_(start.trained_items),
      trained_in_earlier_epochs_(start.trained_items),
      items_at_start_(epoch_ * schedule.items_in_epoch() + schedule.ItemsDoneInEpoch()),
      fraction_at_start_(start.fraction) {
  if (schedule.position().chunks_done > 0) epochs_[epoch_].items = schedule.ItemsDoneInEpoch();
}

void ProgressMeter::CountResult(const Assignment& assignment, const ChunkResult& result) {
  Totals& totals = epochs_[assignment.epoch];
  --totals.chunks_in_hand;
  totals.items += assignment.items().end - assignment.items().begin;
  totals.trained_items += result.trained_items;
  totals.loss += result.loss;
  totals.unreported_loss += result.loss;
  trained_items_ += result.trained_items;
}

bool ProgressMeter::EpochIsDone() const {
  const auto totals = epochs_.find(epoch_);
  return totals != epochs_.end() && totals->second.chunks_in_hand == 0 &&
         (schedule_.position().epoch > epoch_ || schedule_.finished());
}

Progress ProgressMeter::TakeReport() {
  Totals not_begun;
  Totals& totals = epochs_.contains(epoch_) ? epochs_[epoch_] : not_begun;
  const uint64_t items = epoch_ * schedule_.items_in_epoch() + totals.items;
  const double fraction = schedule_.Fraction(items);
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const Progress progress{
      .epoch = epoch_ + 1,
      .ends_epoch = EpochIsDone(),
      .fraction = fraction,
      .tokens = items,
      .trained_tokens = trained_in_earlier_epochs_ + totals.trained_items,
      .loss = totals.loss.Mean(),
      .recent_loss = std::exchange(totals.unreported_loss, {}).Mean(),
      .rate = schedule_.Rate(items),
      .seconds = seconds,
      .tokens_per_second = static_cast<double>(items - items_at_start_) / seconds,
      .seconds_left = seconds * (1 - fraction) / std::max(0.0, fraction - fraction_at_start_)};
  if (progress.ends_epoch) {
    epochs_.erase(epoch_++);
    trained_in_earlier_epochs_ = progress.trained_tokens;
  }
  return progress;
}

}  // namespace w2v
