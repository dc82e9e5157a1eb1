#pragma once

#include <cstddef>

#include "train/executor.h"

namespace w2v {

// Each worker claims chunks at its own pace, and writes the shared rows with no lock.
class Hogwild : public Executor {
 public:
  explicit Hogwild(size_t workers) : workers_(workers) {}

  Division Divide(const Chunking& chunks, const Config& config, const Cursor& start) const override;
  // Only one worker gives the same result each time, so only then is an exact state worth a pause.
  bool pauses_for_checkpoints() const override { return workers_ == 1; }
  void Work(Job& job) override;

 private:
  size_t workers_;
};

}  // namespace w2v
