#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "options/config.h"
#include "w2v/corpus.h"
#include "w2v/options.h"

namespace w2v {

// A label that occurs within the window of a word.
struct SeenLabel {
  WordId label;
  float count;
};

// For each word, its labels in no order.
using LabelSets = std::vector<std::vector<SeenLabel>>;

// The words, or the tags of a corpus that has them.
size_t CountLabels(const Corpus& corpus);

// Uses `window` and `num_skips`. Holds the places of about `places_per_pass` tokens at a time.
LabelSets CollectLabels(const Corpus& corpus, const Options& options,
                        size_t places_per_pass = size_t{1} << 25);

// Keeps the labels whose score reaches the options' threshold, and of those each word's best.
void PruneLabels(const Config& config, size_t labels, LabelSets& sets);

}  // namespace w2v
