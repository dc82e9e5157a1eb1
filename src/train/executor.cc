#include "train/executor.h"

#include <exception>
#include <thread>

#include <absl/cleanup/cleanup.h>

#include "base/parallel.h"
#include "base/status.h"
#include "train/hogwild.h"
#include "train/lockstep.h"

namespace w2v {

std::unique_ptr<Executor> MakeLocalExecutor(const Config& config) {
  const auto workers = static_cast<size_t>(config.recipe.workers);
  if (config.options.deterministic && workers > 1) return std::make_unique<Lockstep>(workers);
  return std::make_unique<Hogwild>(workers);
}

void RunSegment(Executor& executor, Job& job, const ProgressCallback& on_progress) {
  const std::jthread pool([&] {
    StopOnException(job.coordinator,
                    [&] { WithThreads(job.config.recipe.threads, [&] { executor.Work(job); }); });
  });
  const absl::Cleanup end_if_callback_throws = [&] { job.coordinator.EndSegment(); };
  job.coordinator.Supervise(on_progress).IgnoreError();
}

void StopOnException(Coordinator& coordinator, const std::function<void()>& work) try {
  work();
} catch (const std::bad_alloc&) {
  coordinator.Stop(absl::ResourceExhaustedError("out of memory"));
} catch (const absl::BadStatusOrAccess& error) {
  coordinator.Stop(error.status());
} catch (const std::exception& error) {
  coordinator.Stop(absl::InternalError(Format("a worker failed: {}", error.what())));
}

}  // namespace w2v
