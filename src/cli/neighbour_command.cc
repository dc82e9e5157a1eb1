#include <unistd.h>

#include <cmath>
#include <iostream>
#include <print>
#include <ranges>

#include "base/status.h"
#include "base/unicode.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/query_line.h"
#include "cli/terminal.h"

namespace w2v::cli {
namespace {

using Words = std::vector<std::string>;

// Answers queries of `length` words each, from the operands or else from standard input.
class NeighbourCommand : public VectorCommand {
 public:
  explicit NeighbourCommand(size_t length) : length_(length) {}

  std::string_view usage() const override {
    return length_ == 1
               ? "Prints each word's nearest neighbours, by cosine. With no words, reads them "
                 "from\n"
                 "standard input.\n\n"
                 "usage: w2v-fast similar VECTORS [flags] [--] [WORD...]\n"
               : "Prints what is to C as B is to A. With no words, reads three from each line of\n"
                 "standard input.\n\n"
                 "usage: w2v-fast analogy VECTORS [flags] [--] [A B C]\n";
  }

  absl::Status Run(const Arguments& arguments) override {
    const Words& operands = arguments.operands;
    if (operands.empty()) return Invalid("name a vector file");
    const Words words(operands.begin() + 1, operands.end());
    if (words.empty() && operands.front() == "-") {
      return Invalid("the vectors and the queries cannot both come from standard input");
    }
    W2V_RETURN_IF_ERROR(CheckLength(words));
    W2V_ASSIGN_OR_RETURN(const WordSpace space, LoadSpace(operands.front()));
    const bool prompt = words.empty() && isatty(STDIN_FILENO) != 0;
    Answer(space, words);
    if (words.empty()) ReadQueries(space, prompt);
    if (failures_ == 0 || prompt) return absl::OkStatus();
    return Invalid("{} of the queries had no answer", failures_);
  }

 private:
  OptionTable own_flags() override {
    return {{"top", &top_, "answers for each query", 1},
            Switch("json", json_, "print a JSON object for each query")};
  }

  absl::Status CheckLength(const Words& words) const {
    if (words.size() % length_ == 0) return absl::OkStatus();
    return Invalid("an analogy needs three words, not '{}'", Join(words, " "));
  }

  void ReadQueries(const WordSpace& space, bool prompt) {
    for (std::string line;;) {
      // Whoever waits for the answer may be the one who writes the next query.
      if (std::fflush(stdout) != 0) return;
      if (prompt) std::fputs(length_ == 1 ? "word> " : "a b c> ", stderr);
      if (!std::getline(std::cin, line)) break;
      Answer(space, KeysOfLine(line, length_, space.embeddings()));
    }
    if (prompt) StandardError().Say("");
  }

  void Answer(const WordSpace& space, const Words& words) {
    if (const absl::Status fits = CheckLength(words); !fits.ok()) return Fail(words, fits);
    for (const auto part : words | std::views::chunk(length_)) {
      const Words query(std::from_range, part);
      if (const absl::Status status = AnswerOne(space, query); !status.ok()) Fail(query, status);
    }
  }

  absl::Status AnswerOne(const WordSpace& space, const Words& query) const {
    for (const std::string& word : query) W2V_RETURN_IF_ERROR(CheckKnown(space, word));
    W2V_ASSIGN_OR_RETURN(const std::vector<Neighbour> nearest,
                         length_ == 1 ? space.Similar(query[0], top_)
                                      : space.Analogy(query[0], query[1], query[2], top_));
    if (!json_) std::println("{}", Printable(Join(query, " ")));
    Json neighbours = Json::array();
    for (const auto& [id, similarity] : nearest) {
      const std::string& word = space.vocabulary().word(id);
      if (json_) {
        neighbours.push_back({{"word", word}, {"similarity", std::round(1e6 * similarity) / 1e6}});
      } else {
        std::println("  {:6.3f}  {}", similarity, Printable(word));
      }
    }
    if (json_) Print({{"query", query}, {"neighbours", neighbours}});
    return absl::OkStatus();
  }

  void Fail(const Words& query, const absl::Status& status) {
    ++failures_;
    if (json_) return Print({{"query", query}, {"error", MessageOf(status)}});
    std::fflush(stdout);
    StandardError().Say("w2v-fast: " + MessageOf(status));
  }

  size_t length_;
  int64_t top_ = 10;
  bool json_ = false;
  size_t failures_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeSimilarCommand() { return std::make_unique<NeighbourCommand>(1); }
std::unique_ptr<Command> MakeAnalogyCommand() { return std::make_unique<NeighbourCommand>(3); }

}  // namespace w2v::cli
