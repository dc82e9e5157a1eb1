#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/replica.h"
#include "objective/updater.h"
#include "sampling/ngrams.h"
#include "sampling/source.h"

namespace w2v {

// With subwords, a word's input vector is the mean of its own row and its n-grams', and each of
// those gets the whole of its step. Both are done once for each place in the text, not each pair.
class SubwordRows {
 public:
  // At most `span` places are open at once.
  SubwordRows(const Replica& words, const Replica& ngrams, const NgramLists& lists, size_t span,
              Updater& updater);

  // Makes the means of places [begin, end) ready, and closes those before. Neither may fall.
  void Open(const Passage& passage, size_t begin, size_t end);
  // Gives the rows their steps. The next Open may start anywhere.
  void CloseAll();

  float* Mean(size_t place) { return slots_[2 * (place & mask_)].data(); }
  float* Steps(size_t place) { return slots_[2 * (place & mask_) + 1].data(); }
  // How many rows a word's mean is of.
  float Parts(WordId word) const { return static_cast<float>(lists_[word].size() + 1); }

 private:
  void Compose(WordId word, size_t place);
  void Close(size_t place);

  const Replica& own_rows_;
  const Replica& ngrams_;
  const NgramLists& lists_;
  Updater& updater_;
  size_t mask_;
  Matrix slots_;
  std::vector<WordId> words_;
  size_t begin_ = 0;
  size_t end_ = 0;
  std::vector<float*> rows_;
};

}  // namespace w2v
