#include <cstdlib>

#include "cli/run.h"
#include "cli/signals.h"

namespace w2v::cli {
namespace {

// Takes a command's name from the front of `words`. With none there, it is training.
std::unique_ptr<Command> ChooseCommand(std::span<const std::string_view>& words) {
  const std::string_view name = words.empty() ? "" : words.front();
  for (const auto& [known, make] : {std::pair{"similar", &MakeSimilarCommand},
                                    {"analogy", &MakeAnalogyCommand},
                                    {"eval", &MakeEvalCommand},
                                    {"convert", &MakeConvertCommand},
                                    {"cluster", &MakeClusterCommand},
                                    {"plot", &MakePlotCommand},
                                    {"phrases", &MakePhrasesCommand}}) {
    if (name != known) continue;
    words = words.subspan(1);
    return make();
  }
  return MakeTrainCommand();
}

int Run(std::span<const std::string_view> words) {
  const std::unique_ptr<Command> command = ChooseCommand(words);
  const absl::Status status = RunCommand(*command, words);
  if (status.ok()) return EXIT_SUCCESS;
  ReportFailure(status);
  RaiseStopSignal();
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace w2v::cli

int main(int argc, char** argv) {
  return w2v::cli::Run(std::vector<std::string_view>(argv + 1, argv + argc));
}
