#include "train/team_run.h"

#include <algorithm>
#include <ranges>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

#include "corpus/shards.h"

namespace w2v {
namespace {

// What a rank tells the others after a round. The last of these that any has decides.
enum Report : char { kFinished, kGoingOn, kPaused, kStopped, kDiverged };

}  // namespace

TeamRun::TeamRun(Job& job, Team& team)
    : job_(job),
      team_(team),
      rows_(job.model, job.Loads(), team),
      rounds_(RowExchange::RoundsInRun(team.size())),
      round_(static_cast<size_t>(job.state.fraction() * static_cast<double>(rounds_))) {}

void TeamRun::WorkLeg() {
  Coordinator& coordinator = job_.coordinator;
  const uint64_t chunks = job_.recipe.epochs * job_.work.chunks();
  std::vector<std::unique_ptr<Worker>> workers(job_.workers);
  const auto each_worker = [&](const auto& work) {
    tbb::parallel_for(
        size_t{0}, workers.size(), [&](size_t index) { work(workers[index]); },
        tbb::static_partitioner());
  };
  each_worker([&](auto& worker) { worker = job_.MakeWorker(rows_.routers()); });
  do {
    const uint64_t until = chunks * std::min(++round_, rounds_) / rounds_;
    each_worker([&](auto& worker) {
      while (const auto assignment = coordinator.Claim(until))
        coordinator.Finish(*assignment, worker->Train(*assignment));
    });
    rows_.ExchangeDue(round_);
  } while (AgreeToGoOn());
  for (const auto& worker : workers) worker->End();
  rows_.ExchangeAll();
  coordinator.EndLeg();
}

absl::Status TeamRun::Agree(Place& place) {
  AgreeToGoOn();
  for (const auto [chunks, items, items_per_chunk] :
       std::views::zip(GatherNumbers(place.chunks, team_), GatherNumbers(place.work.items, team_),
                       GatherNumbers(place.work.items_per_chunk, team_))) {
    place.ranks.push_back({chunks, {items, items_per_chunk}});
  }
  return job_.coordinator.status();
}

bool TeamRun::AgreeToGoOn() {
  Coordinator& coordinator = job_.coordinator;
  const absl::Status status = coordinator.status();
  char report = coordinator.place().fraction == 1 ? kFinished
                : coordinator.LegIsClaimed()      ? kPaused
                                                  : kGoingOn;
  if (!status.ok()) report = absl::IsOutOfRange(status) ? kDiverged : kStopped;
  std::vector<std::string> reports;
  team_.Share({&report, 1}, reports);
  report = std::ranges::max(reports).front();
  if (report == kStopped) coordinator.Stop(absl::CancelledError("stopped"));
  if (report == kDiverged) coordinator.Stop(coordinator.Diverged());
  finished_ = report == kFinished;
  return report == kGoingOn;
}

}  // namespace w2v
