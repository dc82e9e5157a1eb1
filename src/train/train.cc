#include "w2v/train.h"

#include <exception>
#include <functional>
#include <thread>

#include <absl/cleanup/cleanup.h>

#include "base/parallel.h"
#include "base/status.h"
#include "train/job.h"
#include "train/worker.h"

namespace w2v {
namespace {

void Work(Job& job) try {
  const std::unique_ptr<Worker> worker = job.MakeWorker();
  while (worker->Step()) {
  }
} catch (const std::exception& error) {
  job.coordinator.Stop(absl::InternalError(fmt::format("a worker failed: {}", error.what())));
}

void RunWorkers(Job& job, int count) {
  WithThreads(count, [&] {
    tbb::parallel_for(
        0, count, [&](int /*worker*/) { Work(job); }, tbb::simple_partitioner());
  });
}

// The calling thread coordinates, so that the callback runs where its author expects.
absl::Status Run(Job& job, int workers, const ProgressCallback& on_progress) {
  const std::jthread pool(RunWorkers, std::ref(job), workers);
  const absl::Cleanup stop_if_callback_throws = [&] {
    job.coordinator.Stop(absl::CancelledError());
  };
  return job.coordinator.Supervise(on_progress);
}

}  // namespace

absl::StatusOr<Embeddings> Train(const Corpus& corpus, const Options& options,
                                 const ProgressCallback& on_progress) {
  const int workers = Recipe(options).threads;
  W2V_ASSIGN_OR_RETURN(const auto job, Job::Create(corpus, options, static_cast<size_t>(workers)));
  W2V_RETURN_IF_ERROR(Run(*job, workers, on_progress));
  return job->TakeEmbeddings();
}

}  // namespace w2v
