#include <algorithm>
#include <utility>

#include "base/machine.h"
#include "options/losses.h"
#include "w2v/options.h"

namespace w2v {
namespace {

Loss ChooseLoss(const Options& options) {
  const bool tree_alone =
      options.loss == Loss::kNegativeSampling && options.hs && options.negative == 0;
  return tree_alone ? Loss::kHierarchicalSoftmax : options.loss;
}

}  // namespace

Recipe::Recipe(const Options& options)
    : cbow(options.cbow || options.documents == DocumentModel::kDm),
      trains_words(options.documents != DocumentModel::kDbow ||
                   options.train_words.value_or(false)),
      loss(ChooseLoss(options)) {
  const LossTraits& traits = TraitsOf(loss);
  const LossDefaults& defaults = cbow ? traits.cbow : traits.skip_gram;
  tree = options.hs || loss == Loss::kHierarchicalSoftmax;
  optimizer = options.optimizer.value_or(defaults.optimizer);
  negative = options.negative.value_or(defaults.negative);
  sample = options.sample.value_or(defaults.sample);
  // A document is met only once in each epoch.
  constexpr int64_t kDocumentEpochs = 20;
  epochs = options.iter.value_or(options.documents ? kDocumentEpochs : defaults.epochs);
  usual_rate = defaults.rates[std::to_underlying(optimizer)];
  first_rate = options.alpha.value_or(usual_rate);
  last_rate = options.min_alpha.value_or(first_rate * 1e-4);
  batch_size = options.batch_size.value_or(defaults.batch_sizes[std::to_underlying(optimizer)]);
  batched = optimizer != Optimizer::kSgd || traits.needs_batches || options.batch_size ||
            options.batch_loss == BatchLoss::kMean;
  threads = UsableThreads(options.threads);
  workers = threads;
  if (options.deterministic) {
    constexpr int64_t kMostWorkers = 256;
    if (options.threads > 0) workers = static_cast<int>(std::min(options.threads, kMostWorkers));
    // With -max-steps, what a worker does would depend on the others' progress.
    if (!traits.works_on_copies || options.max_steps > 0) workers = 1;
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
