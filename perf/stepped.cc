// Shows what many cores would do on a machine with few: steps so many workers in turn, a tile each.
// usage: w2v-stepped -workers N -input CORPUS -output VECTORS [training flags] [tuning flags]

#include <cstdlib>
#include <deque>
#include <print>
#include <ranges>

#include "app/export.h"
#include "base/status.h"
#include "cli/run.h"
#include "train/hogwild.h"
#include "train/training.h"
#include "tuning_flags.h"

namespace w2v {
namespace {

// Counts the times that a worker uses a shared row which another used last.
class Traffic : public RowRouter {
 public:
  Traffic(const Matrix& shared, std::vector<uint32_t>& last_user, uint32_t worker, uint64_t& moves)
      : shared_(shared), last_user_(last_user), worker_(worker), moves_(moves) {}

  float* Route(size_t row, float* values) override {
    if (values == shared_[row].data() && std::exchange(last_user_[row], worker_) != worker_)
      ++moves_;
    return values;
  }

 private:
  const Matrix& shared_;
  std::vector<uint32_t>& last_user_;
  uint32_t worker_;
  uint64_t& moves_;
};

class Stepped : public Hogwild {
 public:
  Stepped(size_t workers, int64_t tiles_in_turn)
      : Hogwild(workers), tiles_in_turn_(tiles_in_turn) {}

  void Work(Job& job) override {
    std::vector<std::vector<uint32_t>> last_users;
    last_users.reserve(job.model.tables.size());
    for (const Table& table : job.model.tables) last_users.emplace_back(table.rows.rows());
    std::deque<Traffic> traffic;
    std::vector<std::unique_ptr<Worker>> workers;
    while (workers.size() < job.division.workers) {
      Routers routers;
      for (const auto [table, users] : std::views::zip(job.model.tables, last_users))
        routers.push_back(&traffic.emplace_back(table.rows, users, workers.size(), moves));
      workers.push_back(job.MakeWorker(routers));
    }
    const auto finishes = [&](auto& worker) {
      for (int64_t tile = 0; tile < tiles_in_turn_; ++tile) {
        if (!worker->Step()) return true;
      }
      return false;
    };
    while (!workers.empty()) std::erase_if(workers, finishes);
  }

  uint64_t moves = 0;

 private:
  int64_t tiles_in_turn_;
};

class SteppedCommand : public cli::Command {
 public:
  std::string_view usage() const override { return "usage: w2v-stepped -workers N [flags]\n"; }

  OptionTable flags() override {
    OptionTable table = TrainingOptions(options_);
    table.push_back({"workers", &workers_, "workers to step", 1, 1024});
    table.push_back({"turn", &turn_,
                     "tiles in each turn; a longer one runs faster; 0 runs as w2v-fast does", 0,
                     1024});
    table.push_back({"output", &output_, "vector file"});
    table.push_back({"debug", &debug_, "0 prints nothing"});
    table.append_range(vectors_.flags());
    table.append_range(TuningFlags(tuning_));
    return table;
  }

  absl::Status Run(const cli::Arguments& /*arguments*/) override {
    W2V_ASSIGN_OR_RETURN(Config config, Config::Resolve(options_));
    config.tuning = tuning_;
    W2V_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Open(output_));
    W2V_ASSIGN_OR_RETURN(const Corpus corpus, Corpus::Read(options_));
    auto stepped = std::make_unique<Stepped>(workers_, turn_);
    const uint64_t& moves = stepped->moves;
    Training::Setup setup{corpus, config};
    if (turn_ > 0) setup.executor = std::move(stepped);
    W2V_ASSIGN_OR_RETURN(Training training, Training::Start(std::move(setup)));
    W2V_RETURN_IF_ERROR(training.Run({}));
    const Checkpoint state = training.state();
    if (turn_ > 0 && debug_ > 0) {
      std::println(
          "{:.2f} rows change cores for each trained word",
          static_cast<double>(moves) / static_cast<double>(StateOf(state).cursor.trained_items));
    }
    W2V_ASSIGN_OR_RETURN(const Embeddings embeddings, state.Vectors(vectors_.which));
    return vectors_.Save(embeddings, state, file, 0);
  }

 private:
  Options options_;
  Tuning tuning_;
  int64_t workers_ = 32;
  int64_t turn_ = 1;
  int64_t debug_ = 1;
  std::string output_;
  Export vectors_;
};

}  // namespace
}  // namespace w2v

int main(int argc, char** argv) {
  w2v::SteppedCommand command;
  const absl::Status status =
      w2v::cli::RunCommand(command, std::vector<std::string_view>(argv + 1, argv + argc));
  if (!status.ok()) w2v::cli::ReportFailure(status);
  return status.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}
