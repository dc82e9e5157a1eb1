#pragma once

#include <cstddef>
#include <mutex>

#include <absl/status/status.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "base/cores.h"

namespace w2v {

// Runs `work`, letting the TBB algorithms in it use UsableThreads(threads).
template <class Work>
auto WithThreads(int threads, const Work& work) {
  return tbb::task_arena(UsableThreads(threads)).execute(work);
}

// Calls `step(0)` to `step(count - 1)` in parallel, stopping at an error.
template <class Step>
absl::Status TryEach(size_t count, const Step& step) {
  absl::Status first_error;
  std::mutex mutex;
  tbb::task_group_context context;
  const auto try_step = [&](size_t index) {
    const absl::Status status = step(index);
    if (status.ok()) return;
    context.cancel_group_execution();
    const std::scoped_lock lock(mutex);
    first_error.Update(status);
  };
  tbb::parallel_for(size_t{0}, count, try_step, context);
  return first_error;
}

constexpr size_t DivideUp(size_t amount, size_t unit) { return (amount + unit - 1) / unit; }

}  // namespace w2v
