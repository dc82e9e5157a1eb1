#include "distributed/distributed_executor.h"

#include <algorithm>
#include <ranges>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

namespace w2v {

Division DistributedExecutor::Divide(const Chunking& chunks, const Config& config,
                                     const Cursor& start) const {
  // With several chunks for each worker in a round, few workers wait at its end.
  constexpr size_t kChunksPerWorker = 8;
  const auto workers = static_cast<size_t>(config.recipe.workers);
  const size_t items_per_round =
      chunks.items * config.recipe.epochs / RowExchange::RoundsInRun(ranks_.size(), config.tuning);
  Division division{.work = Shortened(chunks, items_per_round / (kChunksPerWorker * workers)),
                    .workers = workers,
                    .stream = ranks_.rank(),
                    .start = start};
  if (start.shares.size() == ranks_.size()) division.start.position = start.shares[ranks_.rank()];
  return division;
}

void DistributedExecutor::Work(Job& job) {
  Coordinator& coordinator = job.coordinator;
  const auto rounds =
      static_cast<double>(RowExchange::RoundsInRun(ranks_.size(), job.config.tuning));
  if (!rows_) {
    // The other shards are taken to use the rows as this one does.
    const size_t items = job.division.work.items;
    const double shards = static_cast<double>(ranks_.Sum(items)) / static_cast<double>(items);
    RowNumbers loads = job.Loads();
    for (double& load : std::views::join(loads)) load *= shards;
    rows_ = std::make_unique<RowExchange>(job.model, std::move(loads), ranks_, job.config.tuning);
    round_ = static_cast<size_t>(job.division.start.fraction * rounds);
  }
  std::vector<std::unique_ptr<Worker>> workers(job.division.workers);
  const auto each_worker = [&](const auto& work) {
    tbb::parallel_for(
        size_t{0}, workers.size(), [&](size_t index) { work(workers[index]); },
        tbb::static_partitioner());
  };
  each_worker([&](auto& worker) { worker = job.MakeWorker(rows_->routers()); });
  do {
    const double until = static_cast<double>(++round_) / rounds;
    each_worker([&](auto& worker) {
      while (const auto assignment = coordinator.Claim(until))
        coordinator.Finish(*assignment, worker->Train(*assignment));
    });
    rows_->ExchangeDue(round_);
  } while (Agree(coordinator) == Report::kGoingOn);
  for (const auto& worker : workers) worker->End();
  rows_->ExchangeAll();
  coordinator.EndSegment();
}

Cursor DistributedExecutor::Settle(Job& job) {
  // A stop can come after the segment's last round.
  Agree(job.coordinator);
  Cursor cursor = job.coordinator.cursor();
  cursor.shares = ranks_.Gather(cursor.position);
  // The run is finished only when every rank is.
  cursor.fraction = std::ranges::min(ranks_.Gather(cursor.fraction));
  return cursor;
}

DistributedExecutor::Report DistributedExecutor::Agree(Coordinator& coordinator) {
  Report own = coordinator.cursor().fraction == 1 ? Report::kFinished
               : coordinator.SegmentIsClaimed()   ? Report::kPaused
                                                  : Report::kGoingOn;
  if (const absl::Status status = coordinator.status(); !status.ok())
    own = absl::IsOutOfRange(status) ? Report::kDiverged : Report::kStopped;
  const Report all = std::ranges::max(ranks_.Gather(own));
  if (all == Report::kStopped) coordinator.Stop(absl::CancelledError("stopped"));
  if (all == Report::kDiverged) coordinator.Stop(coordinator.divergence());
  return all;
}

}  // namespace w2v
