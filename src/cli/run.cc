#include "cli/run.h"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <print>

#include "base/status.h"
#include "cli/flags.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "w2v/instruction_set.h"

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
                                    {"phrases", &MakePhrasesCommand},
                                    {"walks", &MakeWalksCommand},
                                    {"infer", &MakeInferCommand}}) {
    if (name != known) continue;
    words = words.subspan(1);
    return make();
  }
  return MakeTrainCommand();
}

}  // namespace

absl::Status RunCommand(Command& command, std::span<const std::string_view> words) try {
  ReportFileSignals();
  if (const char* limit = std::getenv("W2V_SIMD"); limit != nullptr && *limit != '\0') {
    W2V_RETURN_IF_ERROR(UseInstructionSet(limit));
  }
  const OptionTable flags = command.flags();
  const std::string help = Format("{}\n{}", command.usage(), DescribeFlags(flags));
  W2V_ASSIGN_OR_RETURN(const Arguments arguments, ParseFlags(words, flags));
  if (words.empty() || arguments.help) {
    std::print("{}", help);
  } else if (arguments.version) {
    std::println("w2v-fast {} ({})", W2V_VERSION, InstructionSet());
  } else {
    W2V_RETURN_IF_ERROR(command.Run(arguments));
  }
  return std::fflush(stdout) == 0 ? absl::OkStatus() : SystemError("cannot write standard output");
} catch (const std::bad_alloc&) {
  return absl::ResourceExhaustedError("out of memory");
} catch (const std::exception& error) {
  return absl::InternalError(error.what());
}

void ReportFailure(const absl::Status& status) {
  std::fflush(stdout);
  StandardError().Say("w2v-fast: " + MessageOf(status));
}

int Main(std::span<const std::string_view> words) {
  const std::unique_ptr<Command> command = ChooseCommand(words);
  const absl::Status status = RunCommand(*command, words);
  if (status.ok()) return EXIT_SUCCESS;
  ReportFailure(status);
  RaiseStopSignal();
  return EXIT_FAILURE;
}

}  // namespace w2v::cli
