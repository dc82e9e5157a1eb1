#include "train/text_worker.h"

#include <algorithm>
#include <cmath>

#include "objective/hierarchical_softmax.h"
#include "objective/nce.h"
#include "objective/negative_sampling.h"

namespace w2v {
namespace {

// Measuring a group's loss waits for fresh noise rows, so only a sample is measured.
constexpr size_t kGroupsPerMeasurement = 256;

// A group's pairs all step from the same rows, so at high rates they overshoot where word2vec.c's
// pairs, each seeing the last one's result, would not. Several smaller steps do not.
int StepsPerGroup(float rate, bool cbow) {
  constexpr float kMostSteps = 16;
  const float highest_safe_rate = cbow ? 0.1F : 0.05F;
  return static_cast<int>(std::clamp(std::ceil(rate / highest_safe_rate), 1.0F, kMostSteps));
}

NegativeSampling::Sharing SharingFor(const TextJob& job) {
  constexpr int64_t kMostEpochsWithSharedNoise = 20;
  if (job.options.cbow && job.recipe.epochs > kMostEpochsWithSharedNoise)
    return NegativeSampling::kUnshared;
  const auto sharing = job.ngrams ? NegativeSampling::kForSubwords : NegativeSampling::kForWords;
  return job.recipe.batched ? sharing : sharing.AtRate(job.recipe.first_rate);
}

// See Window::Capped. A word has many nodes in the tree, and each of them pulls on the input.
float MostPairWeight(const Recipe& recipe) { return recipe.tree ? 3 : 8; }

}  // namespace

TextWorker::TextWorker(TextJob& job, const Pass& pass)
    : Worker(pass.coordinator, job.worker_seed()),
      job_(job),
      pass_(pass),
      inputs_(View(0)),
      outputs_(View(1)),
      nodes_(View(2)),
      ngrams_(View(3)),
      updater_(job.model.layout, pass.learns && job.recipe.batched) {
  if (!pass.learns) updater_.StopLearning();
  Window window(job.options.window, job.options.num_skips,
                job.options.cbow ? Window::kWhole : Window::kTrimmed, MostPairWeight(job.recipe));
  if (job.options.cbow) {
    architecture_ = std::make_unique<Cbow>(inputs_, std::move(window), updater_, job.frozen());
  } else {
    architecture_ = std::make_unique<SkipGram>(inputs_, std::move(window), updater_, job.frozen());
  }
  if (job.ngrams) {
    architecture_->UseSubwords({inputs_, ngrams_, *job.ngrams, job.frozen(),
                                job.frozen_ngrams.empty() ? nullptr : &job.frozen_ngrams});
  }
  if (job.tree)
    losses_.push_back(std::make_unique<HierarchicalSoftmax>(nodes_, *job.tree, updater_));
  if (job.recipe.loss == Loss::kNce) {
    losses_.push_back(std::make_unique<Nce>(outputs_, *job.noise, job.noise_words, updater_));
  } else if (job.noise) {
    losses_.push_back(std::make_unique<NegativeSampling>(outputs_, *job.noise, job.noise_words,
                                                         updater_, SharingFor(job)));
  }
}

Replica TextWorker::View(size_t matrix) const {
  return {*job_.model.matrices()[matrix], job_.model.layout,
          pass_.learns ? job_.plans[matrix] : MergePlan(), pass_.routers[matrix]};
}

void TextWorker::Begin(const Assignment& assignment) {
  pass_.text.Read(assignment.epoch, assignment.chunk, passage_);
  position_ = architecture_->Start(passage_, random_);
  groups_in_chunk_ = 0;
  steps_per_group_ =
      job_.recipe.batched || !pass_.learns ? 1 : StepsPerGroup(assignment.rate, job_.options.cbow);
  updater_.set_rate(assignment.rate / static_cast<float>(steps_per_group_));
  for (const auto& loss : losses_) loss->StartChunk(Random(random_.Next()));
}

bool TextWorker::Advance() {
  if (position_ >= passage_.end) return false;
  if (!batch_open_) {
    if (!coordinator_.ClaimStep()) return false;
    for (const auto& loss : losses_) loss->StartBatch();
    batch_open_ = true;
    batch_pairs_ = 0;
  }
  TrainGroup();
  result_.trained_items +=
      std::min(position_ + kGroup, passage_.end) - std::max(position_, passage_.begin);
  position_ += kGroup;
  if (batch_pairs_ >= static_cast<float>(job_.recipe.batch_size) || position_ >= passage_.end) {
    if (job_.recipe.batched || position_ >= passage_.end) architecture_->Flush();
    const bool mean = job_.options.batch_loss == BatchLoss::kMean;
    updater_.EndBatch(mean ? 1 / std::max(1.0F, batch_pairs_) : 1);
    batch_open_ = false;
  }
  if (++groups_ % (MergePlan::kTokensPerTick / kGroup) == 0) {
    for (Replica* replica : {&inputs_, &outputs_, &nodes_, &ngrams_}) replica->Tick();
  }
  return true;
}

void TextWorker::TrainGroup() {
  const bool measured = !pass_.learns || groups_in_chunk_++ % kGroupsPerMeasurement == 0;
  updater_.set_measured(measured ? &result_.loss.loss : nullptr);
  float pairs = 0;
  for (int step = 0; step < steps_per_group_; ++step) {
    if (step > 0) architecture_->Flush();
    pairs = architecture_->Train(passage_, position_, random_, losses_);
    if (measured) result_.loss.weight += pairs;
  }
  batch_pairs_ += pairs;
}

void TextWorker::End() {
  for (Replica* replica : {&inputs_, &outputs_, &nodes_, &ngrams_}) replica->MergeAll();
}

}  // namespace w2v
