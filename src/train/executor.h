#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>

#include <absl/status/status.h>

#include "train/job.h"

namespace w2v {

// A way to run a job's workers. One executor serves one job.
class Executor {
 public:
  virtual ~Executor() = default;

  // `chunks` are the task's own, and `start` is where the run stands.
  virtual Division Divide(const Chunking& chunks, const Config& config,
                          const Cursor& start) const = 0;
  // Whether a checkpoint must wait for the end of a segment. If not, workers go on while it is
  // written.
  virtual bool pauses_for_checkpoints() const { return true; }
  // Trains until the coordinator's segment is over. It may use the threads of the present arena.
  virtual void Work(Job& job) = 0;
  // Called after each segment. Returns where the whole run stands.
  virtual Cursor Settle(Job& job) { return job.coordinator.cursor(); }
};

// For a run in one process: in lockstep if it must be deterministic, and otherwise Hogwild.
std::unique_ptr<Executor> MakeLocalExecutor(const Config& config);

// Runs the coordinator's segment on other threads. The calling one supervises, so that the callback
// runs where its author expects. An error is left in the coordinator.
void RunSegment(Executor& executor, Job& job, const ProgressCallback& on_progress);

// Runs `work`. An exception from it stops the run.
void StopOnException(Coordinator& coordinator, const std::function<void()>& work);

// The same items in chunks of at most this size, unless that is too small to be worth claiming.
inline Chunking Shortened(const Chunking& chunks, size_t most) {
  return {chunks.items, std::min(chunks.items_per_chunk, std::max<size_t>(32, most))};
}

}  // namespace w2v
