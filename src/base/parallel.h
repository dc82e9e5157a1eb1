#pragma once

#include <atomic>
#include <cstddef>

#include <absl/status/status.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "base/chunking.h"
#include "base/interrupt.h"
#include "base/machine.h"

namespace w2v {

// Runs `work`, letting the TBB algorithms in it use UsableThreads(threads).
template <class Work>
auto WithThreads(int64_t threads, const Work& work) {
  return tbb::task_arena(UsableThreads(threads)).execute(work);
}

// Calls `produce(index)`, which returns a StatusOr, in parallel for each index below `count`, and
// `consume(index, value)` for one after another in order. Stops at an error.
template <class Produce, class Consume>
absl::Status MapInOrder(size_t count, const Produce& produce, const Consume& consume) {
  using Result = decltype(produce(count));
  size_t claimed = 0;
  size_t consumed = 0;
  absl::Status status;
  std::atomic<bool> failed = false;
  const auto claim = [&](tbb::flow_control& flow) {
    if (claimed == count || failed) flow.stop();
    return claimed++;
  };
  const auto finish = [&](Result result) {
    if (failed) return;
    status = result.ok() ? consume(consumed++, *std::move(result)) : result.status();
    failed = !status.ok();
  };
  tbb::parallel_pipeline(
      4 * static_cast<size_t>(tbb::this_task_arena::max_concurrency()),
      tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, claim) &
          tbb::make_filter<size_t, Result>(tbb::filter_mode::parallel,
                                           [&](size_t index) {
                                             AllowInterrupt();
                                             return produce(index);
                                           }) &
          tbb::make_filter<Result, void>(tbb::filter_mode::serial_in_order, finish));
  return status;
}

}  // namespace w2v
