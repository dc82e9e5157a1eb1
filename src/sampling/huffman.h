#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "w2v/vocabulary.h"

namespace w2v {

// A binary tree with the words at its leaves and frequent words near its root. Its inner nodes
// are numbered from the root by falling count.
class HuffmanTree {
 public:
  // An inner node times two, plus the side taken there.
  using Turn = uint32_t;

  // The words must be in order of falling count.
  explicit HuffmanTree(std::span<const WordCount> words);
  // A tree that was built elsewhere, from what Path is to return for each word.
  explicit HuffmanTree(const std::vector<std::vector<Turn>>& paths);

  size_t nodes() const { return starts_.size() - 2; }
  // From the word up to the root.
  std::span<const Turn> Path(WordId word) const {
    return {turns_.data() + starts_[word], starts_[word + 1] - starts_[word]};
  }

 private:
  std::vector<Turn> turns_;
  std::vector<size_t> starts_;
};

}  // namespace w2v
