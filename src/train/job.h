#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <absl/status/statusor.h>

#include "model/combine.h"
#include "model/replica.h"
#include "model/state.h"
#include "train/coordinator.h"
#include "train/worker.h"
#include "w2v/corpus.h"
#include "w2v/options.h"

namespace w2v {

// What the workers of one run share.
class Job {
 public:
  struct Setup {
    Corpus corpus;
    Options options;
    size_t workers;
    Checkpoint state;

    bool in_lockstep() const { return options.deterministic && workers > 1; }
  };

  // Goes on from wherever the state is.
  static absl::StatusOr<std::unique_ptr<Job>> Create(const Setup& setup);
  virtual ~Job() = default;

  // For a new run: sets the biases to what the counts suggest.
  virtual void StartBiases() = 0;
  // Call it on the thread that will run the worker, so that its memory is near that core.
  virtual std::unique_ptr<Worker> MakeWorker(const Routers& routers) = 0;
  // The mean loss on another text with the same vocabulary. An error from `go_on` stops it.
  virtual absl::StatusOr<double> Measure(const Corpus& text,
                                         const std::function<absl::Status()>& go_on) = 0;

  // For combining copies of rows.
  virtual RowLoads Loads() const { return {}; }

  // By word. Null if none is frozen.
  const std::vector<bool>* frozen() const { return frozen_.empty() ? nullptr : &frozen_; }

  // Ranks must not draw the same noise words.
  uint64_t worker_seed() const;

  const Corpus corpus;
  const Options options;
  const Recipe recipe;
  const size_t workers;
  const bool in_lockstep;
  const Chunking work;  // One epoch's.
  const Checkpoint state;
  Model& model;
  Coordinator coordinator;
  // Whether `work` is as a run with other threads left it. A new job should take the next epoch.
  bool has_stale_chunks = false;

 protected:
  Job(const Setup& setup, const Chunking& work);

 private:
  std::vector<bool> frozen_;
};

// For the losses that slide a window over the text.
absl::StatusOr<std::unique_ptr<Job>> MakeTextJob(const Job::Setup& setup);
// For the multi-label loss, whose examples are the words.
absl::StatusOr<std::unique_ptr<Job>> MakeLabelJob(const Job::Setup& setup);

}  // namespace w2v
