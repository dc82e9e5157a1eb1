#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/random.h"
#include "corpus/encoded_text.h"
#include "w2v/options.h"
#include "w2v/vocabulary.h"

namespace w2v {

// The tokens that one epoch keeps of a chunk, between the neighbours that its windows reach.
struct Passage {
  std::vector<WordId> words;
  std::vector<uint32_t> lines;  // Equal for words of the same line.
  // The chunk's own words. Those before and after are only context here.
  size_t begin = 0;
  size_t end = 0;
};

// The one that is given. Otherwise the loss's, raised until a word of average frequency is kept
// whole: with a few dozen words all are frequent, and almost nothing would be left.
double SampleFor(const Options& options, const Vocabulary& vocabulary);

// The chance that a token of each word is kept.
std::vector<double> KeepChances(const Vocabulary& vocabulary, double sample);

// Drops tokens of frequent words at random, as word2vec.c does. A token's fate depends only on the
// seed, the epoch and its place, so neighbouring chunks agree on the words at their border.
class Subsampler {
 public:
  Subsampler(const EncodedText& text, const Vocabulary& vocabulary, const Options& options,
             const std::optional<Chunking>& chunks = {});

  // The chance that a token of the word is kept.
  double KeepChance(WordId word) const { return KeepShare(word) * 0x1p-31; }

  void Read(int64_t epoch, size_t chunk, Passage& passage) const;

 private:
  uint32_t KeepShare(WordId word) const {
    return keep_share_[std::min<size_t>(word, keep_share_.size() - 1)];
  }
  // `draws` is the epoch's stream.
  bool Keeps(const Random& draws, size_t place) const {
    return (draws.Peek(place) >> 33) < KeepShare(text_.tokens()[place].word());
  }

  const EncodedText& text_;
  Chunking chunks_;
  // Out of 2^31. The last stands for all later words too, which keeps the table in the cache.
  std::vector<uint32_t> keep_share_;
  size_t window_;
  uint64_t seed_;
};

}  // namespace w2v
