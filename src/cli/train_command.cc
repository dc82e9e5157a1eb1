#include "base/status.h"
#include "cli/command.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "front/session.h"

namespace w2v::cli {
namespace {

class TrainCommand : public Command, private Front {
 public:
  explicit TrainCommand(Team* team) : team_(team) {}

  std::string_view usage() const override {
    return "Trains word vectors.\n\n"
           "usage: w2v-fast -input CORPUS... [-output VECTORS] [flags]\n"
           "       w2v-fast -resume CHECKPOINT\n"
           "       w2v-fast similar | analogy | eval | convert | cluster | plot | phrases -help\n"
           "       w2v-fast -version\n\n"
           "Defaults marked * change with -loss or -optimizer; a run starts by printing its own.\n";
  }

  OptionTable flags() override { return session_.flags(); }

  absl::Status Run(const Arguments& arguments) override {
    if (!arguments.operands.empty()) {
      return Invalid("unexpected '{}'; name the corpus with -input, or see -help for the commands",
                     arguments.operands.front());
    }
    return session_.Run(arguments.settings).status();
  }

 private:
  Console& console() override { return StandardError(); }
  Team* team() const override { return team_; }
  bool always_saves() const override { return true; }
  void SetAtStake(bool at_stake) override {
    // If another rank died while the first is still saving, MPI would end them all.
    if (at_stake || team_ == nullptr || team_->rank() == 0) DeferStopSignals(at_stake);
  }

  absl::StatusOr<Corpus> ReadCorpus(const Options& options, Reading reading) override {
    reading.map_files = true;  // ReportFileSignals turns SIGBUS into an error.
    return Corpus::Read(options, reading);
  }

  std::string HowToResume(const std::string& path, Missing missing) const override {
    return Format("w2v-fast -resume {}{}{}", ShellQuoted(path),
                  missing.corpus ? " -input CORPUS" : "", missing.output ? " -output FILE" : "");
  }

  absl::Status OnProgress(const Progress& progress) override {
    if (StopSignal() == 0 || progress.fraction == 1) return absl::OkStatus();
    return absl::CancelledError(Format("stopped at {:.1f}%", 100 * progress.fraction));
  }

  Team* team_;
  Session session_{*this};
};

}  // namespace

std::unique_ptr<Command> MakeTrainCommand(Team* team) {
  return std::make_unique<TrainCommand>(team);
}

}  // namespace w2v::cli
