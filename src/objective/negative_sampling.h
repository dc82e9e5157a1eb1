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
  explicit NegativeSampling(const LossParts& parts);

  void StartChunk(const Random& random) override;
  void Train(Tile& tile, const Targets& targets) override;

 private:
  // How far noise words are shared. As it starts, they are not, as in word2vec.c.
  struct Sharing {
    explicit Sharing(const Config& config);

    float most_weight = 1;  // Of one noise word, for one input.
    uint32_t life = 1;      // The groups that a noise word serves.
    bool apart = true;      // Whether each noise word serves only one of the inputs.
  };

  // How a group's targets and noise words fill tiles.
  struct Shape {
    size_t targets = 0;
    float heaviest = 0;  // The largest of the inputs' total weights.
    // The rest follow from those two.
    size_t tiles = 0;
    size_t columns = 0;  // Of each. Noise words fill those that the targets leave.
    size_t noise = 0;
    size_t fresh = 0;  // The noise words that are replaced after the group.
    float share = 0;   // One noise word's weight, for a prediction of weight 1.
  };

  void TrainSlice(Tile& tile, const Targets& targets);
  Shape ShapeFor(size_t targets, float heaviest) const;
  void AddNoise(Tile& tile, Chunking::Range noise, const Targets& targets,
                const GroupValues& totals, float share);
  void DrawAhead(size_t needed);

  const Replica& outputs_;
  const NoiseDistribution& noise_;
  float negative_;
  Sharing sharing_;
  Tuning tuning_;
  Updater& updater_;

  Shape shape_;  // Of the last group, which is usually that of the next.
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
