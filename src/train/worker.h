#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "base/random.h"
#include "model/replica.h"
#include "train/coordinator.h"

namespace w2v {

// Claims chunks and trains them. The random numbers of a chunk depend only on the assignment,
// never on which worker takes it.
class Worker {
 public:
  struct Setup {
    Coordinator& coordinator;
    ModelView model;
    uint64_t seed;
  };

  explicit Worker(Setup setup)
      : coordinator_(setup.coordinator), model_(std::move(setup.model)), seed_(setup.seed) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  // Does a tile or so of work, or moves to the next chunk. False when the segment is over.
  bool Step();
  // Trains a whole chunk, for an executor that claims them itself.
  ChunkResult Train(const Assignment& assignment);
  // Call it after the last Train.
  void End() { model_.MergeAll(); }

 protected:
  virtual void Begin(const Assignment& assignment) = 0;
  // False when the chunk is done.
  virtual bool Advance() = 0;

  Coordinator& coordinator_;
  ModelView model_;
  // Both start afresh with each chunk.
  Random random_{0};
  ChunkResult result_;

 private:
  void Start(const Assignment& assignment);

  uint64_t seed_;
  std::optional<Assignment> assignment_;
};

}  // namespace w2v
