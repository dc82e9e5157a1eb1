#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "objective/architecture.h"
#include "objective/prediction_loss.h"
#include "objective/updater.h"
#include "sampling/source.h"
#include "train/worker.h"

namespace w2v {

// What a run's workers look up about words. Each part is empty if the run does not need it.
struct Lookups {
  LossParts PartsFor(const Config& config, const ModelView& model, Updater& updater) const {
    return {config, model, updater, noise ? &*noise : nullptr, tree ? &*tree : nullptr};
  }

  std::optional<NoiseDistribution> noise;
  std::optional<HuffmanTree> tree;
  std::optional<NgramLists> ngrams;
  std::vector<float> rates;  // See Architecture::UseRates.
};

// Slides a window over a source's passages, one group of centres at a time.
class WindowWorker : public Worker {
 public:
  // Unless it `learns`, it measures every tile and moves no row.
  WindowWorker(Setup setup, const Source& source, const Lookups& words, const Config& config,
               bool learns);

 private:
  void Begin(const Assignment& assignment) override;
  bool Advance() override;
  void TrainGroup();
  int StepsPerGroup(float rate) const;

  const Source& source_;
  const Config& config_;
  Updater updater_;
  std::unique_ptr<Architecture> architecture_;
  Losses losses_;

  Passage passage_;
  size_t position_ = 0;
  int steps_per_group_ = 1;
  size_t groups_in_chunk_ = 0;
  size_t groups_ = 0;  // In the whole segment.
  bool batch_open_ = false;
  float batch_pairs_ = 0;
};

}  // namespace w2v
