#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <absl/status/status.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "base/status.h"

namespace w2v {

// Other threads work on one batch of items while this one reads and unpacks the next. Unlike a
// pipeline, it leaves the reading on the caller's thread.
template <class Item>
class Batches {
 public:
  using Step = std::function<absl::Status(std::span<Item> batch)>;

  // Each batch goes to `work` on any thread, and then to `finish` on the caller's. Both get the
  // batches in order.
  explicit Batches(Step work, Step finish = {})
      : work_(std::move(work)), finish_(std::move(finish)) {}
  Batches(const Batches&) = delete;
  Batches& operator=(const Batches&) = delete;
  ~Batches() {
    // After an error, the last batch may still be under way, and its own failure adds nothing.
    try {
      tasks_.wait();
    } catch (...) {  // NOLINT(bugprone-empty-catch)
    }
  }

  absl::Status Add(Item item) {
    filling_.push_back(std::move(item));
    return filling_.size() < size_ ? absl::OkStatus() : Advance();
  }

  // Sees all the items through.
  absl::Status Flush() {
    W2V_RETURN_IF_ERROR(Advance());
    return Advance();
  }

 private:
  absl::Status Advance() {
    tasks_.wait();
    W2V_RETURN_IF_ERROR(worked_);
    std::vector<Item> done = std::exchange(working_, std::exchange(filling_, {}));
    if (!working_.empty()) tasks_.run([this] { worked_ = work_(working_); });
    return finish_ && !done.empty() ? finish_(done) : absl::OkStatus();
  }

  Step work_;
  Step finish_;
  // An item may hold a mapping, and a process has only so many.
  size_t size_ = std::min(32 * tbb::this_task_arena::max_concurrency(), 4096);
  std::vector<Item> filling_;
  std::vector<Item> working_;
  absl::Status worked_;
  tbb::task_group tasks_;
};

}  // namespace w2v
