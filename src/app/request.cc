#include "app/request.h"

#include <algorithm>
#include <filesystem>

#include "app/paths.h"
#include "base/status.h"
#include "corpus/source.h"
#include "model/state.h"
#include "options/stored.h"

namespace w2v {
namespace {

constexpr const char* kDefaultNameNote = "default-name";

}  // namespace

OptionTable Request::OutputFlags() {
  OptionTable table = vectors.flags();
  table.insert(table.begin(),
               {"output", &output, "vector file, or -; by default named after the corpus"});
  table.insert(table.end(),
               {{"document-output", &document_output,
                 "vector file for -documents; by default named after the corpus"},
                {"classes", &classes,
                 "cluster the words into this many classes, and write those instead of vectors"},
                {"checkpoint-every", &checkpoint_every,
                 "seconds between checkpoints; 0 saves only when stopped"},
                {"log-dir", &log_dir, "folder for TensorBoard: loss, rate, speed, and the vectors"},
                {"debug", &debug, "0 prints only warnings, 1 also a summary, 2 also progress"}});
  return table;
}

OptionTable Request::flags() {
  OptionTable table = TrainingOptions(options);
  OptionTable own = OutputFlags();
  own.insert(own.begin(), GraphOption(graph));
  own.insert(
      own.end(),
      {{"checkpoint", &checkpoint,
        "keep the run's state here; by default beside the output, until it is done"},
       {"resume", &resume, "finish the run in this checkpoint"},
       {"init", &init, "start from this checkpoint or vector file, and add the corpus's new words"},
       {"save-lines", &save_lines, "write the lines that are read here, with tabs between tokens"},
       {"save-phrases", &save_phrases, "write the table of the phrases that are joined here"},
       {"save-vocab", &save_vocab, "write words and counts here; with no -output, stop there"}});
  table.insert(table.begin() + 1, own.begin(), own.end());
  return table;
}

absl::Status Request::ApplyGiven(const Settings& given) {
  W2V_RETURN_IF_ERROR(Apply(given, flags()));
  if (graph.empty()) return absl::OkStatus();
  if (options.walks == 0 || std::ranges::contains(given, "input", &Settings::value_type::first))
    return Invalid("-graph takes the place of -input, and needs at least one of -walks");
  options.inputs = graph;
  return absl::OkStatus();
}

absl::StatusOr<Config> Request::Resolve(const Settings& given, Host& host) {
  W2V_RETURN_IF_ERROR(Apply(given, flags()));
  W2V_ASSIGN_OR_RETURN(Config config,
                       resumes() ? ResolveResumed(given, host) : ResolveNew(given, host));
  if (default_name.empty())
    default_name = options.inputs.empty() ? "vectors" : NameOfCorpus(options.inputs.front());
  only_counts = host.always_saves() && !save_vocab.empty() && output.empty() &&
                document_output.empty() && checkpoint.empty() && !resumes();
  vectors.subwords = config.recipe.ngrams.has_value();
  if (!output.empty() && !config.recipe.trains_words && vectors.which != WhichVectors::kDocuments)
    return Invalid("-output is for the words, which this run does not train; use -document-output");
  if (!host.leads()) {
    debug = 0;
    config.options.validate.clear();
  }
  return config;
}

absl::StatusOr<Config> Request::ResolveNew(const Settings& given, Host& host) {
  earlier = host.earlier();
  if (!init.empty()) {
    W2V_ASSIGN_OR_RETURN(
        earlier, Checkpoint::LoadAny(init, static_cast<int>(options.threads), options.temp_dir));
  }
  const bool walks = !graph.empty() || host.has_graph() || options.walks > 0;
  options = earlier ? earlier->OptionsToContinue() : walks ? Options::ForGraph() : Options();
  if (walks && options.walks == 0) {
    // The earlier model was not of a graph, so only its size must stay.
    const int64_t size = options.size;
    options = Options::ForGraph();
    options.size = size;
  }
  W2V_RETURN_IF_ERROR(ApplyGiven(given));
  if (options.documents == DocumentModel::kDbow && !output.empty() &&
      vectors.which != WhichVectors::kDocuments && !options.train_words)
    options.train_words = true;
  if (!document_output.empty() && !options.documents)
    return Invalid("-document-output needs -documents");
  if (host.always_saves() && options.inputs.empty())
    return Invalid("no corpus; name one with -input");
  if (!save_phrases.empty() &&
      !JoinsPhrases(options, earlier ? earlier->ReadingToContinue() : Reading()))
    return Invalid("-save-phrases needs -phrases");
  return Config::Resolve(options);
}

absl::StatusOr<Config> Request::ResolveResumed(const Settings& given, const Host& host) {
  W2V_ASSIGN_OR_RETURN(Checkpoint stopped, Checkpoint::Load(resume, options.temp_dir));
  earlier = stopped;
  options = stopped.OptionsToResume();
  const OptionTable stored = OutputFlags();
  for (const auto& [name, value] : stopped.notes()) {
    if (name == kDefaultNameNote) default_name = value;
    if (const Option* flag = FindOption(name, stored)) W2V_RETURN_IF_ERROR(flag->Set(value));
  }
  W2V_RETURN_IF_ERROR(ApplyGiven(given));
  if (host.always_saves() && options.inputs.empty() && !stopped.finished())
    return Invalid("the corpus of {} came through a pipe; give it again with -input", resume);
  return StateOf(stopped).config.Resumed(options);
}

Settings Request::Notes() {
  Settings notes = StoredSettings(OutputFlags());
  notes.emplace_back(kDefaultNameNote, std::filesystem::absolute(default_name));
  return notes;
}

}  // namespace w2v
