#include "app/outputs.h"

#include "app/paths.h"
#include "base/documents.h"
#include "base/interrupt.h"
#include "base/status.h"
#include "formats/checkpoint_file.h"
#include "model/state.h"
#include "w2v/cluster.h"

namespace w2v {

absl::Status Outputs::CheckPaths(const std::string& output) const {
  std::vector<NamedPath> read = PathsRead(options_);
  std::vector<NamedPath> written = {
      {"-output", output},
      {"-save-vocab", request_.save_vocab},
      {"-save-phrases", request_.save_phrases},
      {"-save-lines", request_.save_lines},
      {"the output's word list", WordListOf(output, request_.vectors.FormatFor(output)), true},
      {"-log-dir", request_.log_dir}};
  if (document_file_) {
    const std::string& path = document_file_->path();
    written.push_back({"-document-output", path});
    written.push_back(
        {"the documents' list of keys", WordListOf(path, documents_.FormatFor(path)), true});
  }
  if (!request_.log_dir.empty())
    written.push_back({"the vectors of -log-dir", request_.log_dir + "/w2v-vectors.tsv"});
  // The checkpoint may replace the one that the run starts from, as it holds all that was there.
  if (!SameFile(request_.checkpoint, request_.init) || !IsCheckpoint(HeadOf(request_.init)))
    read.push_back({"-init", request_.init});
  if (request_.checkpoint.empty() || SameFile(request_.checkpoint, request_.resume)) {
    written.push_back({"-resume", request_.resume == "-" ? "" : request_.resume});
  } else {
    written.push_back({"-checkpoint", request_.checkpoint});
    read.push_back({"-resume", request_.resume});
  }
  return CheckPathsDiffer(written, read);
}

absl::Status Outputs::OpenUnnamed(const char* extension) {
  W2V_ASSIGN_OR_RETURN(OutputFile file, OutputFile::OpenFresh(request_.default_name + extension));
  return CheckPaths(vector_file_.emplace(std::move(file)).path());
}

absl::Status Outputs::OpenDocuments() {
  const std::string& path = request_.document_output;
  if (!options_.documents || (path.empty() && (!host_.always_saves() || request_.only_counts)))
    return absl::OkStatus();
  // With no -output, the format is meant for the documents.
  if (request_.output.empty()) documents_ = {request_.vectors.format, request_.vectors.binary};
  documents_.which = WhichVectors::kDocuments;
  // Keys are often paths, which may hold spaces.
  const std::string unnamed =
      request_.default_name + ".documents" + ExtensionOf(documents_.FormatFor(".npy"));
  W2V_ASSIGN_OR_RETURN(document_file_,
                       path.empty() ? OutputFile::OpenFresh(unnamed) : OutputFile::Open(path));
  return documents_.Check(*document_file_);
}

absl::Status Outputs::Open() {
  W2V_RETURN_IF_ERROR(OpenDocuments());
  const bool unnamed = request_.output.empty() && request_.document_output.empty() &&
                       host_.always_saves() && !request_.only_counts &&
                       Recipe(options_).trains_words;
  const char* extension =
      request_.classes > 0 ? ".classes" : ExtensionOf(request_.vectors.FormatFor(""));
  W2V_RETURN_IF_ERROR(unnamed ? OpenUnnamed(extension) : CheckPaths(request_.output));
  if (!options_.validate.empty()) W2V_RETURN_IF_ERROR(ListFiles({&options_.validate, 1}).status());

  W2V_ASSIGN_OR_RETURN(phrase_file_, OpenIfNamed(request_.save_phrases));
  W2V_ASSIGN_OR_RETURN(line_file_, OpenIfNamed(request_.save_lines));
  W2V_ASSIGN_OR_RETURN(vocabulary_file_, OpenIfNamed(request_.save_vocab));
  if (!request_.output.empty()) {
    W2V_ASSIGN_OR_RETURN(vector_file_, OutputFile::Open(request_.output));
  }
  if (vector_file_) W2V_RETURN_IF_ERROR(request_.vectors.Check(*vector_file_));
  if (!request_.log_dir.empty()) {
    absl::StatusOr<TensorBoardLog> log = TensorBoardLog::Open(request_.log_dir);
    if (absl::IsResourceExhausted(log.status())) {  // The disk is full.
      GiveUpLog(log.status());
    } else {
      W2V_ASSIGN_OR_RETURN(log_, std::move(log));
    }
  }
  return OpenCheckpoint();
}

absl::Status Outputs::OpenCheckpoint() {
  if (!request_.checkpoint.empty() && !SameFile(request_.checkpoint, request_.resume))
    return keeper_.UseNamed(request_.checkpoint);
  if (request_.resumes() && request_.earlier &&
      keeper_.UseResumed(request_.resume, *request_.earlier))
    return absl::OkStatus();
  const std::optional<OutputFile>& result = vector_file_ ? vector_file_ : document_file_;
  if (!result) return absl::OkStatus();
  const std::string path = (result->is_stream() ? request_.default_name : result->path()) + ".ckpt";
  // Inside a folder that is read, it would change the corpus.
  const bool apart = CheckPathsDiffer({{{"", path}}}, PathsRead(options_)).ok();
  keeper_.UseTemporary(
      apart ? path : Format("{}/{}", ScratchFolder(options_.temp_dir), NameOfCorpus(path)));
  return absl::OkStatus();
}

absl::Status Outputs::SaveWords(const Corpus& corpus) {
  if (phrase_file_) W2V_RETURN_IF_ERROR(corpus.phrases().value_or(Phrases({})).Save(*phrase_file_));
  if (!vocabulary_file_) return absl::OkStatus();
  W2V_RETURN_IF_ERROR(SaveVocabulary(corpus.vocabulary(), *vocabulary_file_, corpus.line_breaks()));
  if (request_.debug > 0)
    host_.console().Say(Format("Wrote the vocabulary to {}", request_.save_vocab));
  return absl::OkStatus();
}

absl::Status Outputs::FitFormat(const Checkpoint& state) {
  const Export& vectors = request_.vectors;
  if (!vector_file_ || !request_.output.empty() || vectors.format || vectors.binary ||
      request_.classes > 0)
    return absl::OkStatus();
  const Vocabulary words = StateOf(state).WordsInOutputOrder();
  const auto holds = [&](VectorFormat format) {
    return CheckWords(words, options_.size, format).ok();
  };
  if (holds(vectors.FormatFor(""))) return absl::OkStatus();
  W2V_RETURN_IF_ERROR(OpenUnnamed(
      ExtensionOf(holds(VectorFormat::kNpy) ? VectorFormat::kNpy : VectorFormat::kCheckpoint)));
  // By default, the checkpoint is named after the output.
  return request_.checkpoint.empty() && !request_.resumes() ? OpenCheckpoint() : absl::OkStatus();
}

absl::Status Outputs::CheckFit(const Checkpoint& state) const {
  const bool of_documents = request_.vectors.which == WhichVectors::kDocuments;
  if (of_documents && !state.has_documents()) return Invalid("-vectors documents needs -documents");
  if (request_.vectors.which != WhichVectors::kInput && !of_documents &&
      !state.has_output_vectors()) {
    return Invalid("-vectors must be input: this loss has no output vector for each word");
  }
  const auto keys_of_documents = [&] {
    return std::get<Vocabulary>(StateOf(state).model.table(kDocuments).keys);
  };
  if (document_file_) {
    W2V_RETURN_IF_ERROR(documents_.CheckWords(*document_file_, keys_of_documents(), options_.size,
                                              !request_.document_output.empty()));
  }
  if (static_cast<size_t>(request_.classes) > state.vocabulary().size()) {
    return Invalid("-classes is above the number of words, {}", state.vocabulary().size());
  }
  if (!vector_file_ || request_.classes > 0) return absl::OkStatus();
  return request_.vectors.CheckWords(
      *vector_file_, of_documents ? keys_of_documents() : StateOf(state).WordsInOutputOrder(),
      options_.size, !request_.output.empty());
}

void Outputs::Describe() const {
  if (document_file_) {
    const std::string& path = document_file_->path();
    host_.console().Say(
        Format("Output:  {} ({}), for the documents", path, Name(documents_.FormatFor(path))));
  }
  if (!vector_file_) return;
  const std::string& path = vector_file_->path();
  host_.console().Say(
      Format("Output:  {} ({})", path,
             request_.classes > 0 ? "classes" : Name(request_.vectors.FormatFor(path))));
}

void Outputs::Log(const Progress& progress) {
  if (const absl::Status logged = log_ ? log_->Add(progress) : absl::OkStatus(); !logged.ok())
    GiveUpLog(logged);
}

// A log is not worth the run.
void Outputs::GiveUpLog(const absl::Status& cause) {
  host_.console().Warn(Format("{}; training goes on without the log", MessageOf(cause)));
  log_.reset();
}

absl::Status Outputs::SaveResults(const Checkpoint& state, double training_seconds) {
  absl::Status written;
  try {
    if (document_file_) written = WriteDocuments(state, *document_file_, training_seconds);
    if (vector_file_ && written.ok()) written = WriteOutput(state, *vector_file_, training_seconds);
  } catch (const Interrupted& stop) {
    written = absl::CancelledError(stop.what());
  }
  const InterruptScope uninterrupted(nullptr);
  absl::Status saved =
      written.ok() ? keeper_.Finish(state) : keeper_.Rescue(state, written, {.output = true});
  // A caller that gets the model back must not lose it over a file.
  const bool fatal = host_.always_saves() || absl::IsCancelled(written) ||
                     (!written.ok() && keeper_.holds_latest());
  if (!saved.ok() && fatal) return saved;
  if (!saved.ok()) host_.console().Warn(MessageOf(saved));
  if (const absl::Status logged = log_ ? WriteLog(state, *log_) : absl::OkStatus(); !logged.ok())
    host_.console().Warn(Format("the log has no vectors: {}", MessageOf(logged)));
  return absl::OkStatus();
}

absl::Status Outputs::WriteOutput(const Checkpoint& state, OutputFile& file,
                                  double training_seconds) {
  W2V_ASSIGN_OR_RETURN(const Embeddings embeddings, state.Vectors(request_.vectors.which));
  if (file.is_stream()) host_.SetAtStake(false);
  if (request_.classes == 0) {
    W2V_RETURN_IF_ERROR(request_.vectors.Save(embeddings, state, file, threads()));
  } else {
    const WordSpace space(embeddings.Share(), threads());
    W2V_ASSIGN_OR_RETURN(const auto classes, Cluster(space, request_.classes, options_.seed));
    W2V_RETURN_IF_ERROR(SaveClasses(embeddings.vocabulary, classes, file));
  }
  if (request_.debug > 0 || request_.output.empty())
    SayWritten(embeddings.vectors.rows(), request_.classes > 0 ? "words' classes" : "vectors", file,
               training_seconds);
  return absl::OkStatus();
}

absl::Status Outputs::WriteDocuments(const Checkpoint& state, OutputFile& file,
                                     double training_seconds) {
  W2V_ASSIGN_OR_RETURN(const Embeddings embeddings, state.Vectors(documents_.which));
  if (file.is_stream()) host_.SetAtStake(false);
  W2V_RETURN_IF_ERROR(documents_.Save(embeddings, state, file, threads()));
  if (request_.debug > 0 || request_.document_output.empty())
    SayWritten(embeddings.vectors.rows(), "documents' vectors", file, training_seconds);
  return absl::OkStatus();
}

void Outputs::SayWritten(size_t rows, const char* what, const OutputFile& file,
                         double training_seconds) const {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  host_.console().Say(Format("Wrote {} {} to {} after {:.2f} s ({:.2f} s of training)",
                             Grouped(rows), what, file.path(), elapsed.count(), training_seconds));
}

absl::Status Outputs::WriteLog(const Checkpoint& state, const TensorBoardLog& log) const {
  W2V_ASSIGN_OR_RETURN(const Embeddings embeddings, state.Vectors(request_.vectors.which));
  return log.SaveVectors(embeddings, threads());
}

}  // namespace w2v
