#pragma once

#include <array>
#include <cstddef>

#include "objective/prediction_loss.h"
#include "objective/updater.h"
#include "sampling/huffman.h"

namespace w2v {

// A prediction is the turns on its target's path through a Huffman tree: at each node, label 1 for
// side 0 and label 0 for side 1. Near the root, the targets of a group take the same turns, so
// their weights are summed into one output.
class HierarchicalSoftmax : public PredictionLoss {
 public:
  HierarchicalSoftmax(const Replica& nodes, const HuffmanTree& tree, Updater& updater,
                      const Tuning& tuning = {})
      : nodes_(nodes), tree_(tree), updater_(updater), most_targets_(tuning.most_tree_targets) {}

  void Train(Tile& tile, const Targets& targets) override;

 private:
  // Turns past these are too rare for targets to share.
  static constexpr size_t kSharedTurns = 512;

  void TrainSlice(Tile& tile, const Targets& targets);
  void Add(Tile& tile, HuffmanTree::Turn turn, const GroupValues& weights);

  const Replica& nodes_;
  const HuffmanTree& tree_;
  Updater& updater_;
  size_t most_targets_;

  std::array<GroupValues, kSharedTurns> shared_weights_{};
  std::array<bool, kSharedTurns> listed_{};
  std::array<HuffmanTree::Turn, kSharedTurns + 1> shared_turns_{};
};

}  // namespace w2v
