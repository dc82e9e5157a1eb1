#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <absl/status/statusor.h>

#include "base/random.h"
#include "kernel/kernels.h"
#include "model/replica.h"
#include "objective/updater.h"
#include "options/config.h"
#include "sampling/huffman.h"
#include "sampling/noise.h"
#include "w2v/vocabulary.h"

namespace w2v {

// Words for a group of inputs to predict: weights[j][i] is how much input i predicts word j.
struct Targets {
  std::span<const WordId> words;
  const GroupValues* weights = nullptr;
  std::span<const WordId> upcoming = {};  // Words that will soon be targets.

  Targets Slice(size_t first, size_t most) const {
    return {words.subspan(first, std::min(most, words.size() - first)), weights + first,
            first == 0 ? upcoming : std::span<const WordId>()};
  }
};

// The cost of a wrong prediction. It turns targets into tiles, and hands those to an Updater.
class PredictionLoss {
 public:
  virtual ~PredictionLoss() = default;

  // Forgets all earlier draws.
  virtual void StartChunk(const Random& /*random*/) {}
  virtual void StartBatch() {}
  // The caller sets the tile's inputs and may add upcoming rows.
  virtual void Train(Tile& tile, const Targets& targets) = 0;
};

using Losses = std::vector<std::unique_ptr<PredictionLoss>>;

// What one worker makes its losses from.
struct LossParts {
  const Config& config;
  const ModelView& model;
  Updater& updater;
  const NoiseDistribution* noise;  // Null if the run draws no noise words.
  const HuffmanTree* tree;         // Null if it has no tree.
};

// Each loss that learns from windows defines this for itself, in its own file.
template <Loss kLoss>
absl::StatusOr<std::unique_ptr<PredictionLoss>> MakeLoss(const LossParts& parts);

// The run's loss, after Huffman softmax if that is added to it.
absl::StatusOr<Losses> MakeLosses(const LossParts& parts);

// Makes the targets' rows the tile's first outputs, with label 1. Returns each input's total
// weight.
inline GroupValues SetTargets(const Targets& targets, const Replica& rows, Tile& tile) {
  GroupValues totals{};
  const auto [words, weights, upcoming] = targets;
  for (size_t j = 0; j < words.size(); ++j) {
    const GroupValues column = weights[j];
    tile.outputs[j] = rows.Row(words[j]);
    tile.weights[j] = column;
    for (size_t i = 0; i < kGroup; ++i) totals[i] += column[i];
  }
  tile.output_count = words.size();
  for (const WordId word : upcoming) tile.AddUpcoming(rows.Peek(word));
  return totals;
}

}  // namespace w2v
