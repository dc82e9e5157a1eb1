#include "front/session.h"

#include <filesystem>

#include <absl/cleanup/cleanup.h>

#include "base/documents.h"
#include "base/interrupt.h"
#include "base/status.h"
#include "corpus/source.h"
#include "front/paths.h"
#include "front/summary.h"
#include "model/state.h"
#include "options/stored.h"
#include "w2v/cluster.h"

namespace w2v {
namespace {

// In a checkpoint's notes, beside the output flags.
constexpr const char* kDefaultNameNote = "default-name";

}  // namespace

absl::StatusOr<std::optional<Checkpoint>> Session::Run(const Settings& given) {
  W2V_RETURN_IF_ERROR(Configure(given));
  if (leads()) {
    W2V_RETURN_IF_ERROR(OpenOutputs());
  } else {
    request_.debug = 0;
    options_.validate.clear();
  }
  const absl::Cleanup nothing_at_stake = [&] { front_.SetAtStake(false); };
  if (resumes() && earlier_ && earlier_->finished()) {
    W2V_RETURN_IF_ERROR(SaveResults(*earlier_));
    return earlier_;
  }

  W2V_ASSIGN_OR_RETURN(const Corpus corpus, ReadCorpus());
  if (phrase_file_) W2V_RETURN_IF_ERROR(corpus.phrases().value_or(Phrases({})).Save(*phrase_file_));
  if (vocabulary_file_) {
    W2V_RETURN_IF_ERROR(
        SaveVocabulary(corpus.vocabulary(), *vocabulary_file_, corpus.line_breaks()));
    if (request_.debug > 0) console_.Say(Format("Wrote the vocabulary to {}", request_.save_vocab));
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
  if (resumes()) return ConfigureResumed(given);
  earlier_ = front_.earlier();
  if (!request_.init.empty()) {
    W2V_ASSIGN_OR_RETURN(earlier_,
                         Checkpoint::LoadAny(request_.init, threads(), options_.temp_dir));
  }
  if (earlier_) {
    options_ = earlier_->OptionsToContinue();
    W2V_RETURN_IF_ERROR(Apply(given, flags()));
  }
  if (front_.always_saves() && options_.inputs.empty()) {
    return Invalid("no corpus; name one with -input");
  }
  if (!request_.save_phrases.empty() &&
      !JoinsPhrases(options_, earlier_ ? earlier_->ReadingToContinue() : Reading()))
    return Invalid("-save-phrases needs -phrases");
  return Validate(options_);
}

absl::Status Session::ConfigureResumed(const Settings& given) {
  W2V_ASSIGN_OR_RETURN(Checkpoint stopped, Checkpoint::Load(request_.resume, options_.temp_dir));
  earlier_ = stopped;
  options_ = stopped.OptionsToResume();
  const OptionTable stored = request_.OutputFlags();
  for (const auto& [name, value] : stopped.notes()) {
    if (name == kDefaultNameNote) default_name_ = value;
    if (const Option* flag = FindOption(name, stored)) W2V_RETURN_IF_ERROR(flag->Set(value));
  }
  W2V_RETURN_IF_ERROR(Apply(given, flags()));
  if (front_.always_saves() && options_.inputs.empty() && !stopped.finished()) {
    return Invalid("the corpus of {} came through a pipe; give it again with -input",
                   request_.resume);
  }
  return CheckSameRun(stopped.OptionsToResume(), options_);
}

bool Session::only_counts() const {
  return front_.always_saves() && !request_.save_vocab.empty() && request_.output.empty() &&
         request_.checkpoint.empty() && request_.resume.empty();
}

absl::Status Session::CheckPaths(const std::string& output) const {
  const std::vector<NamedPath> results = {{"-output", output},
                                          {"-save-vocab", request_.save_vocab},
                                          {"-save-phrases", request_.save_phrases}};
  std::vector<NamedPath> read = PathsRead(options_);
  std::vector<NamedPath> written = results;
  written.push_back(
      {"the output's word list", WordListOf(output, request_.vectors.FormatFor(output)), true});
  written.push_back({"-log-dir", request_.log_dir});
  if (request_.checkpoint.empty() || SameFile(request_.checkpoint, request_.resume)) {
    written.push_back({"-resume", request_.resume == "-" ? "" : request_.resume});
  } else {
    written.push_back({"-checkpoint", request_.checkpoint});
    read.push_back({"-resume", request_.resume});
  }
  W2V_RETURN_IF_ERROR(CheckPathsDiffer(written, read));
  // -checkpoint may replace the -init file, as it holds the whole model. No other output may.
  return CheckPathsDiffer(results, {{{"-init", request_.init}}});
}

absl::Status Session::OpenOutputs() {
  request_.vectors.subwords = Recipe(options_).ngrams.has_value();
  if (default_name_.empty()) {
    default_name_ = options_.inputs.empty() ? "vectors" : NameOfCorpus(options_.inputs.front());
  }
  const bool unnamed = request_.output.empty() && front_.always_saves() && !only_counts();
  std::string output = request_.output;
  if (unnamed) {
    const char* extension =
        request_.classes > 0 ? ".classes" : ExtensionOf(request_.vectors.FormatFor(""));
    W2V_ASSIGN_OR_RETURN(OutputFile file, OutputFile::OpenFresh(default_name_ + extension));
    output = file.path();
    vector_file_ = std::move(file);
  }
  W2V_RETURN_IF_ERROR(CheckPaths(output));
  if (!options_.validate.empty()) W2V_RETURN_IF_ERROR(ListFiles({&options_.validate, 1}).status());

  W2V_ASSIGN_OR_RETURN(phrase_file_, OpenIfNamed(request_.save_phrases));
  W2V_ASSIGN_OR_RETURN(vocabulary_file_, OpenIfNamed(request_.save_vocab));
  if (!request_.output.empty()) {
    W2V_ASSIGN_OR_RETURN(vector_file_, OutputFile::Open(request_.output));
  }
  if (vector_file_) W2V_RETURN_IF_ERROR(request_.vectors.Check(*vector_file_));
  if (!request_.log_dir.empty()) {
    W2V_ASSIGN_OR_RETURN(log_, TensorBoardLog::Open(request_.log_dir));
  }
  return OpenCheckpoint();
}

absl::Status Session::OpenCheckpoint() {
  if (!request_.checkpoint.empty() && !SameFile(request_.checkpoint, request_.resume))
    return keeper_.UseNamed(request_.checkpoint);
  if (resumes() && earlier_ && keeper_.UseResumed(request_.resume, *earlier_))
    return absl::OkStatus();
  if (!vector_file_) return absl::OkStatus();
  const std::string path =
      (vector_file_->is_stream() ? default_name_ : vector_file_->path()) + ".ckpt";
  // Inside a folder that is read, it would change the corpus.
  const bool apart = CheckPathsDiffer({{{"", path}}}, PathsRead(options_)).ok();
  keeper_.UseTemporary(
      apart ? path : Format("{}/{}", ScratchFolder(options_.temp_dir), NameOfCorpus(path)));
  return absl::OkStatus();
}

absl::StatusOr<Corpus> Session::ReadCorpus() {
  Reading reading;
  if (earlier_) {
    reading = resumes() ? earlier_->ReadingToResume() : earlier_->ReadingToContinue();
  }
  reading.team = front_.team();
  W2V_ASSIGN_OR_RETURN(Corpus corpus, front_.ReadCorpus(options_, reading));
  if (leads()) WarnOfOddities(corpus.oddities(), console_);
  if (request_.debug > 0) DescribeCorpus(corpus, options_, console_);
  return corpus;
}

absl::StatusOr<Trainer> Session::MakeTrainer(const Corpus& corpus) {
  if (!earlier_) return Trainer::Start(corpus, options_);
  const Checkpoint earlier = *earlier_;
  earlier_.reset();
  if (resumes()) {
    W2V_ASSIGN_OR_RETURN(Trainer trainer, Trainer::Resume(corpus, options_, earlier));
    if (request_.debug > 0)
      console_.Say(Format("Start:   {}, at {:.1f}%", request_.resume, 100 * earlier.fraction()));
    return trainer;
  }
  W2V_ASSIGN_OR_RETURN(Trainer trainer, Trainer::Continue(corpus, options_, earlier));
  if (request_.debug > 0)
    DescribeStart(earlier, corpus, options_, trainer.kept_outputs(), console_);
  return trainer;
}

absl::Status Session::CheckOutputFits(const Checkpoint& state) const {
  if (request_.vectors.which != WhichVectors::kInput && !state.has_output_vectors()) {
    return Invalid("-vectors must be input: this loss has no output vector for each word");
  }
  if (static_cast<size_t>(request_.classes) > state.vocabulary().size()) {
    return Invalid("-classes is above the number of words, {}", state.vocabulary().size());
  }
  if (!vector_file_ || request_.classes > 0) return absl::OkStatus();
  return request_.vectors.CheckWords(*vector_file_, WordsInOutputOrder(state.contents()),
                                     options_.size, !request_.output.empty());
}

absl::Status Session::Train(Trainer& trainer) {
  Checkpoint state = trainer.state();
  W2V_RETURN_IF_ERROR(CheckOutputFits(state));
  // From here on, a stop comes through Report, and the run is saved.
  const InterruptScope uninterrupted(nullptr);
  state.notes() = StoredSettings(request_.OutputFlags());
  if (leads())
    state.notes().emplace_back(kDefaultNameNote, std::filesystem::absolute(default_name_));
  front_.SetAtStake(true);
  if (request_.debug > 0) DescribeModel(options_, state.vocabulary(), console_);
  if (request_.debug > 0 && vector_file_) {
    console_.Say(Format(
        "Output:  {} ({})", vector_file_->path(),
        request_.classes > 0 ? "classes" : Name(request_.vectors.FormatFor(vector_file_->path()))));
  }
  absl::Status status =
      trainer.Run({.on_progress = [&](const Progress& progress) { return Report(progress); },
                   .checkpoint_every = keeper_.active() ? request_.checkpoint_every : 0,
                   .on_checkpoint = [&](const Checkpoint& now) { keeper_.SavePeriodic(now); }});
  console_.EndBar();
  if (const Team* team = front_.team(); team != nullptr && request_.debug > 0 && status.ok()) {
    console_.Say(
        Format("Rank 0 of {} sent {} MB, or {:.1f} bytes for each of its words", team->size(),
               Grouped(team->bytes_sent() >> 20),
               static_cast<double>(team->bytes_sent()) / static_cast<double>(last_.tokens)));
  }
  if (!absl::IsCancelled(status)) return status;
  return keeper_.Rescue(state, status, {.corpus = state.OptionsToResume().inputs.empty()});
}

absl::Status Session::Report(const Progress& progress) {
  last_ = progress;
  if (request_.debug > 1) console_.Show(progress, Recipe(options_).epochs);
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
  const absl::Status written = vector_file_ ? WriteOutput(state, *vector_file_) : absl::OkStatus();
  const InterruptScope uninterrupted(nullptr);
  const absl::Status saved =
      written.ok() ? keeper_.Finish(state) : keeper_.Rescue(state, written, {.output = true});
  // A caller that gets the model back must not lose it over a file.
  const bool fatal = front_.always_saves() || absl::IsCancelled(written) ||
                     (!written.ok() && keeper_.holds_latest());
  if (!saved.ok() && fatal) return saved;
  if (!saved.ok()) console_.Warn(MessageOf(saved));
  if (const absl::Status logged = log_ ? WriteLog(state, *log_) : absl::OkStatus(); !logged.ok())
    console_.Warn(Format("the log has no vectors: {}", MessageOf(logged)));
  return absl::OkStatus();
}

absl::Status Session::WriteOutput(const Checkpoint& state, OutputFile& file) try {
  W2V_ASSIGN_OR_RETURN(const Embeddings embeddings, state.Vectors(which()));
  if (file.is_stream()) front_.SetAtStake(false);
  if (request_.classes == 0) {
    W2V_RETURN_IF_ERROR(request_.vectors.Save(embeddings, state, file, threads()));
  } else {
    const WordSpace space(embeddings.Share(), threads());
    W2V_ASSIGN_OR_RETURN(const auto classes, Cluster(space, request_.classes, options_.seed));
    W2V_RETURN_IF_ERROR(SaveClasses(embeddings.vocabulary, classes, file));
  }
  if (request_.debug > 0 || request_.output.empty()) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    console_.Say(Format("Wrote {} {} to {} after {:.2f} s ({:.2f} s of training)",
                        Grouped(embeddings.vectors.rows()),
                        request_.classes > 0 ? "words' classes" : "vectors", file.path(),
                        elapsed.count(), last_.seconds));
  }
  return absl::OkStatus();
} catch (const Interrupted& stop) {
  return absl::CancelledError(stop.what());
}

absl::Status Session::WriteLog(const Checkpoint& state, const TensorBoardLog& log) const {
  W2V_ASSIGN_OR_RETURN(const Embeddings embeddings, state.Vectors(which()));
  return log.SaveVectors(embeddings, threads());
}

}  // namespace w2v
