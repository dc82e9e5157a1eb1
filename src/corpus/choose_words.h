#pragma once

#include <span>
#include <vector>

#include <absl/status/statusor.h>

#include "corpus/word_counter.h"
#include "w2v/options.h"
#include "w2v/vocabulary.h"

namespace w2v {

struct ChosenWords {
  Vocabulary vocabulary;
  LeftOut left_out;
};

// Both apply `min_count` and `max_vocab` to all but the `old` words, which are always kept, and
// order the words by falling count.

// Adds the old counts. Ties are in byte order, so the result does not depend on how the counters or
// a team's ranks shared the text.
absl::StatusOr<ChosenWords> ChooseCountedWords(std::span<const WordCounter* const> counters,
                                               const Options& options, const Vocabulary& old,
                                               Team* team = nullptr);

// From the file `read_vocab`. Ties keep the file's order.
absl::StatusOr<ChosenWords> ChooseListedWords(const Options& options, const Vocabulary& old,
                                              bool given_tokens);

// The ids of the old words, in their own order, and then those of the others.
std::vector<WordId> OldWordsFirst(const Vocabulary& all, const Vocabulary& old);

}  // namespace w2v
