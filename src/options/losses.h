#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "w2v/options.h"

namespace w2v {

// What a loss learns from. Each kind has its own Task in the folder "train".
enum class Examples {
  kWindows,    // A word, and the words near it in a passage.
  kLabelSets,  // A word, and all the labels that it has anywhere in the text.
};

struct LossDefaults {
  Optimizer optimizer = Optimizer::kSgd;
  int64_t negative = 5;
  double sample = 1e-3;
  int64_t epochs = 5;
  // These two are in the order of the optimizers.
  std::array<double, 3> rates = {};
  std::array<int64_t, 3> batch_sizes = {};
};

// All that code outside a loss's own file needs to know about it.
struct LossTraits {
  const char* name;
  LossDefaults skip_gram;
  LossDefaults cbow = skip_gram;
  Examples examples = Examples::kWindows;
  size_t biases = 0;  // See RowLayout.
  bool draws_noise = true;
  bool needs_batches = false;
  // Whether workers can train on copies of rows, as they do in lockstep and in several processes.
  bool works_on_copies = true;
};

// A CBOW pair covers a whole window, so its batches are smaller.
inline constexpr std::array<int64_t, 3> kSkipGramBatches = {128, 128, 128};
inline constexpr std::array<int64_t, 3> kCbowBatches = {32, 32, 32};

// In the order of the enumeration Loss.
inline constexpr auto kLosses = std::to_array<LossTraits>({
    {.name = "ns",
     .skip_gram = {.rates = {0.025, 0.3, 0.02}, .batch_sizes = kSkipGramBatches},
     .cbow = {.rates = {0.05, 0.3, 0.02}, .batch_sizes = kCbowBatches}},
    {.name = "nce",
     .skip_gram = {.optimizer = Optimizer::kAdagrad,
                   .negative = 14,
                   .rates = {0.025, 0.2, 0.02},
                   .batch_sizes = {32, 128, 128}},
     .cbow = {.optimizer = Optimizer::kAdagrad,
              .negative = 28,
              .rates = {0.025, 0.2, 0.02},
              .batch_sizes = {16, 32, 32}},
     .biases = 1,
     .needs_batches = true},
    {.name = "hs",
     .skip_gram = {.negative = 0, .rates = {0.025, 0.2, 0.01}, .batch_sizes = kSkipGramBatches},
     .cbow = {.negative = 0, .rates = {0.05, 0.2, 0.01}, .batch_sizes = kCbowBatches},
     .draws_noise = false},
    {.name = "multilabel",
     .skip_gram = {.optimizer = Optimizer::kAdam,
                   .negative = 1,
                   .sample = 0,
                   .epochs = 60,
                   .rates = {0, 0.5, 0.1}},
     .examples = Examples::kLabelSets,
     .biases = 2,
     .draws_noise = false,
     .works_on_copies = false},
    {.name = "margin",
     .skip_gram = {.rates = {0.025, 0.3, 0.02}, .batch_sizes = kSkipGramBatches},
     .cbow = {.rates = {0.05, 0.3, 0.02}, .batch_sizes = kCbowBatches}},
});

constexpr const LossTraits& TraitsOf(Loss loss) { return kLosses[std::to_underlying(loss)]; }

}  // namespace w2v
