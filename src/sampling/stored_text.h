#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/random.h"
#include "corpus/encoded_text.h"
#include "options/config.h"
#include "sampling/source.h"
#include "sampling/subsampler.h"
#include "w2v/corpus.h"
#include "w2v/vocabulary.h"

namespace w2v {

// Fills a passage with the items that subsampling keeps, and `window` more tokens on each side.
// `draws` has a number for each place. The text's first token starts a line.
void TakeTokens(std::span<const Token> tokens, Chunking::Range items, const Subsampler& subsampler,
                const Random& draws, size_t window, Passage& passage);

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
  Corpus corpus_;
  const EncodedText& text_;
  Subsampler subsampler_;
  size_t window_;
  uint64_t seed_;
};

}  // namespace w2v
