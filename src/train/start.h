#pragma once

#include <absl/status/statusor.h>

#include "model/state.h"
#include "w2v/corpus.h"
#include "w2v/options.h"

// The states that runs begin from.

namespace w2v {

// It has room for all the n-grams of `earlier`, unless that is null.
absl::StatusOr<Checkpoint> NewState(const Corpus& corpus, const Options& options,
                                    const Checkpoint* earlier = nullptr);

// Copies the rows of the earlier words into a new state. True if the output rows came too.
absl::StatusOr<bool> TakeOverRows(const Checkpoint& earlier, const Options& options,
                                  const Checkpoint& state);

// Checks that the corpus and options are the stopped run's, and stores those that may change.
absl::Status PrepareToResume(const Corpus& corpus, const Options& options,
                             const Checkpoint& stopped);

}  // namespace w2v
