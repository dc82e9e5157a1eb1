#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <print>

#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "w2v/evaluate.h"
#include "w2v/formats.h"

namespace w2v::cli {
namespace {

using Words = std::vector<std::string>;

class EvalCommand : public VectorCommand {
 public:
  std::string_view usage() const override {
    return "Scores vectors on sets of analogies (percent right) and of rated word pairs\n"
           "(Spearman's correlation x 100). Case is ignored. With no set, reads one from\n"
           "standard input.\n\n"
           "usage: w2v-fast eval VECTORS... [SET...] [flags]\n";
  }

  absl::Status Run(const Arguments& arguments) override {
    Words paths = arguments.operands;
    if (paths.empty()) return Invalid("name a vector file");
    const auto first_set =
        std::find_if_not(paths.begin() + 1, paths.end(),
                         [&](const std::string& path) { return HoldsVectors(path); });
    Words set_paths(first_set, paths.end());
    paths.erase(first_set, paths.end());
    if (set_paths.empty()) set_paths = {"-"};
    if (set_paths.front() == "-" && isatty(STDIN_FILENO) != 0) {
      StandardError().Say("Type analogies (a b c d) or rated pairs (a b 7.5), then Ctrl-D.");
    }

    std::vector<Result> results;
    for (const std::string& path : set_paths) {
      W2V_ASSIGN_OR_RETURN(EvaluationSet set, LoadEvaluationSet(path, temp_dir()));
      for (const std::string& heading : set.headings) {
        StandardError().Say(Format("w2v-fast: in {}, took '{:.60}' for a heading", path, heading));
      }
      results.push_back({path, std::move(set), {}});
    }
    absl::Status status;
    for (const std::string& path : paths) {
      W2V_ASSIGN_OR_RETURN(const WordSpace space, LoadSpace(path));
      for (Result& result : results) {
        W2V_ASSIGN_OR_RETURN(result.by_file.emplace_back(),
                             Evaluate(space, result.set, {restrict_vocab_}));
        if (!std::isnan(result.by_file.back().total.value)) continue;
        status.Update(Invalid("too few words of {} are in {} to score it", result.path, path));
      }
    }
    json_ ? PrintJson(paths, results) : PrintTable(paths, results);
    return status;
  }

 private:
  struct Result {
    std::string path;
    EvaluationSet set;
    std::vector<Evaluation> by_file;

    bool has_pairs() const { return std::holds_alternative<std::vector<RatedPair>>(set.items); }
    const char* measure() const { return has_pairs() ? "spearman" : "accuracy"; }
    bool has_sections() const { return !set.sections.back().name.empty(); }
  };

  OptionTable own_flags() override {
    return {{"restrict-vocab", &restrict_vocab_,
             "use the first N words (0: all); by default 30000 for analogies, all for pairs"},
            Switch("json", json_, "print a JSON object for each set and vector file")};
  }

  // A pipe can be read only once, so it is taken for a set.
  bool HoldsVectors(const std::string& path) const {
    if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return false;
    const absl::StatusOr<Embeddings> first =
        LoadVectors(path, {.limit = 5, .temp_dir = temp_dir()});
    if (!first.ok()) return false;
    // A set reads as short vectors too: rated pairs with two words for one, and ids with numbers.
    constexpr size_t kMostRatings = 24;
    const bool has_pairs = std::ranges::all_of(
        first->vocabulary.entries(),
        [](const WordCount& entry) { return SplitFields(entry.word).size() > 1; });
    if (has_pairs)
      return first->vectors.columns() > kMostRatings || !LoadEvaluationSet(path, temp_dir()).ok();
    return first->vectors.columns() > 3 || !ParseNumber<double>(first->vocabulary.word(0));
  }

  static Json Describe(const Score& score, const Result& result) {
    Json json = {{"score", 100 * score.value}, {"covered", score.covered}, {"items", score.items}};
    if (result.has_pairs()) json["pearson"] = 100 * score.pearson;
    return json;
  }

  static void PrintJson(const Words& paths, const std::vector<Result>& results) {
    for (size_t file = 0; file < paths.size(); ++file) {
      for (const Result& result : results) {
        Json json = {{"vectors", paths[file]}, {"set", result.path}, {"measure", result.measure()}};
        json.update(Describe(result.by_file[file].total, result));
        json["sections"] = Json::array();
        for (size_t part = 0; result.has_sections() && part < result.set.sections.size(); ++part) {
          Json section = {{"name", result.set.sections[part].name}};
          section.update(Describe(result.by_file[file].sections[part], result));
          json["sections"].push_back(section);
        }
        Print(json);
      }
    }
  }

  static void PrintTable(const Words& paths, const std::vector<Result>& results) {
    const auto print_row = [&](const auto& cell, const std::string& label) {
      for (size_t file = 0; file < paths.size(); ++file) {
        std::print("{:>{}}  ", cell(file), std::max<size_t>(24, Printable(paths[file]).size()));
      }
      std::println("{}", Printable(label));
    };
    const auto cell = [](const Score& score) {
      return Format("{}  {:>17}",
                    std::isnan(score.value) ? "-" : Format("{:.1f}", 100 * score.value),
                    Format("{} of {}", Grouped(score.covered), Grouped(score.items)));
    };
    if (paths.size() > 1) print_row([&](size_t file) { return Printable(paths[file]); }, "");
    print_row([](size_t /*file*/) { return Format("score  {:>17}", "covered"); }, "set");
    for (const Result& result : results) {
      print_row([&](size_t file) { return cell(result.by_file[file].total); },
                Format("{} ({})", result.path, result.measure()));
      for (size_t part = 0; result.has_sections() && part < result.set.sections.size(); ++part) {
        print_row([&](size_t file) { return cell(result.by_file[file].sections[part]); },
                  "  " + result.set.sections[part].name);
      }
    }
  }

  std::optional<int64_t> restrict_vocab_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeEvalCommand() { return std::make_unique<EvalCommand>(); }

}  // namespace w2v::cli
