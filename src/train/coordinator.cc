#include "train/coordinator.h"

#include <cmath>
#include <limits>

#include "base/status.h"

namespace w2v {

Coordinator::Coordinator(const EncodedText& text, const Options& options)
    : text_(text),
      epochs_(options.iter),
      first_rate_(options.FirstRate()),
      last_rate_(options.LastRate()),
      hopeless_loss_(20.0 * static_cast<double>(1 + options.negative)) {}

double Coordinator::Fraction(double tokens) const {
  return tokens / (static_cast<double>(epochs_) * static_cast<double>(text_.tokens().size()));
}

double Coordinator::Rate(double tokens) const {
  return std::lerp(first_rate_, last_rate_, Fraction(tokens));
}

std::optional<Assignment> Coordinator::Claim() {
  const std::scoped_lock lock(mutex_);
  const uint64_t epoch = claimed_ / text_.chunks();
  if (!status_.ok() || epoch == static_cast<uint64_t>(epochs_)) return std::nullopt;
  const size_t index = claimed_++ % text_.chunks();
  const auto [begin, end] = text_.chunk(index);
  const uint64_t middle = epoch * text_.tokens().size() + (begin + end) / 2;
  return Assignment{.epoch = static_cast<int64_t>(epoch),
                    .chunk = index,
                    .rate = static_cast<float>(Rate(static_cast<double>(middle)))};
}

void Coordinator::Finish(const Assignment& assignment, const ChunkResult& result) {
  // Negated, so that NaN stops the run too.
  if (!(result.loss.loss <= hopeless_loss_ * result.loss.weight)) return Stop(Diverged());
  const std::scoped_lock lock(mutex_);
  EpochTotals& totals = open_epochs_[assignment.epoch];
  const auto [begin, end] = text_.chunk(assignment.chunk);
  totals.tokens += end - begin;
  totals.trained_tokens += result.trained_tokens;
  totals.loss.loss += result.loss.loss;
  totals.loss.weight += result.loss.weight;
  if (++totals.chunks == text_.chunks()) changed_.notify_one();
}

void Coordinator::Stop(const absl::Status& reason) {
  const std::scoped_lock lock(mutex_);
  status_.Update(reason);
  changed_.notify_one();
}

absl::Status Coordinator::Supervise(const ProgressCallback& on_progress) {
  constexpr std::chrono::milliseconds kInterval(100);
  std::unique_lock lock(mutex_);
  while (reported_epochs_ < epochs_) {
    changed_.wait_for(lock, kInterval, [&] {
      return !status_.ok() || open_epochs_[reported_epochs_].chunks == text_.chunks();
    });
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

Progress Coordinator::TakeReport() {
  const EpochTotals totals = open_epochs_[reported_epochs_];
  const uint64_t tokens =
      static_cast<uint64_t>(reported_epochs_) * text_.tokens().size() + totals.tokens;
  const Progress progress{
      .epoch = reported_epochs_ + 1,
      .ends_epoch = totals.chunks == text_.chunks(),
      .fraction = Fraction(static_cast<double>(tokens)),
      .tokens = tokens,
      .trained_tokens = reported_trained_tokens_ + totals.trained_tokens,
      .loss = totals.loss.weight > 0 ? totals.loss.loss / totals.loss.weight
                                     : std::numeric_limits<double>::quiet_NaN(),
      .rate = Rate(static_cast<double>(tokens)),
      .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count()};
  if (progress.ends_epoch) {
    open_epochs_.erase(reported_epochs_++);
    reported_trained_tokens_ = progress.trained_tokens;
  }
  return progress;
}

absl::Status Coordinator::Diverged() const {
  return absl::OutOfRangeError(fmt::format(
      "training diverged: the vectors grew without bound; lower -alpha from {}", first_rate_));
}

}  // namespace w2v
