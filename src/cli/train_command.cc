#include <chrono>
#include <filesystem>
#include <optional>

#include "base/status.h"
#include "cli/command.h"
#include "cli/console.h"
#include "w2v/formats.h"
#include "w2v/instruction_set.h"
#include "w2v/tensorboard.h"
#include "w2v/train.h"

namespace w2v::cli {
namespace {

namespace fs = std::filesystem;

struct NamedPath {
  std::string_view flag;
  std::string path;
};

class TrainCommand : public Command {
 public:
  std::string_view usage() const override {
    return "Trains word vectors.\n\n"
           "usage: w2v-fast -input CORPUS [-output VECTORS] [flags]\n"
           "       w2v-fast similar VECTORS WORD...\n"
           "       w2v-fast eval VECTORS SET...\n"
           "       w2v-fast [similar | eval] -help\n"
           "       w2v-fast -version\n\n"
           "Defaults marked * change with -loss or -optimizer; a run starts by printing its own.\n";
  }

  OptionTable flags() override {
    OptionTable table = TrainingOptions(options_);
    const OptionTable own = {
        {"output", &output_, "vector file, or -; by default the corpus's name and .vec or .bin"},
        {"binary", &binary_, "1 writes binary, 0 text; by default binary for a .bin name"},
        {"save-vocab", &save_vocab_, "write words and counts here; with no -output, stop there"},
        {"log-dir", &log_dir_, "folder for TensorBoard: loss, rate, speed, and the vectors"},
        {"debug", &debug_, "0 prints only warnings, 1 also a summary, 2 also progress"}};
    table.insert(table.begin() + 1, own.begin(), own.end());
    return table;
  }

  absl::Status Run(const std::vector<std::string>& operands) override {
    if (!operands.empty()) {
      return Invalid("unexpected '{}'; name the corpus with -input, or use similar or eval",
                     operands.front());
    }
    if (options_.input.empty()) return Invalid("no corpus; name one with -input");
    W2V_RETURN_IF_ERROR(Validate(options_));
    W2V_RETURN_IF_ERROR(CheckPathsDiffer());
    W2V_RETURN_IF_ERROR(OpenOutputs());

    W2V_ASSIGN_OR_RETURN(const Corpus corpus, Corpus::Read(options_));
    DescribeCorpus(corpus);
    if (vocabulary_file_) {
      W2V_RETURN_IF_ERROR(SaveVocabulary(corpus.vocabulary(), *vocabulary_file_));
      if (debug_ > 0) Say(fmt::format("Wrote the vocabulary to {}", save_vocab_));
    }
    return vector_file_ ? TrainAndSave(corpus, *vector_file_) : absl::OkStatus();
  }

 private:
  absl::Status CheckPathsDiffer() const {
    const auto or_standard = [](const std::string& path, const char* standard) {
      return path == "-" ? standard : path;
    };
    if (output_ == "-" && save_vocab_ == "-") {
      return Invalid("-output and -save-vocab cannot both be standard output");
    }
    const std::vector<NamedPath> paths = {
        {"output", or_standard(output_, "/dev/stdout")},
        {"save-vocab", or_standard(save_vocab_, "/dev/stdout")},
        {"input", or_standard(options_.input, "/dev/stdin")},
        {"labels", or_standard(options_.labels, "/dev/stdin")},
        {"read-vocab", or_standard(options_.read_vocab, "/dev/stdin")}};
    constexpr size_t kWritten = 2;
    for (size_t written = 0; written < kWritten; ++written) {
      for (size_t other = written + 1; other < paths.size(); ++other) {
        if (!SameFile(paths[written].path, paths[other].path)) continue;
        return Invalid("-{} and -{} are the same file, {}; choose another -{}", paths[written].flag,
                       paths[other].flag, paths[other].path, paths[written].flag);
      }
    }
    return absl::OkStatus();
  }

  absl::Status OpenOutputs() {
    if (!save_vocab_.empty()) {
      W2V_ASSIGN_OR_RETURN(vocabulary_file_, OutputFile::Open(save_vocab_));
    }
    if (!output_.empty()) {
      W2V_ASSIGN_OR_RETURN(vector_file_, OutputFile::Open(output_));
    } else if (save_vocab_.empty()) {
      const std::string name =
          options_.input == "-" ? "stdin" : fs::path(options_.input).filename();
      W2V_ASSIGN_OR_RETURN(vector_file_,
                           OutputFile::OpenFresh(name + (IsBinary() ? ".bin" : ".vec")));
    }
    if (!log_dir_.empty()) {
      W2V_ASSIGN_OR_RETURN(log_, TensorBoardLog::Open(log_dir_));
    }
    return absl::OkStatus();
  }

  bool IsBinary() const { return binary_.value_or(output_.ends_with(".bin")); }

  void DescribeCorpus(const Corpus& corpus) const {
    if (const EscapedWords& escaped = corpus.escaped(); escaped.count > 0) {
      Say(fmt::format(
          "w2v-fast: warning: {} of the words in {} had invalid UTF-8 or NUL bytes, the first at "
          "byte {}. Such bytes are spelled \\xHH; iconv converts from other encodings.",
          Grouped(escaped.count), options_.input, Grouped(escaped.first_offset)));
    }
    if (debug_ == 0) return;
    Say(fmt::format("Corpus:  {}, {} tokens of {} words", options_.input, Grouped(corpus.tokens()),
                    Grouped(corpus.vocabulary().size())));
  }

  void DescribeRun(const OutputFile& file) const {
    const Recipe recipe(options_);
    const char* architecture = options_.cbow ? "CBOW" : "skip-gram";
    Say(fmt::format("Model:   {}, size {}, window {}, sample {}",
                    recipe.loss == Loss::kMultiLabel ? "words by labels" : architecture,
                    options_.size, options_.window, recipe.sample));
    Say(fmt::format("Loss:    {}{}, negative {}, {}, alpha {}, iter {}", Name(recipe.loss),
                    recipe.tree && recipe.negative > 0 ? " and hs" : "", recipe.negative,
                    Name(recipe.optimizer), recipe.first_rate, recipe.epochs));
    Say(fmt::format("Threads: {}, with {}{}", recipe.threads, InstructionSet(),
                    options_.threads > recipe.threads
                        ? fmt::format(" (one for each core, of {} asked for)", options_.threads)
                        : ""));
    Say(fmt::format("Output:  {} ({})", file.path(), IsBinary() ? "binary" : "text"));
  }

  absl::StatusOr<Embeddings> TrainShowingProgress(const Corpus& corpus, Progress& last) {
    ProgressDisplay display(Recipe(options_).epochs);
    return Train(corpus, options_, [&](const Progress& progress) {
      last = progress;
      if (debug_ > 1) display.Show(progress);
      // A log is not worth the run.
      if (const absl::Status logged = log_ ? log_->Add(progress) : absl::OkStatus(); !logged.ok()) {
        Say(fmt::format("w2v-fast: warning: {}; training goes on without the log",
                        std::string(logged.message())));
        log_.reset();
      }
      return absl::OkStatus();
    });
  }

  absl::Status TrainAndSave(const Corpus& corpus, OutputFile& file) {
    if (debug_ > 0) DescribeRun(file);
    Progress last;
    W2V_ASSIGN_OR_RETURN(const Embeddings embeddings, TrainShowingProgress(corpus, last));
    if (options_.max_steps == 0 && last.trained_tokens < last.tokens / 4 &&
        last.trained_tokens < 100 * corpus.vocabulary().size()) {
      Say(
          fmt::format("w2v-fast: warning: subsampling left only {} tokens to train on in all "
                      "epochs; try -sample 0",
                      Grouped(last.trained_tokens)));
    }
    W2V_RETURN_IF_ERROR(SaveVectors(embeddings,
                                    IsBinary() ? VectorFormat::kBinary : VectorFormat::kText, file,
                                    static_cast<int>(options_.threads)));
    if (debug_ > 0 || output_.empty()) {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
      Say(fmt::format("Wrote {} vectors to {} after {:.2f} s ({:.2f} s of training)",
                      Grouped(embeddings.vectors.rows()), file.path(), elapsed.count(),
                      last.seconds));
    }
    return log_ ? log_->SaveVectors(embeddings, static_cast<int>(options_.threads))
                : absl::OkStatus();
  }

  Options options_;
  std::string output_;
  std::optional<bool> binary_;
  std::string save_vocab_;
  std::string log_dir_;
  int64_t debug_ = 2;

  std::optional<OutputFile> vector_file_;
  std::optional<OutputFile> vocabulary_file_;
  std::optional<TensorBoardLog> log_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

std::unique_ptr<Command> MakeTrainCommand() { return std::make_unique<TrainCommand>(); }

}  // namespace w2v::cli
