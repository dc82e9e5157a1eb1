#include <algorithm>
#include <array>
#include <utility>

#include "base/machine.h"
#include "w2v/options.h"

namespace w2v {
namespace {

struct LossDefaults {
  Optimizer optimizer;
  int64_t negative;
  double sample;
  int64_t epochs;
  // By optimizer.
  std::array<double, 3> rates;
  std::array<int64_t, 3> batch_sizes;
};

// By loss, for skip-gram and then CBOW. A CBOW pair covers a whole window, so its batches are
// smaller.
constexpr std::array<std::array<LossDefaults, 2>, 4> kDefaults = {{
    {{{Optimizer::kSgd, 5, 1e-3, 5, {0.025, 0.3, 0.02}, {128, 128, 128}},
      {Optimizer::kSgd, 5, 1e-3, 5, {0.05, 0.3, 0.02}, {32, 32, 32}}}},
    {{{Optimizer::kAdagrad, 14, 1e-3, 5, {0.025, 0.2, 0.02}, {32, 128, 128}},
      {Optimizer::kAdagrad, 28, 1e-3, 5, {0.025, 0.2, 0.02}, {16, 32, 32}}}},
    {{{Optimizer::kSgd, 0, 1e-3, 5, {0.025, 0.2, 0.01}, {128, 128, 128}},
      {Optimizer::kSgd, 0, 1e-3, 5, {0.05, 0.2, 0.01}, {32, 32, 32}}}},
    {{{Optimizer::kAdam, 1, 0, 60, {0, 0.5, 0.1}, {}}, {Optimizer::kAdam, 1, 0, 60, {}, {}}}},
}};

Loss ChooseLoss(const Options& options) {
  const bool tree_alone =
      options.loss == Loss::kNegativeSampling && options.hs && options.negative == 0;
  return tree_alone ? Loss::kHierarchicalSoftmax : options.loss;
}

}  // namespace

Recipe::Recipe(const Options& options) : loss(ChooseLoss(options)) {
  const LossDefaults& defaults = kDefaults[std::to_underlying(loss)][options.cbow ? 1 : 0];
  tree = options.hs || loss == Loss::kHierarchicalSoftmax;
  optimizer = options.optimizer.value_or(defaults.optimizer);
  negative = options.negative.value_or(defaults.negative);
  sample = options.sample.value_or(defaults.sample);
  epochs = options.iter.value_or(defaults.epochs);
  first_rate = options.alpha.value_or(defaults.rates[std::to_underlying(optimizer)]);
  last_rate = options.min_alpha.value_or(first_rate * 1e-4);
  batch_size = options.batch_size.value_or(defaults.batch_sizes[std::to_underlying(optimizer)]);
  batched = optimizer != Optimizer::kSgd || loss == Loss::kNce || options.batch_size ||
            options.batch_loss == BatchLoss::kMean;
  threads = UsableThreads(options.threads);
  workers = threads;
  if (options.deterministic) {
    constexpr int64_t kMostWorkers = 256;
    if (options.threads > 0) workers = static_cast<int>(std::min(options.threads, kMostWorkers));
    // There, what a worker does depends on the others' progress.
    if (loss == Loss::kMultiLabel || options.max_steps > 0) workers = 1;
  }
  l2 = options.l2.value_or(1);
  prune = options.prune.value_or(Prune::kPmi);
  // A PMI of 0 is chance. The other scores are never below it.
  prune_threshold = options.prune_threshold.value_or(0);
  phrase_threshold =
      options.phrase_threshold.value_or(options.phrase_score == PhraseScore::kNpmi ? 0.5 : 100);
  if ((options.minn || options.maxn || options.bucket) && options.maxn != 0 &&
      options.bucket != 0) {
    const int64_t shortest = options.minn.value_or(std::min<int64_t>(3, options.maxn.value_or(3)));
    ngrams = {static_cast<uint32_t>(std::max<int64_t>(1, shortest)),
              static_cast<uint32_t>(options.maxn.value_or(std::max<int64_t>(6, shortest))),
              static_cast<uint32_t>(options.bucket.value_or(2000000))};
  }
}

}  // namespace w2v
