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
// For a word that soon comes again they are done once for several places: the mean is kept and
// takes the steps itself, and the rows get their sum later.
class SubwordRows {
 public:
  // At most `span` places are open at once.
  SubwordRows(const Replica& words, const Replica& ngrams, const NgramLists& lists, size_t span,
              Updater& updater, const Tuning& tuning = {});

  // Makes the means of places [begin, end) ready, and closes those before. Neither may fall.
  void Open(const Passage& passage, size_t begin, size_t end);
  // Gives the rows their steps. The next Open may start anywhere.
  void CloseAll();

  float* Mean(size_t place) { return slots_[2 * (place & mask_)].data(); }
  float* Steps(size_t place) { return slots_[2 * (place & mask_) + 1].data(); }
  // How many rows a word's mean is of.
  float Parts(WordId word) const { return static_cast<float>(lists_[word].size() + 1); }

 private:
  struct Kept {
    WordId word = 0;
    uint32_t uses = 0;  // The steps of all but the first are held back.
    bool valid = false;
  };

  size_t SlotOf(WordId word) const { return word & (kept_.size() - 1); }
  bool IsKept(WordId word) const {
    return kept_[SlotOf(word)].valid && kept_[SlotOf(word)].word == word;
  }
  void Compose(WordId word, size_t place);
  void Close(size_t place);
  void Release(size_t slot);
  void GiveSteps(WordId word, const float* steps);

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

  uint32_t most_uses_;      // 1 if no mean is kept.
  std::vector<Kept> kept_;  // By word id modulo its size.
  Matrix kept_rows_;        // For each, the mean and then the sum of the steps.
  std::vector<size_t> used_slots_;
};

}  // namespace w2v
