#pragma once

#include <absl/status/statusor.h>

#include "model/state.h"
#include "w2v/corpus.h"

// The states that runs begin from.

namespace w2v {

// Unless `earlier` is null, the corpus must have its words, and the model has room for its rows.
absl::StatusOr<Checkpoint> NewState(const Corpus& corpus, Config config,
                                    const RunState* earlier = nullptr);

// Copies the rows that mean the same in both models. True if output rows were among them.
absl::StatusOr<bool> TakeOverRows(const Checkpoint& earlier, RunState& state);

// Checks that the corpus is the stopped run's, and gives that run the new `config`.
absl::Status PrepareToResume(const Corpus& corpus, const Config& config, RunState& stopped);

}  // namespace w2v
