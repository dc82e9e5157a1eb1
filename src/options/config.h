#pragma once

#include <cstddef>

#include <absl/status/statusor.h>

#include "options/losses.h"
#include "options/tuning.h"
#include "w2v/options.h"

namespace w2v {

// A run's options, checked and with their defaults filled in. It is made once, when a run starts
// or a checkpoint is loaded.
struct Config {
  static absl::StatusOr<Config> Resolve(const Options& given);
  // For going on with this run. Names the first option that a resumed run cannot change.
  absl::StatusOr<Config> Resumed(const Options& wanted) const;

  // Unless `sample` was given, raises it until a word of average frequency is always kept. With a
  // few dozen words all are frequent, and almost nothing would be left.
  void FitSample(size_t words);

  // See the functions of the same names in Checkpoint.
  Options OptionsToResume() const;
  Options OptionsToContinue() const;

  const LossTraits& loss() const { return TraitsOf(recipe.loss); }

  // What the user gave, as another process could use it: paths are absolute, and pipes left out.
  Options given;
  // A checkpoint keeps the defaults too, so a release with other defaults resumes the same run.
  Options options;
  Recipe recipe{options};
  Tuning tuning = {};
};

}  // namespace w2v
