#include <cstdio>
#include <cstdlib>
#include <exception>

#include "base/status.h"
#include "cli/command.h"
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
                                    {"phrases", &MakePhrasesCommand}}) {
    if (name != known) continue;
    words = words.subspan(1);
    return make();
  }
  return MakeTrainCommand();
}

absl::Status Run(std::span<const std::string_view> words) {
  if (const char* limit = std::getenv("W2V_SIMD"); limit != nullptr && *limit != '\0') {
    W2V_RETURN_IF_ERROR(UseInstructionSet(limit));
  }
  const bool bare = words.empty();
  const std::unique_ptr<Command> command = ChooseCommand(words);
  const OptionTable flags = command->flags();
  const std::string help = fmt::format("{}\n{}", command->usage(), DescribeFlags(flags));
  W2V_ASSIGN_OR_RETURN(const Arguments arguments, ParseFlags(words, flags));
  if (bare || arguments.help) {
    fmt::print("{}", help);
  } else if (arguments.version) {
    fmt::print("w2v-fast {} ({})\n", W2V_VERSION, InstructionSet());
  } else {
    W2V_RETURN_IF_ERROR(command->Run(arguments));
  }
  return std::fflush(stdout) == 0 ? absl::OkStatus() : SystemError("cannot write standard output");
}

int Fail(std::string_view message) {
  std::fflush(stdout);
  StandardError().Say(std::string("w2v-fast: ").append(message));
  RaiseStopSignal();
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace w2v::cli

int main(int argc, char** argv) try {
  w2v::cli::ReportFileSignals();
  const absl::Status status = w2v::cli::Run(std::vector<std::string_view>(argv + 1, argv + argc));
  return status.ok() ? EXIT_SUCCESS : w2v::cli::Fail(w2v::MessageOf(status));
} catch (const std::bad_alloc&) {
  return w2v::cli::Fail("out of memory");
} catch (const std::exception& error) {
  return w2v::cli::Fail(error.what());
}
