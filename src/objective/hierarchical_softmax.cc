#include "objective/hierarchical_softmax.h"

#include <utility>

#include "base/status.h"

namespace w2v {

void HierarchicalSoftmax::Train(Tile& tile, const Targets& targets) {
  // The root takes a slice's whole weight in one step.
  for (size_t first = 0; first < targets.words.size(); first += most_targets_) {
    TrainSlice(tile, targets.Slice(first, most_targets_));
  }
}

void HierarchicalSoftmax::TrainSlice(Tile& tile, const Targets& targets) {
  for (const WordId word : targets.upcoming) {
    for (const HuffmanTree::Turn turn : tree_.Path(word)) {
      if (turn < kSharedTurns) break;
      tile.AddUpcoming(nodes_.Peek(turn / 2));
    }
  }
  size_t shared = 0;
  for (size_t j = 0; j < targets.words.size(); ++j) {
    const GroupValues weights = targets.weights[j];
    const auto path = tree_.Path(targets.words[j]);
    size_t step = 0;
    for (; step < path.size() && path[step] >= kSharedTurns; ++step) Add(tile, path[step], weights);
    for (const HuffmanTree::Turn turn : path.subspan(step)) {
      GroupValues sums = shared_weights_[turn];
      for (size_t i = 0; i < kGroup; ++i) sums[i] += weights[i];
      shared_weights_[turn] = sums;
      shared_turns_[shared] = turn;
      shared += static_cast<size_t>(!std::exchange(listed_[turn], true));
    }
  }
  for (const HuffmanTree::Turn turn : std::span(shared_turns_).first(shared)) {
    Add(tile, turn, std::exchange(shared_weights_[turn], {}));
    listed_[turn] = false;
  }
  updater_.Train(tile);
}

inline void HierarchicalSoftmax::Add(Tile& tile, HuffmanTree::Turn turn,
                                     const GroupValues& weights) {
  if (tile.output_count == Tile::kMaxOutputs) updater_.Train(tile);
  const float sign = 1 - 2 * static_cast<float>(turn % 2);
  GroupValues labelled = weights;
  for (float& weight : labelled) weight *= sign;
  tile.weights[tile.output_count] = labelled;
  tile.outputs[tile.output_count++] = nodes_.Row(turn / 2);
}

template <>
absl::StatusOr<std::unique_ptr<PredictionLoss>> MakeLoss<Loss::kHierarchicalSoftmax>(
    const LossParts& parts) {
  if (parts.tree->nodes() == 0) return Invalid("Huffman softmax needs at least two words");
  return std::make_unique<HierarchicalSoftmax>(parts.model[kNodes], *parts.tree, parts.updater,
                                               parts.config.tuning);
}

}  // namespace w2v
