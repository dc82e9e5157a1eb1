#include <cmath>
#include <optional>

#include "base/status.h"
#include "base/unicode.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "w2v/evaluate.h"
#include "w2v/formats.h"
#include "w2v/search.h"

namespace w2v::cli {
namespace {

absl::StatusOr<WordSpace> LoadSpace(const std::string& path, int64_t threads) {
  W2V_ASSIGN_OR_RETURN(Embeddings embeddings, LoadVectors(path, static_cast<int>(threads)));
  return WordSpace(std::move(embeddings), static_cast<int>(threads));
}

class SimilarCommand : public Command {
 public:
  std::string_view usage() const override {
    return "Prints each word's nearest neighbours, by cosine.\n\n"
           "usage: w2v-fast similar VECTORS [flags] [--] WORD...\n";
  }

  OptionTable flags() override {
    return {{"top", &top_, "neighbours for each word", 1}, ThreadsOption(threads_)};
  }

  absl::Status Run(const Arguments& arguments) override {
    const std::vector<std::string>& operands = arguments.operands;
    if (operands.size() < 2) return Invalid("similar needs a vector file and at least one word");
    W2V_ASSIGN_OR_RETURN(const WordSpace space, LoadSpace(operands.front(), threads_));
    std::vector<std::string> failures;
    for (const std::string& word : std::span(operands).subspan(1)) {
      const auto neighbours = space.Similar(word, static_cast<size_t>(top_));
      if (!neighbours.ok()) {
        failures.emplace_back(neighbours.status().message());
        continue;
      }
      fmt::print("{}\n", Printable(word));
      for (const auto& [id, similarity] : *neighbours) {
        fmt::print("  {:6.3f}  {}\n", similarity, Printable(space.vocabulary().word(id)));
      }
    }
    return failures.empty() ? absl::OkStatus() : Invalid("{}", fmt::join(failures, "  "));
  }

 private:
  int64_t top_ = 10;
  int64_t threads_ = 0;
};

class EvalCommand : public Command {
 public:
  std::string_view usage() const override {
    return "Scores vectors on sets of analogies (percent right) and of rated word pairs\n"
           "(Spearman's correlation x 100). Case is ignored.\n\n"
           "usage: w2v-fast eval VECTORS SET... [flags]\n";
  }

  OptionTable flags() override {
    return {{"restrict-vocab", &restrict_vocab_,
             "use the first N words (0: all); by default 30000 for analogies, all for pairs"},
            ThreadsOption(threads_)};
  }

  absl::Status Run(const Arguments& arguments) override {
    const std::vector<std::string>& operands = arguments.operands;
    if (operands.size() < 2) return Invalid("eval needs a vector file and at least one set");
    std::vector<EvaluationSet> sets;
    for (const std::string& path : std::span(operands).subspan(1)) {
      W2V_ASSIGN_OR_RETURN(sets.emplace_back(), LoadEvaluationSet(path));
      for (const std::string& heading : sets.back().headings) {
        StandardError().Say(
            fmt::format("w2v-fast: in {}, took '{:.60}' for a heading", path, heading));
      }
    }
    W2V_ASSIGN_OR_RETURN(const WordSpace space, LoadSpace(operands.front(), threads_));

    constexpr auto kRow = "{:>6}  {:<9}  {:>18}  {}\n";
    fmt::print(kRow, "score", "measure", "covered", "set");
    absl::Status status;
    for (size_t index = 0; index < sets.size(); ++index) {
      const std::string& path = operands[index + 1];
      W2V_ASSIGN_OR_RETURN(const Score score, Evaluate(space, sets[index].items, restrict_vocab_));
      const bool scored = !std::isnan(score.value);
      if (!scored) status.Update(Invalid("too few words of {} have vectors to score it", path));
      fmt::print(
          kRow, scored ? fmt::format("{:.1f}", 100 * score.value) : "-",
          std::holds_alternative<std::vector<Analogy>>(sets[index].items) ? "accuracy" : "spearman",
          fmt::format("{} of {}", Grouped(score.covered), Grouped(score.items)), Printable(path));
    }
    return status;
  }

 private:
  std::optional<int64_t> restrict_vocab_;
  int64_t threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeSimilarCommand() { return std::make_unique<SimilarCommand>(); }
std::unique_ptr<Command> MakeEvalCommand() { return std::make_unique<EvalCommand>(); }

}  // namespace w2v::cli
