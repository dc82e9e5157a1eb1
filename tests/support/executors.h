#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "support/support.h"
#include "train/hogwild.h"
#include "train/training.h"

namespace w2v::test {

// Runs as a machine with that many cores would: each worker takes one step in turn.
class InTurns : public Hogwild {
 public:
  using Hogwild::Hogwild;

  void Work(Job& job) override {
    std::vector<std::unique_ptr<Worker>> workers;
    while (workers.size() < job.division.workers) workers.push_back(job.MakeWorker());
    while (!workers.empty()) std::erase_if(workers, [](auto& worker) { return !worker->Step(); });
  }
};

// Runs as the command does, but is stopped once this share of the run's chunks is claimed. It does
// not depend on timing, as a stop from the progress callback does.
class StopsAt : public Executor {
 public:
  StopsAt(double share, const Config& config) : share_(share), usual_(MakeLocalExecutor(config)) {}

  Division Divide(const Chunking& chunks, const Config& config,
                  const Cursor& start) const override {
    return usual_->Divide(chunks, config, start);
  }

  void Work(Job& job) override {
    job.coordinator.StartSegment(share_);
    usual_->Work(job);
    job.coordinator.Stop(absl::CancelledError());
  }

 private:
  double share_;
  std::unique_ptr<Executor> usual_;
};

// Trains a run up to this share of it, saves it, and returns it as it is loaded again.
inline Checkpoint TrainUntil(double share, const Corpus& corpus, const Checkpoint& state) {
  const Config config = StateOf(state).config;
  Training training =
      Get(Training::Resume({corpus, config, std::make_unique<StopsAt>(share, config)}, state));
  EXPECT_EQ(training.Run({}), absl::CancelledError());
  const Folder folder;
  OutputFile file = Get(OutputFile::Open(folder / "c"));
  EXPECT_EQ(state.Save(file), absl::OkStatus());
  return Get(Checkpoint::Load(file.path()));
}

}  // namespace w2v::test
