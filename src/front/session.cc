#include "front/session.h"

#include <filesystem>

#include <absl/cleanup/cleanup.h>

#include "base/documents.h"
#include "base/status.h"
#include "front/paths.h"
#include "front/summary.h"
#include "options/stored.h"
#include "w2v/cluster.h"

namespace w2v {
namespace {

// In a checkpoint's notes, beside the output flags.
constexpr const char* kDefaultNameNote = "default-name";

}  // namespace

OptionTable Session::OutputFlags() {
  OptionTable table = export_.flags();
  table.insert(table.begin(),
               {"output", &output_, "vector file, or -; by default named after the corpus"});
  table.insert(
      table.end(),
      {{"classes", &classes_, "above 0, write each word's class of so many, not its vector"},
       {"checkpoint-every", &checkpoint_every_,
        "seconds between checkpoints; 0 saves only when stopped"},
       {"log-dir", &log_dir_, "folder for TensorBoard: loss, rate, speed, and the vectors"},
       {"debug", &debug_, "0 prints only warnings, 1 also a summary, 2 also progress"}});
  return table;
}

OptionTable Session::flags() {
  OptionTable table = TrainingOptions(options_);
  OptionTable own = OutputFlags();
  own.insert(
      own.end(),
      {{"checkpoint", &checkpoint_,
        "keep the run's state here; by default beside the output, until it is done"},
       {"resume", &resume_, "finish the run in this checkpoint"},
       {"init", &init_,
        "start from this checkpoint or vector file, and add the corpus's new words"},
       {"save-phrases", &save_phrases_, "write the table of the phrases that -phrases finds here"},
       {"save-vocab", &save_vocab_, "write words and counts here; with no -output, stop there"}});
  table.insert(table.begin() + 1, own.begin(), own.end());
  return table;
}

absl::StatusOr<std::optional<Checkpoint>> Session::Run(const Settings& given) {
  W2V_RETURN_IF_ERROR(Configure(given));
  keeper_.emplace(console_, options_.temp_dir);
  if (leads()) {
    W2V_RETURN_IF_ERROR(OpenOutputs());
  } else {
    debug_ = 0;
    options_.validate.clear();
  }
  const absl::Cleanup nothing_at_stake = [&] { front_.SetAtStake(false); };
  if (!resume_.empty() && earlier_->finished()) {
    W2V_RETURN_IF_ERROR(SaveResults(*earlier_));
    return earlier_;
  }

  W2V_ASSIGN_OR_RETURN(const Corpus corpus, ReadCorpus());
  if (phrase_file_ && corpus.phrases()) W2V_RETURN_IF_ERROR(corpus.phrases()->Save(*phrase_file_));
  if (vocabulary_file_) {
    W2V_RETURN_IF_ERROR(SaveVocabulary(corpus.vocabulary(), *vocabulary_file_));
    if (debug_ > 0) console_.Say(Format("Wrote the vocabulary to {}", save_vocab_));
  }
  if (only_counts()) return std::nullopt;

  W2V_ASSIGN_OR_RETURN(Trainer trainer, MakeTrainer(corpus));
  W2V_RETURN_IF_ERROR(Train(trainer));
  if (leads()) WarnOfLittleText(corpus, options_, last_, console_);
  W2V_RETURN_IF_ERROR(SaveResults(trainer.state()));
  return trainer.state();
}

absl::Status Session::Configure(const Settings& given) {
  W2V_RETURN_IF_ERROR(Apply(given, flags()));
  if (!resume_.empty()) return ConfigureResumed(given);
  earlier_ = front_.earlier();
  if (!init_.empty()) {
    W2V_ASSIGN_OR_RETURN(earlier_, Checkpoint::LoadAny(init_, static_cast<int>(options_.threads)));
  }
  if (earlier_) {
    options_ = earlier_->OptionsToContinue();
    W2V_RETURN_IF_ERROR(Apply(given, flags()));
  }
  if (front_.always_saves() && options_.inputs.empty()) {
    return Invalid("no corpus; name one with -input");
  }
  return Validate(options_);
}

absl::Status Session::ConfigureResumed(const Settings& given) {
  W2V_ASSIGN_OR_RETURN(earlier_, Checkpoint::Load(resume_));
  options_ = earlier_->OptionsToResume();
  const OptionTable stored = OutputFlags();
  for (const auto& [name, value] : earlier_->notes()) {
    if (name == kDefaultNameNote) default_name_ = value;
    if (const Option* flag = FindOption(name, stored)) W2V_RETURN_IF_ERROR(flag->Set(value));
  }
  W2V_RETURN_IF_ERROR(Apply(given, flags()));
  if (front_.always_saves() && options_.inputs.empty() && !earlier_->finished()) {
    return Invalid("the corpus of {} came through a pipe; give it again with -input", resume_);
  }
  return CheckSameRun(earlier_->OptionsToResume(), options_);
}

bool Session::only_counts() const {
  return front_.always_saves() && !save_vocab_.empty() && output_.empty() && checkpoint_.empty() &&
         resume_.empty();
}

absl::Status Session::CheckPaths(const std::string& output) const {
  const std::vector<NamedPath> results = {
      {"-output", output}, {"-save-vocab", save_vocab_}, {"-save-phrases", save_phrases_}};
  std::vector<NamedPath> read = PathsRead(options_);
  std::vector<NamedPath> written = results;
  written.push_back({"the output's word list", WordListOf(output, export_.FormatFor(output))});
  written.push_back({"-log-dir", log_dir_});
  if (checkpoint_.empty() || SameFile(checkpoint_, resume_)) {
    written.push_back({"-resume", resume_ == "-" ? "" : resume_});
  } else {
    written.push_back({"-checkpoint", checkpoint_});
    read.push_back({"-resume", resume_});
  }
  W2V_RETURN_IF_ERROR(CheckPathsDiffer(written, read));
  // A checkpoint may be replaced by the next one, but not by less.
  return CheckPathsDiffer(results, {{{"-init", init_}}});
}

absl::Status Session::OpenOutputs() {
  export_.subwords = Recipe(options_).ngrams.has_value();
  if (default_name_.empty()) {
    default_name_ = options_.inputs.empty() ? "vectors" : NameOfCorpus(options_.inputs.front());
  }
  const bool unnamed = output_.empty() && front_.always_saves() && !only_counts();
  if (unnamed) {
    W2V_ASSIGN_OR_RETURN(
        vector_file_,
        OutputFile::OpenFresh(default_name_ +
                              (classes_ > 0 ? ".classes" : ExtensionOf(export_.FormatFor("")))));
  }
  W2V_RETURN_IF_ERROR(CheckPaths(unnamed ? vector_file_->path() : output_));
  if (!options_.validate.empty()) W2V_RETURN_IF_ERROR(ListFiles({&options_.validate, 1}).status());

  if (!save_phrases_.empty() && options_.phrases == 0)
    return Invalid("-save-phrases needs -phrases");
  W2V_ASSIGN_OR_RETURN(phrase_file_, OpenIfNamed(save_phrases_));
  W2V_ASSIGN_OR_RETURN(vocabulary_file_, OpenIfNamed(save_vocab_));
  if (!output_.empty()) {
    W2V_ASSIGN_OR_RETURN(vector_file_, OutputFile::Open(output_));
  }
  if (vector_file_) W2V_RETURN_IF_ERROR(export_.Check(*vector_file_));
  if (!log_dir_.empty()) {
    W2V_ASSIGN_OR_RETURN(log_, TensorBoardLog::Open(log_dir_));
  }
  return OpenCheckpoint();
}

absl::Status Session::OpenCheckpoint() {
  if (!checkpoint_.empty() && !SameFile(checkpoint_, resume_))
    return keeper_->UseNamed(checkpoint_);
  if (!resume_.empty() && keeper_->UseResumed(resume_, *earlier_)) return absl::OkStatus();
  if (!vector_file_) return absl::OkStatus();
  const std::string path =
      (vector_file_->is_stream() ? default_name_ : vector_file_->path()) + ".ckpt";
  // Inside a folder that is read, it would change the corpus.
  const bool apart = CheckPathsDiffer({{{"", path}}}, PathsRead(options_)).ok();
  keeper_->UseTemporary(
      apart ? path : Format("{}/{}", ScratchFolder(options_.temp_dir), NameOfCorpus(path)));
  return absl::OkStatus();
}

absl::StatusOr<Corpus> Session::ReadCorpus() {
  Reading reading;
  if (earlier_) {
    reading = resume_.empty() ? earlier_->ReadingToContinue() : earlier_->ReadingToResume();
  }
  reading.team = front_.team();
  W2V_ASSIGN_OR_RETURN(Corpus corpus, front_.ReadCorpus(options_, reading));
  if (leads()) WarnOfOddities(corpus.oddities(), console_);
  if (debug_ > 0) DescribeCorpus(corpus, options_, console_);
  return corpus;
}

absl::StatusOr<Trainer> Session::MakeTrainer(const Corpus& corpus) {
  if (!earlier_) return Trainer::Start(corpus, options_);
  const Checkpoint earlier = *std::exchange(earlier_, std::nullopt);
  if (!resume_.empty()) {
    W2V_ASSIGN_OR_RETURN(Trainer trainer, Trainer::Resume(corpus, options_, earlier));
    if (debug_ > 0)
      console_.Say(Format("Start:   {}, at {:.1f}%", resume_, 100 * earlier.fraction()));
    return trainer;
  }
  W2V_ASSIGN_OR_RETURN(Trainer trainer, Trainer::Continue(corpus, options_, earlier));
  if (debug_ > 0) {
    console_.Say(Format("Start:   {} old words{}; the rate{} afresh",
                        Grouped(earlier.vocabulary().size()), options_.freeze ? ", frozen" : "",
                        trainer.kept_outputs() ? " starts" : " and the output vectors start"));
  }
  return trainer;
}

absl::Status Session::Train(Trainer& trainer) {
  Checkpoint state = trainer.state();
  if (export_.which != WhichVectors::kInput && !state.has_output_vectors()) {
    return Invalid("-vectors must be input: this loss has no output vector for each word");
  }
  if (static_cast<size_t>(classes_) > state.vocabulary().size()) {
    return Invalid("-classes is above the number of words, {}", state.vocabulary().size());
  }
  state.notes() = StoredSettings(OutputFlags());
  if (leads())
    state.notes().emplace_back(kDefaultNameNote, std::filesystem::absolute(default_name_));
  front_.SetAtStake(true);
  if (debug_ > 0) DescribeModel(options_, console_);
  if (debug_ > 0 && vector_file_) {
    console_.Say(Format("Output:  {} ({})", vector_file_->path(),
                        classes_ > 0 ? "classes" : Name(export_.FormatFor(vector_file_->path()))));
  }
  absl::Status status =
      trainer.Run({.on_progress = [&](const Progress& progress) { return Report(progress); },
                   .checkpoint_every = keeper_->active() ? checkpoint_every_ : 0,
                   .on_checkpoint = [&](const Checkpoint& now) { keeper_->SavePeriodic(now); }});
  console_.EndBar();
  if (const Team* team = front_.team(); team != nullptr && debug_ > 0 && status.ok()) {
    console_.Say(
        Format("Rank 0 of {} sent {} MB, or {:.1f} bytes for each of its words", team->size(),
               Grouped(team->bytes_sent() >> 20),
               static_cast<double>(team->bytes_sent()) / static_cast<double>(last_.tokens)));
  }
  if (!absl::IsCancelled(status)) return status;
  const bool piped = front_.always_saves() && state.OptionsToResume().inputs.empty();
  return keeper_->Rescue(state, status, piped ? " -input CORPUS" : "");
}

absl::Status Session::Report(const Progress& progress) {
  last_ = progress;
  if (debug_ > 1) console_.Show(progress, Recipe(options_).epochs);
  if (progress.validation_loss) {
    console_.Say(
        Format("Epoch {}: held-out loss {:#.5g}", progress.epoch, *progress.validation_loss));
  }
  // A log is not worth the run.
  if (const absl::Status logged = log_ ? log_->Add(progress) : absl::OkStatus(); !logged.ok()) {
    console_.Warn(Format("{}; training goes on without the log", MessageOf(logged)));
    log_.reset();
  }
  return front_.OnProgress(progress);
}

absl::Status Session::SaveResults(const Checkpoint& state) {
  if (!vector_file_ && !log_) return keeper_->Finish(state);
  const absl::StatusOr<Embeddings> embeddings = state.Vectors(export_.which);
  absl::Status saved = embeddings.status();
  if (saved.ok() && vector_file_) saved = WriteOutput(*embeddings, state);
  if (!saved.ok()) return keeper_->Rescue(state, saved, " -output FILE");
  if (vector_file_ && (debug_ > 0 || output_.empty())) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    console_.Say(Format("Wrote {} {} to {} after {:.2f} s ({:.2f} s of training)",
                        Grouped(embeddings->vectors.rows()),
                        classes_ > 0 ? "words' classes" : "vectors", vector_file_->path(),
                        elapsed.count(), last_.seconds));
  }
  W2V_RETURN_IF_ERROR(keeper_->Finish(state));
  return log_ ? log_->SaveVectors(*embeddings, threads()) : absl::OkStatus();
}

absl::Status Session::WriteOutput(const Embeddings& embeddings, const Checkpoint& state) {
  OutputFile& file = *vector_file_;
  if (file.is_stream()) front_.SetAtStake(false);
  if (classes_ == 0) return export_.Save(embeddings, state, file, threads());
  const WordSpace space(embeddings.Share(), threads());
  W2V_ASSIGN_OR_RETURN(const auto classes, Cluster(space, classes_, options_.seed));
  return SaveClasses(embeddings.vocabulary, classes, file);
}

}  // namespace w2v
