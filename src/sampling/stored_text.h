#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/random.h"
#include "corpus/encoded_text.h"
#include "options/config.h"
#include "sampling/source.h"
#include "w2v/corpus.h"
#include "w2v/vocabulary.h"

namespace w2v {

// The chance that a token of each word is kept.
std::vector<double> KeepChances(const Vocabulary& vocabulary, double sample);
// The same, unless the corpus has chances of its own.
std::vector<double> KeepChances(const Corpus& corpus, double sample);

// The tokens of a corpus. Those of frequent words are dropped at random, as in word2vec.c. A
// token's fate depends only on the seed, the epoch and its place, so neighbouring chunks agree on
// the words at their border.
class StoredText : public Source {
 public:
  StoredText(Corpus corpus, const Config& config);

  Chunking chunks() const override { return text_.chunking(); }
  void Read(int64_t epoch, Chunking::Range items, Passage& passage) const override;
  std::vector<double> Uses() const override;

 private:
  uint32_t KeepShare(WordId word) const {
    return keep_share_[std::min<size_t>(word, keep_share_.size() - 1)];
  }
  // `draws` is the epoch's stream.
  bool Keeps(const Random& draws, size_t place) const {
    return (draws.Peek(place) >> 33) < KeepShare(text_.tokens()[place].word());
  }

  Corpus corpus_;
  const EncodedText& text_;
  // Out of 2^31. The last stands for all later words too, which keeps the table in the cache.
  std::vector<uint32_t> keep_share_;
  size_t window_;
  uint64_t seed_;
};

}  // namespace w2v
