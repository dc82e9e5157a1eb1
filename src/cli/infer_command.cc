#include "app/export.h"
#include "app/paths.h"
#include "app/summary.h"
#include "base/status.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "w2v/infer.h"

namespace w2v::cli {
namespace {

class InferCommand : public Command {
 public:
  std::string_view usage() const override {
    return "Fits vectors for new documents to a model that was trained with -documents.\n\n"
           "usage: w2v-fast infer MODEL -input DOCUMENTS... -output VECTORS [flags]\n";
  }

  OptionTable flags() override {
    OptionTable table = InferenceOptions(options_);
    table.insert(table.begin() + 1, {{"output", &output_, "vector file, or -"},
                                     *FindOption("format", export_.flags()),
                                     {"debug", &debug_, "0 prints only warnings"}});
    return table;
  }

  absl::Status Run(const Arguments& arguments) override {
    if (arguments.operands.size() != 1 || options_.inputs.empty() || output_.empty())
      return Invalid("infer needs a model, and then -input and -output");
    const std::string& path = arguments.operands.front();
    std::vector<NamedPath> read = PathsRead(options_);
    read.push_back({"the model", path});
    W2V_RETURN_IF_ERROR(CheckPathsDiffer(
        {{{"-output", output_},
          {"its word list", WordListOf(output_, export_.FormatFor(output_)), true}}},
        read));
    W2V_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Open(output_));
    W2V_RETURN_IF_ERROR(export_.Check(file));

    W2V_ASSIGN_OR_RETURN(const Checkpoint model, Checkpoint::Load(path, options_.temp_dir));
    W2V_ASSIGN_OR_RETURN(const Inference inference, Inference::Create(model));
    options_ = inference.options();
    W2V_RETURN_IF_ERROR(Apply(arguments.settings, flags()));
    W2V_ASSIGN_OR_RETURN(const Corpus documents, inference.Read(options_, {.map_files = true}));
    WarnOfOddities(documents.oddities(), StandardError());
    WarnOfEmptyDocuments(documents, StandardError());
    if (debug_ > 0) DescribeCorpus(documents, options_, StandardError());
    W2V_RETURN_IF_ERROR(export_.CheckWords(file, documents.documents(), options_.size, true));
    W2V_ASSIGN_OR_RETURN(const Embeddings vectors, inference.Infer(documents, options_));
    return export_.Save(vectors, std::nullopt, file, static_cast<int>(options_.threads));
  }

 private:
  Options options_;
  std::string output_;
  Export export_;
  int64_t debug_ = 2;
};

}  // namespace

std::unique_ptr<Command> MakeInferCommand() { return std::make_unique<InferCommand>(); }

}  // namespace w2v::cli
