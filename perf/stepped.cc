// Shows what many cores would do on a machine with few: steps so many workers in turn, a tile each.
// usage: w2v-stepped -workers N -input CORPUS -output VECTORS [training flags]

#include <cstdlib>
#include <deque>
#include <print>

#include "base/status.h"
#include "cli/run.h"
#include "train/job.h"
#include "train/start.h"
#include "w2v/formats.h"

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

class SteppedCommand : public cli::Command {
 public:
  std::string_view usage() const override { return "usage: w2v-stepped -workers N [flags]\n"; }

  OptionTable flags() override {
    OptionTable table = TrainingOptions(options_);
    table.push_back({"workers", &workers_, "workers to step", 1, 1024});
    table.push_back({"turn", &turn_, "tiles in each turn; a longer one runs faster", 1, 1024});
    table.push_back({"output", &output_, "vector file"});
    return table;
  }

  absl::Status Run(const cli::Arguments& /*arguments*/) override {
    W2V_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Open(output_));
    W2V_ASSIGN_OR_RETURN(const Corpus corpus, Corpus::Read(options_));
    W2V_ASSIGN_OR_RETURN(const Checkpoint state, NewState(corpus, options_));
    W2V_ASSIGN_OR_RETURN(const auto job,
                         Job::Create({corpus, options_, static_cast<size_t>(workers_), state}));
    job->StartBiases();
    const uint64_t moves = Step(*job);
    W2V_RETURN_IF_ERROR(job->coordinator.status());
    std::println(
        "{:.2f} rows change cores for each trained word",
        static_cast<double>(moves) / static_cast<double>(job->coordinator.place().trained_items));
    W2V_ASSIGN_OR_RETURN(const Embeddings embeddings, state.Vectors());
    return SaveVectors(embeddings, FormatOfName(output_), file);
  }

 private:
  uint64_t Step(Job& job) const {
    uint64_t moves = 0;
    std::array<std::vector<uint32_t>, Model::kMatrices> last_users;
    std::deque<Traffic> traffic;
    std::vector<std::unique_ptr<Worker>> workers;
    while (workers.size() < job.workers) {
      Routers routers{};
      for (size_t index = 0; const Matrix* matrix : job.model.matrices()) {
        last_users[index].resize(matrix->rows());
        routers[index] = &traffic.emplace_back(*matrix, last_users[index], workers.size(), moves);
        ++index;
      }
      workers.push_back(job.MakeWorker(routers));
    }
    const auto finishes = [&](auto& worker) {
      for (int64_t tile = 0; tile < turn_; ++tile) {
        if (!worker->Step()) return true;
      }
      return false;
    };
    while (!workers.empty()) std::erase_if(workers, finishes);
    return moves;
  }

  Options options_;
  int64_t workers_ = 32;
  int64_t turn_ = 1;
  std::string output_;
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
