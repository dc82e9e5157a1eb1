#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "objective/prediction_loss.h"
#include "objective/updater.h"
#include "sampling/noise.h"

namespace w2v {

// ln(1 - (1 - P)^draws): of the chance that a word is drawn at least once.
float LogChanceInDraws(float log_chance, float draws, float log_draws);

// Noise-contrastive estimation, as tf.nn.nce_loss defines it. A word's logit is h.u + bias - ln Q,
// where Q is the number of times it is expected among the noise words. Each prediction has label 1
// on its target and label 0 on every noise word, even one that is the target. A batch shares its
// noise words, which are all different. Needs a batched updater, and rows with one bias.
class Nce : public PredictionLoss {
 public:
  Nce(const Replica& outputs, const NoiseDistribution& noise, size_t noise_words, Updater& updater)
      : outputs_(outputs), noise_(noise), noise_words_(noise_words), updater_(updater) {}

  void StartChunk(const Random& random) override;
  void StartBatch() override;
  void Train(Tile& tile, const Targets& targets) override;

  // Sets the batch's noise words, and the draws that it took to find so many different ones.
  void UseNoise(std::span<const WordId> words, uint64_t draws);

 private:
  struct NoiseWord {
    float* row;
    float* steps;
    float offset;
  };

  void DrawNext();
  float Offset(WordId word) const;

  const Replica& outputs_;
  const NoiseDistribution& noise_;
  size_t noise_words_;
  Updater& updater_;

  Random random_{0};
  // The next batch's noise is drawn early, so that its rows can be fetched.
  std::vector<WordId> next_;
  uint64_t next_draws_ = 0;
  size_t fetched_ = 0;
  std::vector<bool> taken_ = std::vector<bool>(noise_.words());  // All false between draws.

  std::vector<NoiseWord> current_;
  uint64_t draws_ = 0;
  float log_draws_ = 0;
};

}  // namespace w2v
