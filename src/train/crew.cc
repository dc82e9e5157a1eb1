#include "train/crew.h"

#include <exception>
#include <thread>

#include <absl/cleanup/cleanup.h>

#include "base/parallel.h"
#include "base/status.h"

namespace w2v {

absl::Status RunCrew(Coordinator& coordinator, size_t workers,
                     const std::function<std::unique_ptr<Worker>()>& make_worker,
                     const ProgressCallback& on_progress) {
  const auto work = [&](size_t /*index*/) {
    try {
      const std::unique_ptr<Worker> worker = make_worker();
      while (worker->Step()) {
      }
    } catch (const std::exception& error) {
      coordinator.Stop(absl::InternalError(fmt::format("a worker failed: {}", error.what())));
    }
  };
  const std::jthread pool([&] {
    WithThreads(static_cast<int64_t>(workers),
                [&] { tbb::parallel_for(size_t{0}, workers, work, tbb::simple_partitioner()); });
  });
  const absl::Cleanup end_if_callback_throws = [&] { coordinator.EndLeg(); };
  return coordinator.Supervise(on_progress);
}

}  // namespace w2v
