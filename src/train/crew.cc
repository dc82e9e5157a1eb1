#include "train/crew.h"

#include <exception>
#include <thread>

#include <absl/cleanup/cleanup.h>

#include "base/parallel.h"
#include "base/status.h"

namespace w2v {
namespace {

void StopOnException(Coordinator& coordinator, const std::function<void()>& work) try {
  work();
} catch (const std::bad_alloc&) {
  coordinator.Stop(absl::ResourceExhaustedError("out of memory"));
} catch (const absl::BadStatusOrAccess& error) {
  coordinator.Stop(error.status());
} catch (const std::exception& error) {
  coordinator.Stop(absl::InternalError(Format("a worker failed: {}", error.what())));
}

}  // namespace

absl::Status RunLeg(Coordinator& coordinator, int threads, const std::function<void()>& work,
                    const ProgressCallback& on_progress) {
  {
    const std::jthread pool(
        [&] { StopOnException(coordinator, [&] { WithThreads(threads, work); }); });
    const absl::Cleanup end_if_callback_throws = [&] { coordinator.EndLeg(); };
    coordinator.Supervise(on_progress).IgnoreError();
  }
  return coordinator.status();
}

void WorkFreely(Coordinator& coordinator, size_t workers,
                const std::function<std::unique_ptr<Worker>()>& make_worker) {
  const auto work = [&] {
    const std::unique_ptr<Worker> worker = make_worker();
    while (worker->Step()) {
    }
  };
  tbb::parallel_for(
      size_t{0}, workers, [&](size_t /*index*/) { StopOnException(coordinator, work); },
      tbb::simple_partitioner());
}

}  // namespace w2v
