#include <chrono>
#include <climits>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include <mpi.h>

#include "base/status.h"
#include "cli/run.h"
#include "cli/train_command.h"
#include "distributed/distributed_executor.h"
#include "distributed/shards.h"

namespace w2v {
namespace {

// MPI's own errors end the job, as they do by default.
class World : public Communicator {
 public:
  World() {
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &thread_level_);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  // Exchanges are made by one thread at a time, but not always the same one.
  absl::Status CheckThreadLevel() const {
    if (thread_level_ >= MPI_THREAD_SERIALIZED) return absl::OkStatus();
    return Invalid(
        "this MPI library was built without MPI_THREAD_SERIALIZED, which training needs");
  }

  size_t rank() const override { return rank_; }
  size_t size() const override { return size_; }

 private:
  void Transfer(std::span<const std::string_view> parts, std::span<std::string> received) override {
    std::vector<MPI_Request> sends(size_, MPI_REQUEST_NULL);
    // Each rank starts with another, so that no link is asked for everything at once.
    for (int step = 1; step < size_; ++step) {
      const int to = (rank_ + step) % size_;
      if (parts[to].size() > INT_MAX)
        throw std::length_error("a message is over 2 GB; use more ranks");
      MPI_Isend(parts[to].data(), static_cast<int>(parts[to].size()), MPI_BYTE, to, 0,
                MPI_COMM_WORLD, &sends[to]);
    }
    received[rank_] = parts[rank_];
    for (int step = 1; step < size_; ++step) {
      const int from = (rank_ + size_ - step) % size_;
      MPI_Status message{};
      int bytes = 0;
      MPI_Probe(from, 0, MPI_COMM_WORLD, &message);
      MPI_Get_count(&message, MPI_BYTE, &bytes);
      received[from].resize(bytes);
      MPI_Recv(received[from].data(), bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Waitall(size_, sends.data(), MPI_STATUSES_IGNORE);
  }

  int thread_level_ = 0;
  int rank_ = 0;
  int size_ = 0;
};

class DistributedCommand : public cli::TrainCommand {
 public:
  explicit DistributedCommand(Communicator& ranks) : ranks_(ranks) {}

 private:
  bool leads() const override { return ranks_.rank() == 0; }

  absl::StatusOr<Corpus> Read(const Options& options, const Reading& reading) override {
    return ReadShard(options, reading, ranks_);
  }

  std::unique_ptr<Executor> MakeExecutor(const Config& /*config*/) override {
    return std::make_unique<DistributedExecutor>(ranks_);
  }

  void SetAtStake(bool at_stake) override {
    // If another rank died while the first is still saving, MPI would end them all.
    if (at_stake || leads()) TrainCommand::SetAtStake(at_stake);
  }

  void DescribeRun(const Progress& last) override {
    console().Say(
        Format("Rank 0 of {} sent {} MB, or {:.1f} bytes for each of its words", ranks_.size(),
               Grouped(ranks_.bytes_sent() >> 20),
               static_cast<double>(ranks_.bytes_sent()) / static_cast<double>(last.tokens)));
  }

  Communicator& ranks_;
};

int Run(std::span<const std::string_view> words) {
  World world;
  // Only the first rank has anything to print there, such as the help.
  if (world.rank() > 0 && std::freopen("/dev/null", "w", stdout) == nullptr) return EXIT_FAILURE;
  absl::Status status = world.CheckThreadLevel();
  DistributedCommand command(world);
  if (status.ok()) status = cli::RunCommand(command, words);
  // The ranks stop a run together, and the others must let the first save it.
  if (!status.ok() && !absl::IsCancelled(status)) {
    // Most errors happen on every rank. The first to report one ends the others, so they wait.
    if (world.rank() > 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(2000 + 100 * world.rank()));
    cli::ReportFailure(world.rank() == 0 ? status
                                         : Invalid("rank {}: {}", world.rank(), MessageOf(status)));
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
  if (!status.ok() && world.rank() == 0) cli::ReportFailure(status);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return status.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace w2v

int main(int argc, char** argv) {
  return w2v::Run(std::vector<std::string_view>(argv + 1, argv + argc));
}
