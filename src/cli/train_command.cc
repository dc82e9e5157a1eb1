#include "cli/train_command.h"

#include "base/status.h"
#include "cli/signals.h"
#include "cli/terminal.h"

namespace w2v::cli {

std::string_view TrainCommand::usage() const {
  return "Trains vectors of words, items, nodes or documents.\n\n"
         "usage: w2v-fast -input CORPUS... [-output VECTORS] [flags]\n"
         "       w2v-fast -graph EDGES... [-output VECTORS] [flags]\n"
         "       w2v-fast -resume CHECKPOINT\n"
         "       w2v-fast similar | analogy | eval | convert | cluster | plot | phrases | walks | "
         "infer -help\n"
         "       w2v-fast -version\n\n"
         "Defaults marked * change with -loss or -optimizer; a run starts by printing its own.\n";
}

absl::Status TrainCommand::Run(const Arguments& arguments) {
  if (!arguments.operands.empty()) {
    return Invalid("unexpected '{}'; name the corpus with -input, or see -help for the commands",
                   arguments.operands.front());
  }
  return session_.Run(arguments.settings).status();
}

Console& TrainCommand::console() { return StandardError(); }

void TrainCommand::SetAtStake(bool at_stake) { DeferStopSignals(at_stake); }

absl::StatusOr<Corpus> TrainCommand::ReadCorpus(const Options& options, Reading reading) {
  reading.map_files = true;  // ReportFileSignals turns SIGBUS into an error.
  return Read(options, reading);
}

std::string TrainCommand::HowToResume(const std::string& path, Missing missing) const {
  return Format("w2v-fast -resume {}{}{}", ShellQuoted(path),
                missing.corpus ? " -input CORPUS" : "", missing.output ? " -output FILE" : "");
}

absl::Status TrainCommand::OnProgress(const Progress& progress) {
  if (StopSignal() == 0 || progress.fraction == 1) return absl::OkStatus();
  return absl::CancelledError(Format("stopped at {:.1f}%", 100 * progress.fraction));
}

std::unique_ptr<Command> MakeTrainCommand() { return std::make_unique<TrainCommand>(); }

}  // namespace w2v::cli
