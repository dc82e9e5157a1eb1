#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include <absl/status/statusor.h>

#include "corpus/inputs.h"
#include "corpus/word_counter.h"
#include "w2v/options.h"
#include "w2v/vocabulary.h"

namespace w2v {

// The words that are old, or frequent enough, in no order.
struct Selection {
  std::vector<WordCount> words;
  // Of all the words offered.
  uint64_t highest_count = 0;
  uint64_t bytes = 0;
  // Of those that were too rare.
  uint64_t rare = 0;
  uint64_t rare_unspaced_bytes = 0;

  // The fields to add up when selections are joined.
  static constexpr auto Sums() {
    return std::array{&Selection::bytes, &Selection::rare, &Selection::rare_unspaced_bytes};
  }

  void Offer(const std::string& word, uint64_t count, const Options& options,
             const Vocabulary& old);
};

// Offers each word with the sum of its counts.
Selection SelectWords(std::span<const WordCounter* const> counters, const Options& options,
                      const Vocabulary& old);
using WordSelector = std::function<decltype(SelectWords)>;

struct ChosenWords {
  Vocabulary vocabulary;
  LeftOut left_out;
};

// Both apply `min_count` and `max_vocab` to all but the `old` words, which are always kept, and
// order the words by falling count.

// Adds the old counts. Ties are in byte order, so the result does not depend on how the counters
// shared the text.
absl::StatusOr<ChosenWords> ChooseCountedWords(std::span<const WordCounter* const> counters,
                                               const Options& options, const Vocabulary& old,
                                               const InputFacts& facts,
                                               const WordSelector& select = SelectWords);

// From the words of the file `read_vocab`. Ties keep the file's order.
absl::StatusOr<ChosenWords> ChooseListedWords(std::span<const WordCount> listed,
                                              const Options& options, const Vocabulary& old,
                                              const InputFacts& facts);

// The ids of the old words, in their own order, and then those of the others.
std::vector<WordId> OldWordsFirst(const Vocabulary& all, const Vocabulary& old);

}  // namespace w2v
