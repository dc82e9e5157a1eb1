#include "train/window_worker.h"
#include "objective/dbow.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace w2v {
namespace {

// Measuring a group's loss waits for fresh noise rows, so only a sample is measured.
constexpr size_t kGroupsPerMeasurement = 256;

Window WindowFor(const Config& config) {
  const Options& options = config.options;
  const double most_pair_weight =
      config.recipe.tree ? config.tuning.most_pair_weight_in_tree : config.tuning.most_pair_weight;
  return {static_cast<size_t>(options.window), static_cast<size_t>(options.num_skips),
          config.recipe.cbow ? Window::kWhole : Window::kTrimmed,
          static_cast<float>(most_pair_weight)};
}

}  // namespace

WindowWorker::WindowWorker(Setup setup, const Source& source, const Lookups& words,
                           const Config& config, Mode mode)
    : Worker(std::move(setup)),
      source_(source),
      config_(config),
      mode_(mode),
      updater_(model_.layout(), mode != kMeasures && config.recipe.batched, config.tuning),
      losses_(MakeLosses(words.PartsFor(config, model_, updater_)).value()) {
  if (mode == kMeasures) updater_.StopLearning();
  if (mode == kInfers) updater_.FreezeModel();
  if (config.recipe.cbow) {
    architecture_ = std::make_unique<Cbow>(model_[kInputs], WindowFor(config), updater_);
  } else if (config.options.documents) {
    const Tuning& tuning = config.tuning;
    architecture_ = std::make_unique<Dbow>(
        model_[kInputs], WindowFor(config), updater_,
        mode == kInfers ? tuning.words_in_inference_tile : tuning.words_in_document_tile,
        mode == kTrains && config.recipe.trains_words);
  } else {
    architecture_ = std::make_unique<SkipGram>(model_[kInputs], WindowFor(config), updater_);
  }
  if (config.options.documents) architecture_->UseDocuments(model_[kDocuments]);
  if (words.ngrams) architecture_->UseSubwords(model_[kNgrams], *words.ngrams, config.tuning);
  if (!words.rates.empty()) architecture_->UseRates(words.rates);
}

int WindowWorker::StepsPerGroup(float rate) const {
  constexpr float kMostSteps = 16;
  if (config_.recipe.batched || !updater_.learning()) return 1;
  const auto most =
      static_cast<float>(config_.tuning.most_rate_in_one_step * config_.recipe.usual_rate);
  return static_cast<int>(std::clamp(std::ceil(rate / most), 1.0F, kMostSteps));
}

void WindowWorker::Begin(const Assignment& assignment) {
  source_.Read(assignment.epoch, assignment.items(), passage_);
  position_ = architecture_->Start(passage_, random_);
  groups_in_chunk_ = 0;
  steps_per_group_ = StepsPerGroup(assignment.rate);
  updater_.set_rate(assignment.rate / static_cast<float>(steps_per_group_));
  for (const auto& loss : losses_) loss->StartChunk(Random(random_.Next()));
}

bool WindowWorker::Advance() {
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
  if (batch_pairs_ >= static_cast<float>(config_.recipe.batch_size) || position_ >= passage_.end) {
    if (config_.recipe.batched || position_ >= passage_.end) architecture_->Flush();
    const bool mean = config_.options.batch_loss == BatchLoss::kMean;
    updater_.EndBatch(mean ? 1 / std::max(1.0F, batch_pairs_) : 1);
    batch_open_ = false;
  }
  if (++groups_ % (MergePlan::kTokensPerTick / kGroup) == 0) model_.Tick();
  return true;
}

void WindowWorker::TrainGroup() {
  const bool measured =
      mode_ == kMeasures || (mode_ == kTrains && groups_in_chunk_++ % kGroupsPerMeasurement == 0);
  updater_.set_measured(measured ? &result_.loss.loss : nullptr);
  float pairs = 0;
  for (int step = 0; step < steps_per_group_; ++step) {
    if (step > 0) architecture_->Flush();
    pairs = architecture_->Train(passage_, position_, random_, losses_);
    if (measured) result_.loss.weight += pairs;
  }
  batch_pairs_ += pairs;
}

}  // namespace w2v
