#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/chunking.h"
#include "objective/prediction_loss.h"
#include "objective/updater.h"
#include "sampling/noise.h"

namespace w2v {

// word2vec's loss. A prediction of weight w is a label 1 of weight w on its target, and labels 0
// of total weight w * negative on noise words. The inputs share their noise words, and each noise
// word serves a few tiles in a row.
class NegativeSampling : public PredictionLoss {
 public:
  // Fewer, heavier and longer-lived noise words are faster, but past a point the vectors get worse.
  struct Sharing {
    float most_weight;  // Of one noise word, for one input.
    uint32_t life;      // The groups that a noise word serves.
    bool apart;         // Each noise word serves only one of the inputs.

    // For a run of plain gradient descent that starts at this rate.
    Sharing AtRate(double rate) const;
  };
  static constexpr Sharing kForWords = {3, 10, false};
  // Neighbouring words share n-grams, whose rows would get the same errors many times over.
  static constexpr Sharing kForSubwords = {1.4F, 1, false};

  // As in word2vec.c. Over many epochs, CBOW overfits more with shared noise words.
  static constexpr Sharing kUnshared = {1, 1, true};

  NegativeSampling(const Replica& outputs, const NoiseDistribution& noise, size_t negative,
                   Updater& updater, Sharing sharing = kForWords)
      : outputs_(outputs),
        noise_(noise),
        negative_(static_cast<float>(negative)),
        sharing_(sharing),
        updater_(updater) {}

  void StartChunk(const Random& random) override;
  void Train(Tile& tile, const Targets& targets) override;

 private:
  struct Shape {
    size_t tiles;
    size_t columns;  // Of each. Noise words fill those that the targets leave.
  };

  void TrainSlice(Tile& tile, const Targets& targets);
  // `heaviest` is the largest of the inputs' total weights.
  Shape ShapeFor(size_t targets, float heaviest) const;
  void AddNoise(Tile& tile, Chunking::Range noise, const Targets& targets,
                const GroupValues& totals, float share);
  void DrawAhead(size_t needed);

  const Replica& outputs_;
  const NoiseDistribution& noise_;
  float negative_;
  Sharing sharing_;
  Updater& updater_;

  Random random_{0};
  // Noise words and their rows, drawn in advance. Tiles use a sliding range, from `next_`.
  std::vector<WordId> drawn_;
  std::vector<float*> drawn_rows_;
  size_t next_ = 0;
  size_t routed_ = 0;      // The rows from here on are not looked up yet.
  size_t end_ = 0;         // Of the words drawn.
  size_t next_input_ = 0;  // Whose turn it is, if the inputs have noise words apart.
  // By word id modulo its size. A word with another stamp is not one of the current targets.
  std::array<uint16_t, 2048> may_be_target_{};
  uint16_t stamp_ = 0;
};

}  // namespace w2v
