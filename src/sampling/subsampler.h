#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "w2v/corpus.h"
#include "w2v/vocabulary.h"

namespace w2v {

// The chance that a token of each word is kept.
std::vector<double> KeepChances(const Vocabulary& vocabulary, double sample);
// The same, unless the corpus has chances of its own.
std::vector<double> KeepChances(const Corpus& corpus, double sample);

// Drops tokens of frequent words at random, as word2vec.c does.
class Subsampler {
 public:
  explicit Subsampler(std::span<const double> keep_chances);

  double Chance(WordId word) const { return Share(word) * 0x1p-31; }
  bool Keeps(WordId word, uint64_t uniform) const { return (uniform >> 33) < Share(word); }

 private:
  uint32_t Share(WordId word) const { return shares_[std::min<size_t>(word, shares_.size() - 1)]; }

  // Out of 2^31. The last stands for all later words too, which keeps the table in the cache.
  std::vector<uint32_t> shares_;
};

}  // namespace w2v
