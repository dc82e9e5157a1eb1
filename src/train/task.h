#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "model/state.h"
#include "train/worker.h"
#include "w2v/corpus.h"

namespace w2v {

// What a run learns, and from which examples. It knows nothing of how its workers are run.
class Task {
 public:
  virtual ~Task() = default;

  // For the summary, such as "skip-gram".
  virtual std::string_view name() const = 0;
  // One epoch's items. If the loss works on copies, an executor may take smaller chunks.
  virtual Chunking chunks() const = 0;
  // How often one epoch uses each row. Rows that have no number are never copied.
  virtual RowNumbers Uses(const Model& model) const { return RowNumbers(model.tables.size()); }
  // For a new run: sets the biases to what the counts suggest.
  virtual void StartBiases(Model& model) const = 0;
  // It is called on many threads at once.
  virtual std::unique_ptr<Worker> MakeWorker(Worker::Setup setup) const = 0;
  // A task that measures the loss on another text with the same words, and moves no row.
  virtual absl::StatusOr<std::unique_ptr<Task>> ForHeldOut(const Corpus& /*text*/) const {
    return absl::InvalidArgumentError("this loss cannot be measured on held-out text");
  }
};

// How to train on one kind of examples.
struct TaskKind {
  // The model's tables. They have room for the keys of `earlier` too, unless that is null.
  std::vector<TableShape> (*tables)(const Corpus& corpus, const Config& config,
                                    const RunState* earlier);
  // The state has those tables, and must outlive the task.
  absl::StatusOr<std::unique_ptr<Task>> (*make)(const Corpus& corpus, RunState& state);
};

TaskKind WindowTaskKind();
TaskKind LabelTaskKind();

inline TaskKind TaskKindOf(const Config& config) {
  return config.loss().examples == Examples::kWindows ? WindowTaskKind() : LabelTaskKind();
}

}  // namespace w2v
