#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/random.h"
#include "kernel/kernels.h"
#include "model/replica.h"
#include "sampling/noise.h"

namespace w2v {

// Words for a group of inputs to predict: weights[j][i] is how much input i predicts word j.
struct Targets {
  std::span<const WordId> words;
  const GroupValues* weights = nullptr;
};

// A sum of losses, and the weight of the predictions that they come from.
struct LossTotal {
  double loss = 0;
  double weight = 0;
};

// word2vec's loss. A prediction of weight w is a label 1 of weight w on its target, and labels 0
// of total weight w * negative on noise words. The inputs share their noise words, and each noise
// word serves a few tiles in a row.
class NegativeSampling {
 public:
  NegativeSampling(const Replica& rows, const NoiseDistribution& noise, int64_t negative,
                   const Kernels& kernels);

  // Forgets all earlier draws.
  void Start(const Random& random, float rate);

  // The caller sets the tile's inputs and may add upcoming rows. Adds to `measured` unless null.
  void Train(Tile& tile, const Targets& targets, LossTotal* measured);

 private:
  void TrainSlice(Tile& tile, const Targets& targets, LossTotal* measured);
  GroupValues AddTargets(Tile& tile, const Targets& targets);
  void AddNoise(Tile& tile, size_t count, const Targets& targets, const GroupValues& totals,
                float share);
  void DrawMore();

  const Replica& rows_;
  const NoiseDistribution& noise_;
  float negative_;
  Kernels kernels_;

  Random random_{0};
  float rate_ = 0;
  // Noise words and their rows, drawn in advance. Tiles use a sliding range, from `next_`.
  std::array<WordId, 256> drawn_{};
  std::array<float*, 256> drawn_rows_{};
  size_t next_ = 0;
  // By word id modulo its size. A word with another stamp is not one of the current targets.
  std::array<uint16_t, 2048> may_be_target_{};
  uint16_t stamp_ = 0;
};

}  // namespace w2v
