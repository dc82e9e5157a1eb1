#include "train/hogwild.h"

#include <algorithm>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

namespace w2v {

Division Hogwild::Divide(const Chunking& chunks, const Config& /*config*/,
                         const Cursor& start) const {
  // More workers than chunks would train the same items at once.
  return {.work = chunks, .workers = std::min(workers_, chunks.chunks()), .start = start};
}

void Hogwild::Work(Job& job) {
  const auto work = [&] {
    const std::unique_ptr<Worker> worker = job.MakeWorker();
    while (worker->Step()) {
    }
  };
  tbb::parallel_for(
      size_t{0}, job.division.workers,
      [&](size_t /*index*/) { StopOnException(job.coordinator, work); }, tbb::simple_partitioner());
}

}  // namespace w2v
