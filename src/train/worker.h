#pragma once

#include <cstdint>
#include <optional>

#include "base/random.h"
#include "train/coordinator.h"

namespace w2v {

// Claims chunks and trains them. The random numbers of a chunk depend only on the assignment,
// never on which worker takes it.
class Worker {
 public:
  Worker(Coordinator& coordinator, uint64_t seed) : coordinator_(coordinator), seed_(seed) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  // Does a tile or so of work, or moves to the next chunk. False when the run is over.
  bool Step();
  // For those who claim chunks themselves: trains a whole one.
  ChunkResult Train(const Assignment& assignment);
  // After the last chunk.
  virtual void End() {}

 protected:
  virtual void Begin(const Assignment& assignment) = 0;
  // False when the chunk is done.
  virtual bool Advance() = 0;

  Coordinator& coordinator_;
  // Both start afresh with each chunk.
  Random random_{0};
  ChunkResult result_;

 private:
  void Start(const Assignment& assignment);

  uint64_t seed_;
  std::optional<Assignment> assignment_;
};

}  // namespace w2v
