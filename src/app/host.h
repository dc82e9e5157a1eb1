#pragma once

#include <memory>
#include <optional>
#include <string>

#include <absl/status/statusor.h>

#include "app/console.h"
#include "train/training.h"
#include "w2v/train.h"

namespace w2v {

// What the user must name again to finish a run.
struct Missing {
  bool corpus = false;
  bool output = false;
};

// The program that a training run is part of: the command, its MPI build, or Python.
class Host {
 public:
  virtual ~Host() = default;

  virtual Console& console() = 0;
  // True if files are the only results, so a run that names no output or checkpoint gets them all
  // the same. False if the caller gets the model back.
  virtual bool always_saves() const = 0;
  // False if several processes share the run, and another of them reports and saves.
  virtual bool leads() const { return true; }
  virtual std::unique_ptr<Executor> MakeExecutor(const Config& config) {
    return MakeLocalExecutor(config);
  }
  // Adds to the summary of a finished run.
  virtual void DescribeRun(const Progress& /*last*/) {}
  // True if the corpus is a graph, though no flag says so.
  virtual bool has_graph() const { return false; }
  // A run to continue, as with -init.
  virtual std::optional<Checkpoint> earlier() { return std::nullopt; }
  virtual absl::StatusOr<Corpus> ReadCorpus(const Options& options, Reading reading) = 0;
  // Reads a held-out text that is not in the file of -validate. Empty if there is none.
  virtual CorpusReader held_out() { return {}; }
  // True from when there is a run to lose, until it is saved or saving could block for ever.
  virtual void SetAtStake(bool /*at_stake*/) {}
  // Gets the run before it is trained. Returns whether training should wait after each epoch, until
  // OnProgress has returned.
  virtual bool OnStart(const Checkpoint& /*state*/) { return false; }
  // kCancelled stops the run, and saves it. kAborted ends it early, as if it were done.
  virtual absl::Status OnProgress(const Progress& progress) = 0;
  // What to type to go on from the checkpoint at `path`.
  virtual std::string HowToResume(const std::string& path, Missing missing) const = 0;
};

}  // namespace w2v
