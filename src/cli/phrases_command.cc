#include <optional>

#include "app/paths.h"
#include "app/summary.h"
#include "base/status.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "w2v/corpus.h"

namespace w2v::cli {
namespace {

class PhrasesCommand : public Command {
 public:
  PhrasesCommand() { options_.phrases = 1; }

  std::string_view usage() const override {
    return "Joins words that belong together, as in new_york, and keeps the text's lines.\n\n"
           "usage: w2v-fast phrases -input CORPUS... [-output TEXT] [flags]\n";
  }

  OptionTable flags() override {
    OptionTable table = PhraseOptions(options_);
    table.insert(
        table.begin() + 1,
        {{"output", &output_, "the joined text; by default standard output, unless -save-phrases"},
         {"save-phrases", &save_phrases_, "write the table of phrases here"},
         {"debug", &debug_, "0 prints only warnings"}});
    return table;
  }

  absl::Status Run(const Arguments& arguments) override {
    if (!arguments.operands.empty()) {
      return Invalid("unexpected '{}'; name the corpus with -input", arguments.operands.front());
    }
    if (output_.empty() && save_phrases_.empty()) output_.push_back('-');
    W2V_RETURN_IF_ERROR(CheckPathsDiffer({{{"-output", output_}, {"-save-phrases", save_phrases_}}},
                                         PathsRead(options_)));
    W2V_ASSIGN_OR_RETURN(std::optional<OutputFile> text, OpenIfNamed(output_));
    W2V_ASSIGN_OR_RETURN(std::optional<OutputFile> table, OpenIfNamed(save_phrases_));
    W2V_ASSIGN_OR_RETURN(const PhraseResult result,
                         MakePhrases(options_, text ? &*text : nullptr, {.map_files = true}));
    WarnOfOddities(result.oddities, StandardError());
    if (debug_ > 0) {
      DescribeTables(result.tables, StandardError());
      DescribePhrases(result.phrases, StandardError());
    }
    return table ? result.phrases.Save(*table) : absl::OkStatus();
  }

 private:
  Options options_;
  std::string output_;
  std::string save_phrases_;
  int64_t debug_ = 2;
};

}  // namespace

std::unique_ptr<Command> MakePhrasesCommand() { return std::make_unique<PhrasesCommand>(); }

}  // namespace w2v::cli
