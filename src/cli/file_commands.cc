// The commands that turn a vector file into another file.

#include <filesystem>

#include "app/export.h"
#include "app/paths.h"
#include "base/compress.h"
#include "base/status.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "w2v/cluster.h"
#include "w2v/plot.h"

namespace w2v::cli {
namespace {

absl::StatusOr<OutputFile> OpenOutput(const std::string& path, const std::string& input,
                                      const std::string& word_list = "") {
  W2V_RETURN_IF_ERROR(CheckPathsDiffer({{{"the output", path}, {"its word list", word_list, true}}},
                                       {{{"the input", input}}}));
  return OutputFile::Open(path);
}

class ConvertCommand : public VectorCommand {
 public:
  std::string_view usage() const override {
    return "Writes vectors in another format.\n\n"
           "usage: w2v-fast convert IN OUT [flags]\n";
  }

  absl::Status Run(const Arguments& arguments) override {
    if (arguments.operands.size() != 2) return Invalid("convert needs an input and an output");
    const std::string& input = arguments.operands[0];
    const std::string& output = arguments.operands[1];
    const VectorFormat format = export_.FormatFor(output);
    W2V_ASSIGN_OR_RETURN(OutputFile file, OpenOutput(output, input, WordListOf(output, format)));
    W2V_RETURN_IF_ERROR(export_.Check(file));
    std::optional<Checkpoint> model;
    W2V_ASSIGN_OR_RETURN(const Embeddings embeddings, Load(input, export_.which, &model));
    export_.subwords = model && embeddings.subwords;
    return export_.Save(embeddings, model, file, threads());
  }

 private:
  OptionTable own_flags() override { return export_.flags(); }

  Export export_;
};

class ClusterCommand : public VectorCommand {
 public:
  std::string_view usage() const override {
    return "Groups words by spherical k-means, and writes each word and its class.\n\n"
           "usage: w2v-fast cluster VECTORS -classes K [flags]\n";
  }

  absl::Status Run(const Arguments& arguments) override {
    if (arguments.operands.size() != 1 || !classes_)
      return Invalid("cluster needs one vector file and -classes");
    W2V_ASSIGN_OR_RETURN(OutputFile file, OpenOutput(output_, arguments.operands[0]));
    W2V_ASSIGN_OR_RETURN(const WordSpace space, LoadSpace(arguments.operands[0]));
    W2V_ASSIGN_OR_RETURN(const auto classes, Cluster(space, *classes_, seed_));
    return SaveClasses(space.vocabulary(), classes, file);
  }

 private:
  OptionTable own_flags() override {
    return {{"classes", &classes_, "how many groups", 1},
            {"output", &output_, "file for the classes"},
            {"seed", &seed_, "the same seed gives the same classes"}};
  }

  std::optional<int64_t> classes_;
  std::string output_ = "-";
  int64_t seed_ = 1;
};

class PlotCommand : public VectorCommand {
 public:
  std::string_view usage() const override {
    return "Writes a web page with a map of the words and their neighbours, or of the first "
           "words.\n\n"
           "usage: w2v-fast plot VECTORS [-output map.html] [flags] [--] [WORD...]\n";
  }

  absl::Status Run(const Arguments& arguments) override {
    if (arguments.operands.empty()) return Invalid("name a vector file");
    const std::string& input = arguments.operands.front();
    W2V_ASSIGN_OR_RETURN(OutputFile file, output_.empty() ? OutputFile::OpenFresh("map.html")
                                                          : OpenOutput(output_, input));
    W2V_ASSIGN_OR_RETURN(const WordSpace space, LoadSpace(input));
    const Plot plot{.words = {arguments.operands.begin() + 1, arguments.operands.end()},
                    .points = static_cast<size_t>(points_),
                    .classes = static_cast<size_t>(classes_),
                    .title = std::filesystem::path(input).filename()};
    for (const std::string& word : plot.words) W2V_RETURN_IF_ERROR(CheckKnown(space, word));
    W2V_ASSIGN_OR_RETURN(const std::string page, DrawMap(space, plot));
    W2V_RETURN_IF_ERROR(WriteCompressed(file, page));
    if (output_.empty()) StandardError().Say("Wrote " + file.path());
    return absl::OkStatus();
  }

 private:
  OptionTable own_flags() override {
    return {{"output", &output_, "the page; by default map.html, or a fresh name if that exists"},
            {"points", &points_, "words on the map; 0 takes 1000, or 30 for each WORD", 0,
             Plot::kMaxPoints},
            {"classes", &classes_, "colours; 0 takes one for each WORD, or up to 20"}};
  }

  std::string output_;
  int64_t points_ = 0;
  int64_t classes_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeConvertCommand() { return std::make_unique<ConvertCommand>(); }
std::unique_ptr<Command> MakeClusterCommand() { return std::make_unique<ClusterCommand>(); }
std::unique_ptr<Command> MakePlotCommand() { return std::make_unique<PlotCommand>(); }

}  // namespace w2v::cli
