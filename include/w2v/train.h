#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include <absl/status/statusor.h>

#include "w2v/checkpoint.h"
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
  std::optional<double> validation_loss = {};  // On Options::validate, when an epoch ends.
  double rate = 0;
  // Since the run was started or resumed.
  double seconds = 0;
  double tokens_per_second = 0;
  double seconds_left = 0;  // Infinite until a chunk is done.
};

// Runs on the thread that trains, after each epoch and about ten times a second.
// An error stops the run, and is returned.
using ProgressCallback = std::function<absl::Status(const Progress&)>;

// Trains word vectors. They are all finite: a run that diverges is an error.
absl::StatusOr<Embeddings> Train(const Corpus& corpus, const Options& options,
                                 const ProgressCallback& on_progress = {});

class Training;

// A run that can be saved, stopped and resumed. Use it from one thread at a time. Several trainers
// may run at once, even on the same corpus.
class Trainer {
 public:
  static absl::StatusOr<Trainer> Start(const Corpus& corpus, const Options& options);
  // A new run, whose rows start as those of the same words in `earlier`.
  static absl::StatusOr<Trainer> Continue(const Corpus& corpus, const Options& options,
                                          const Checkpoint& earlier);
  // Trains `stopped` itself to its end. Refuses another corpus, and options that change the run.
  static absl::StatusOr<Trainer> Resume(const Corpus& corpus, const Options& options,
                                        Checkpoint stopped);

  struct Supervision {
    ProgressCallback on_progress = {};
    // Called on the same thread, so many seconds after its last call ended; 0 is never. A run that
    // is repeatable waits for it, so that the state is exact. Others go on.
    double checkpoint_every = 0;
    std::function<void(const Checkpoint&)> on_checkpoint = {};
  };

  // Call it once. If `on_progress` stops it, state() can be resumed. Divergence is kOutOfRange.
  absl::Status Run(const Supervision& supervision);

  Checkpoint state() const;
  // After Continue: false if only the input vectors could be taken over.
  bool kept_outputs() const;

 private:
  explicit Trainer(Training training);

  std::shared_ptr<Training> training_;
};

}  // namespace w2v
