#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include <absl/status/statusor.h>

#include "train/executor.h"
#include "w2v/train.h"

namespace w2v {

using CorpusReader = std::function<absl::StatusOr<Corpus>(const Options&, const Reading&)>;

// One run: a task, the executor that runs it, and its state. Trainer is the public face of this,
// and describes the functions.
class Training {
 public:
  struct Setup {
    const Corpus& corpus;
    const Config& config;
    std::unique_ptr<Executor> executor = MakeLocalExecutor(config);
    // Unless it is empty, this reads the held-out text in place of Options::validate.
    CorpusReader read_held_out = {};
  };

  static absl::StatusOr<Training> Start(Setup setup);
  static absl::StatusOr<Training> Continue(Setup setup, const Checkpoint& earlier);
  // The setup's config comes from Config::Resumed.
  static absl::StatusOr<Training> Resume(Setup setup, Checkpoint stopped);

  // With `pauses`, the model stands still during the report that ends each epoch.
  absl::Status Run(const Trainer::Supervision& supervision, bool pauses = false);

  Checkpoint state() const { return state_; }
  bool kept_outputs() const { return kept_outputs_; }
  std::string_view task_name() const { return task_->name(); }

 private:
  Training(Checkpoint state, std::unique_ptr<Executor> executor)
      : state_(std::move(state)), executor_(std::move(executor)) {}

  static absl::StatusOr<Training> Create(Setup setup, Checkpoint state);
  // For a state that has not been trained yet.
  static absl::StatusOr<Training> CreateNew(Setup setup, const RunState* earlier);
  // The mean loss on the held-out text. An error from `go_on` stops it.
  absl::StatusOr<double> Measure(const std::function<absl::Status()>& go_on);

  Checkpoint state_;
  std::unique_ptr<Executor> executor_;
  std::unique_ptr<Task> task_;
  std::unique_ptr<Task> held_out_;  // May be null.
  bool kept_outputs_ = false;
};

}  // namespace w2v
