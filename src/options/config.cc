#include "options/config.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/status.h"
#include "options/stored.h"

namespace w2v {
namespace {

Options WithDefaults(Options options, const Recipe& recipe) {
  options.negative = recipe.negative;
  options.sample = recipe.sample;
  options.optimizer = recipe.optimizer;
  options.iter = recipe.epochs;
  options.alpha = recipe.first_rate;
  options.min_alpha = recipe.last_rate;
  if (recipe.batched && recipe.batch_size > 0) options.batch_size = recipe.batch_size;
  if (options.phrases > 0) options.phrase_threshold = recipe.phrase_threshold;
  if (recipe.ngrams) {
    options.minn = recipe.ngrams->shortest;
    options.maxn = recipe.ngrams->longest;
    options.bucket = recipe.ngrams->buckets;
  }
  if (TraitsOf(recipe.loss).examples == Examples::kLabelSets) {
    options.l2 = recipe.l2;
    options.prune = recipe.prune;
  }
  return options;
}

// Returns `base`, with the values that `from` has for the options that `chosen` accepts.
template <class Chosen>
Options Mix(Options base, Options from, const Chosen& chosen) {
  for (const auto& [to, option] : std::views::zip(TrainingOptions(base), TrainingOptions(from))) {
    if (chosen(option)) to.CopyFrom(option);
  }
  return base;
}

bool MayChange(const Option& option) { return option.scope == Scope::kProcess; }

}  // namespace

absl::StatusOr<Config> Config::Resolve(const Options& given) {
  W2V_RETURN_IF_ERROR(Validate(given));
  const Recipe recipe(given);
  return Config{WithLastingPaths(given), WithDefaults(given, recipe), recipe};
}

absl::StatusOr<Config> Config::Resumed(const Options& wanted) const {
  Options before = options;
  Options after = wanted;
  for (const auto& [old, now] : std::views::zip(TrainingOptions(before), TrainingOptions(after))) {
    if (MayChange(now) || now.Texts().empty() || now.Texts() == old.Texts()) continue;
    return Invalid(
        "-resume cannot change -{} from {} to {}; -init starts a new run from a checkpoint",
        now.name, old.Texts().empty() ? "its default" : old.Texts().front(), now.Texts().front());
  }
  Config resumed{Mix(given, WithLastingPaths(wanted), MayChange), Mix(options, wanted, MayChange)};
  W2V_RETURN_IF_ERROR(Validate(resumed.options));
  return resumed;
}

void Config::FitSample(size_t words) {
  if (given.sample || recipe.sample == 0) return;
  // From this ratio of the threshold to a word's share, sqrt(ratio) + ratio is at least 1.
  constexpr double kRatioThatKeepsAll = 0.4;
  const double least = kRatioThatKeepsAll / static_cast<double>(std::max<size_t>(1, words));
  // It is rounded because the summary prints it.
  options.sample = recipe.sample = std::max(recipe.sample, std::ceil(least * 1e4) / 1e4);
}

Options Config::OptionsToResume() const {
  return Mix(options, given, [](const Option& option) { return option.is_path(); });
}

Options Config::OptionsToContinue() const {
  Options next = Mix({}, given, [](const Option& option) { return option.scope == Scope::kModel; });
  next.phrases = 0;  // The model's own phrases are joined, and no new ones are looked for.
  return next;
}

}  // namespace w2v
