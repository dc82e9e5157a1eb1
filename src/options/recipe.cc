#include <array>

#include "base/cores.h"
#include "w2v/options.h"

namespace w2v {
namespace {

struct LossDefaults {
  Optimizer optimizer;
  int64_t negative;
  double sample;
  int64_t epochs;
  // By optimizer.
  std::array<double, 3> skip_gram_rates;
  std::array<double, 3> cbow_rates;
};

// By loss.
constexpr std::array<LossDefaults, 4> kDefaults = {{
    {Optimizer::kSgd, 5, 1e-3, 5, {0.025, 0.2, 0.005}, {0.05, 0.2, 0.005}},
    {Optimizer::kAdagrad, 18, 1e-3, 5, {0.025, 0.2, 0.005}, {0.05, 0.2, 0.005}},
    {Optimizer::kSgd, 0, 1e-3, 5, {0.025, 0.2, 0.005}, {0.05, 0.2, 0.005}},
    {Optimizer::kAdam, 1, 0, 60, {0, 0.5, 0.1}, {}},
}};

Loss ChooseLoss(const Options& options) {
  const bool tree_alone =
      options.loss == Loss::kNegativeSampling && options.hs && options.negative == 0;
  return tree_alone ? Loss::kHierarchicalSoftmax : options.loss;
}

const LossDefaults& DefaultsOf(Loss loss) { return kDefaults[static_cast<size_t>(loss)]; }

double DefaultRate(Loss loss, Optimizer optimizer, bool cbow) {
  const LossDefaults& defaults = DefaultsOf(loss);
  return (cbow ? defaults.cbow_rates : defaults.skip_gram_rates)[static_cast<size_t>(optimizer)];
}

}  // namespace

Recipe::Recipe(const Options& options)
    : loss(ChooseLoss(options)),
      tree(options.hs || loss == Loss::kHierarchicalSoftmax),
      optimizer(options.optimizer.value_or(DefaultsOf(loss).optimizer)),
      negative(options.negative.value_or(DefaultsOf(loss).negative)),
      sample(options.sample.value_or(DefaultsOf(loss).sample)),
      epochs(options.iter.value_or(DefaultsOf(loss).epochs)),
      first_rate(options.alpha.value_or(DefaultRate(loss, optimizer, options.cbow))),
      last_rate(options.min_alpha.value_or(first_rate * 1e-4)),
      batch_size(options.batch_size.value_or(loss == Loss::kMultiLabel ? 0 : 128)),
      batched(optimizer != Optimizer::kSgd || loss == Loss::kNce || options.batch_size ||
              options.batch_loss == BatchLoss::kMean),
      threads(UsableThreads(options.threads)),
      prune(options.prune.value_or(Prune::kNone)),
      prune_threshold(options.prune_threshold),
      prune_top(options.prune_top) {}

}  // namespace w2v
