#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/state.h"
#include "objective/prediction_loss.h"
#include "sampling/ngrams.h"

namespace w2v {

// What a run's workers look up about words. Each part is empty if the run does not need it.
struct Lookups {
  // Unless `tree_paths` is empty, it gives the tree.
  Lookups(const RunState& state, const std::vector<std::vector<uint32_t>>& tree_paths);

  LossParts PartsFor(const Config& config, const ModelView& model, Updater& updater) const {
    return {config, model, updater, noise ? &*noise : nullptr, tree ? &*tree : nullptr};
  }

  std::optional<NoiseDistribution> noise;
  std::optional<HuffmanTree> tree;
  std::optional<NgramLists> ngrams;
  std::vector<float> rates;  // See Architecture::UseRates.
};

}  // namespace w2v
