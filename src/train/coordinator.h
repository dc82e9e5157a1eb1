#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include <absl/status/status.h>

#include "corpus/encoded_text.h"
#include "objective/negative_sampling.h"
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
  uint64_t trained_tokens = 0;
  LossTotal loss;
};

// Owns the order of the work, the learning rate and the progress report. Workers call Claim and
// Finish once for each chunk, while one thread stays in Supervise.
class Coordinator {
 public:
  Coordinator(const EncodedText& text, const Options& options);

  // Empty when the run is over.
  std::optional<Assignment> Claim();
  void Finish(const Assignment& assignment, const ChunkResult& result);
  // Ends the run early; Supervise returns `reason`.
  void Stop(const absl::Status& reason);

  // Reports progress until every chunk is finished or the run is stopped.
  absl::Status Supervise(const ProgressCallback& on_progress);

  absl::Status Diverged() const;

 private:
  struct EpochTotals {
    size_t chunks = 0;
    uint64_t tokens = 0;
    uint64_t trained_tokens = 0;
    LossTotal loss;
  };

  // After so many tokens of the run.
  double Fraction(double tokens) const;
  double Rate(double tokens) const;
  // Of the earliest epoch that has not had its last report.
  Progress TakeReport();

  const EncodedText& text_;
  const int64_t epochs_;
  const double first_rate_;
  const double last_rate_;
  const double hopeless_loss_;  // About 30 times that of untrained vectors.
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t claimed_ = 0;
  absl::Status status_;
  std::map<int64_t, EpochTotals> open_epochs_;  // Epochs overlap at their ends.
  int64_t reported_epochs_ = 0;
  uint64_t reported_trained_tokens_ = 0;
};

}  // namespace w2v
