#pragma once

#include <cstddef>

#include "train/executor.h"

namespace w2v {

// Trains in rounds, so that the result does not depend on how threads are scheduled. In a round
// each worker trains one chunk on its own copies of the rows that it uses, while the model stands
// still. Then the copies are merged in the workers' order.
class Lockstep : public Executor {
 public:
  explicit Lockstep(size_t workers) : workers_(workers) {}

  Division Divide(const Chunking& chunks, const Config& config, const Cursor& start) const override;
  void Work(Job& job) override;

 private:
  size_t workers_;
};

}  // namespace w2v
