#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <variant>

#include <absl/status/statusor.h>

#include "base/random.h"
#include "model/replica.h"
#include "objective/architecture.h"
#include "objective/negative_sampling.h"
#include "sampling/subsampler.h"
#include "train/job.h"

namespace w2v {

// Claims chunks and trains them. The pairs and noise words of a chunk depend only on the
// assignment, never on which worker takes it.
class Worker {
 public:
  static absl::StatusOr<std::unique_ptr<Worker>> Create(Job& job);

  // Trains one group of centres, or moves to the next chunk. False when the run is over.
  bool Step();

 private:
  using Architecture = std::variant<SkipGram, Cbow>;

  Worker(Job& job, const Kernels& kernels, Replica rows, Matrix scratch);
  bool NextChunk();

  Job& job_;
  Replica rows_;
  Architecture architecture_;
  NegativeSampling loss_;

  std::optional<Assignment> assignment_;
  Random random_{0};
  Passage passage_;
  size_t position_ = 0;
  int steps_per_group_ = 1;
  size_t groups_until_measured_ = 0;
  LossTotal measured_;
};

}  // namespace w2v
