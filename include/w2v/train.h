#pragma once

#include <cstdint>
#include <functional>

#include <absl/status/statusor.h>

#include "w2v/corpus.h"
#include "w2v/embeddings.h"
#include "w2v/options.h"

namespace w2v {

// With the multi-label loss, a word of the vocabulary takes the place of a token, and the loss is
// the mean for each word and label.
struct Progress {
  int64_t epoch = 0;            // From 1.
  bool ends_epoch = false;      // True in exactly one report of each epoch: its last.
  double fraction = 0;          // Of the whole run.
  uint64_t tokens = 0;          // Read in the whole run, before subsampling.
  uint64_t trained_tokens = 0;  // Of those, the ones that subsampling kept.
  double loss = 0;              // Mean per predicted word in this epoch; NaN until there is one.
  double recent_loss = 0;       // The same since the last report.
  double rate = 0;
  double seconds = 0;
};

// Runs on the thread that called Train, after each epoch and about ten times a second.
// An error stops the run, and Train returns it.
using ProgressCallback = std::function<absl::Status(const Progress&)>;

// Trains word vectors. They are all finite: a run that diverges is an error.
absl::StatusOr<Embeddings> Train(const Corpus& corpus, const Options& options,
                                 const ProgressCallback& on_progress = {});

}  // namespace w2v
