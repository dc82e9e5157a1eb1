#include "train/worker.h"

#include <algorithm>
#include <cmath>

#include <absl/memory/memory.h>

#include "base/random.h"
#include "base/status.h"

namespace w2v {
namespace {

// Measuring a group's loss costs about as much as training it, so only a sample is measured.
constexpr size_t kGroupsPerMeasurement = 64;

// A group's pairs all step from the same rows, so at high rates they overshoot where word2vec.c's
// pairs, each seeing the last one's result, would not. Several smaller steps do not.
int StepsPerGroup(float rate, bool cbow) {
  constexpr float kMostSteps = 16;
  const float highest_safe_rate = cbow ? 0.1F : 0.05F;
  return static_cast<int>(std::clamp(std::ceil(rate / highest_safe_rate), 1.0F, kMostSteps));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Worker>> Worker::Create(Job& job) {
  const Kernels kernels = BestKernels();
  W2V_ASSIGN_OR_RETURN(Replica rows, Replica::Create(job.model, job.plan, kernels));
  W2V_ASSIGN_OR_RETURN(Matrix scratch, Matrix::Zeros(Cbow::kScratchRows, job.model.size()));
  return absl::WrapUnique(new Worker(job, kernels, std::move(rows), std::move(scratch)));
}

Worker::Worker(Job& job, const Kernels& kernels, Replica rows, Matrix scratch)
    : job_(job),
      rows_(std::move(rows)),
      architecture_(job.options.cbow
                        ? Architecture(Cbow(rows_, job.options.window, kernels, std::move(scratch)))
                        : Architecture(SkipGram(rows_, job.options.window))),
      loss_(rows_, job.noise, job.options.negative, kernels) {}

bool Worker::Step() {
  if (position_ >= passage_.end) return NextChunk();
  LossTotal* measured = nullptr;
  if (groups_until_measured_-- == 0) {
    groups_until_measured_ = kGroupsPerMeasurement - 1;
    measured = &measured_;
  }
  for (int step = 0; step < steps_per_group_; ++step) {
    std::visit([&](auto& chosen) { chosen.Train(passage_, position_, random_, loss_, measured); },
               architecture_);
  }
  position_ += kGroup;
  rows_.Advance(kGroup);
  return true;
}

bool Worker::NextChunk() {
  if (assignment_) {
    job_.coordinator.Finish(*assignment_, {passage_.end - passage_.begin, measured_});
  }
  assignment_ = job_.coordinator.Claim();
  if (!assignment_) {
    rows_.MergeAll();
    return false;
  }

  const auto [epoch, chunk, rate] = *assignment_;
  job_.subsampler.Read(epoch, chunk, passage_);
  random_ = Random(static_cast<uint64_t>(job_.options.seed), Purpose::kTraining,
                   static_cast<uint64_t>(epoch), chunk);
  steps_per_group_ = StepsPerGroup(rate, job_.options.cbow);
  loss_.Start(Random(random_.Next()), rate / static_cast<float>(steps_per_group_));
  position_ = passage_.begin;
  groups_until_measured_ = 0;
  measured_ = {};
  return true;
}

}  // namespace w2v
