#include "sampling/huffman.h"

#include <algorithm>

namespace w2v {

HuffmanTree::HuffmanTree(std::span<const WordCount> words) : starts_{0} {
  // The two lightest of the words and nodes that are left become the children of a new node. Nodes
  // are made from the last number to the first and get ever heavier, so both lists stay sorted.
  const size_t nodes = words.size() - 1;
  std::vector<uint64_t> node_counts(nodes);
  std::vector<Turn> turn_to_word(words.size());
  std::vector<Turn> turn_to_node(nodes);
  size_t words_left = words.size();
  size_t nodes_left = nodes;
  const auto next_count = [&] { return std::max<uint64_t>(1, words[words_left - 1].count); };
  for (size_t node = nodes; node-- > 0;) {
    for (const size_t side : {0, 1}) {
      const auto turn = static_cast<Turn>(2 * node + side);
      const bool has_node = nodes_left > node + 1;
      if (words_left > 0 && (!has_node || next_count() < node_counts[nodes_left - 1])) {
        node_counts[node] += next_count();
        turn_to_word[--words_left] = turn;
      } else {
        node_counts[node] += node_counts[nodes_left - 1];
        turn_to_node[--nodes_left] = turn;
      }
    }
  }

  for (Turn turn : turn_to_word) {
    for (; turn / 2 > 0; turn = turn_to_node[turn / 2]) turns_.push_back(turn);
    if (nodes > 0) turns_.push_back(turn);
    starts_.push_back(turns_.size());
  }
}

HuffmanTree::HuffmanTree(const std::vector<std::vector<Turn>>& paths) : starts_{0} {
  for (const std::vector<Turn>& path : paths) {
    turns_.append_range(path);
    starts_.push_back(turns_.size());
  }
}

}  // namespace w2v
