#pragma once

#include <span>
#include <vector>

#include <absl/status/statusor.h>

#include "corpus/word_counter.h"
#include "w2v/options.h"
#include "w2v/vocabulary.h"

namespace w2v {

// Both apply `min_count` and `max_vocab`, and order the words by falling count.

// Ties are in byte order, so the result does not depend on how the counters shared the text.
absl::StatusOr<Vocabulary> ChooseCountedWords(std::span<const WordCounter* const> counters,
                                              const Options& options);

// From the file `read_vocab`. Ties keep the file's order.
absl::StatusOr<Vocabulary> ChooseListedWords(const Options& options);

}  // namespace w2v
