#include "options/stored.h"

#include <algorithm>
#include <filesystem>

#include "base/status.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;

// Whether the path will mean the same to another process.
bool Lasts(const std::string& path) {
  std::error_code error;
  return path != "-" && !path.starts_with("/dev/std") && !path.starts_with("/dev/fd/") &&
         !path.starts_with("/proc/") && !fs::is_other(path, error);
}

Options Pinned(Options options) {
  const Recipe recipe(options);
  options.negative = recipe.negative;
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
  if (recipe.loss == Loss::kMultiLabel) {
    options.l2 = recipe.l2;
    options.prune = recipe.prune;
  }
  return options;
}

}  // namespace

Settings StoredSettings(const OptionTable& table) {
  Settings settings;
  for (const Option& option : table) {
    const std::vector<std::string> texts = option.Texts();
    if (option.is_path() && !std::ranges::all_of(texts, Lasts)) continue;
    for (const std::string& text : texts) {
      settings.emplace_back(option.name, option.is_path() ? fs::absolute(text).string() : text);
    }
  }
  return settings;
}

Settings StoredOptions(Options options) { return StoredSettings(TrainingOptions(options)); }

Settings DefaultsUsed(Options options, double sample) {
  Options pinned = Pinned(options);
  pinned.sample = sample;
  OptionTable table = TrainingOptions(pinned);
  const OptionTable given = TrainingOptions(options);
  std::erase_if(table, [&](const Option& option) {
    return !FindOption(option.name, given)->Texts().empty();
  });
  return StoredSettings(table);
}

absl::Status CheckSameRun(Options stored, Options wanted) {
  const OptionTable before = TrainingOptions(stored);
  for (const Option& option : TrainingOptions(wanted)) {
    const std::vector<std::string> old = FindOption(option.name, before)->Texts();
    if (option.scope == Scope::kProcess || option.Texts() == old) continue;
    return Invalid(
        "-resume cannot change -{} from {} to {}; -init starts a new run from a checkpoint",
        option.name, old.empty() ? "its default" : old.front(), Join(option.Texts(), ""));
  }
  return absl::OkStatus();
}

}  // namespace w2v
