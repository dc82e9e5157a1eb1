#include "app/paths.h"
#include "app/summary.h"
#include "base/status.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "w2v/corpus.h"

namespace w2v::cli {
namespace {

class WalksCommand : public Command {
 public:
  std::string_view usage() const override {
    return "Writes the walks that training on a graph would make, one on each line.\n\n"
           "usage: w2v-fast walks -graph EDGES... [-output TEXT] [flags]\n";
  }

  OptionTable flags() override {
    OptionTable table = WalkOptions(options_);
    table.insert(table.begin() + 1, {{"output", &output_, "file for the walks"},
                                     {"debug", &debug_, "0 prints only warnings"}});
    return table;
  }

  absl::Status Run(const Arguments& arguments) override {
    if (!arguments.operands.empty() || options_.inputs.empty() || options_.walks == 0)
      return Invalid("name the edges with -graph, and ask for at least one walk");
    W2V_RETURN_IF_ERROR(CheckPathsDiffer({{{"-output", output_}}}, PathsRead(options_)));
    W2V_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Open(output_));
    W2V_ASSIGN_OR_RETURN(const Corpus graph, Corpus::Read(options_, {.map_files = true}));
    WarnOfOddities(graph.oddities(), StandardError());
    if (debug_ > 0) DescribeCorpus(graph, options_, StandardError());
    return SaveWalks(graph, options_, file);
  }

 private:
  Options options_ = Options::ForGraph();
  std::string output_ = "-";
  int64_t debug_ = 2;
};

}  // namespace

std::unique_ptr<Command> MakeWalksCommand() { return std::make_unique<WalksCommand>(); }

}  // namespace w2v::cli
