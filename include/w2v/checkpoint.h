#pragma once

#include <memory>
#include <string>

#include <absl/status/statusor.h>

#include "w2v/corpus.h"
#include "w2v/embeddings.h"
#include "w2v/options.h"
#include "w2v/output_file.h"

namespace w2v {

struct RunState;

// A handle on the whole state of a run: its options, words, matrices and place in the schedule.
// Copies share that state. Threads may call the const functions at once, but while a Trainer runs
// on it, call them only from the Trainer's callbacks.
class Checkpoint {
 public:
  // Refuses a damaged file. A compressed one is unpacked in `temp_dir`; see Options.
  static absl::StatusOr<Checkpoint> Load(const std::string& path, const std::string& temp_dir = "");
  // Also takes any vector file; see FromVectors.
  static absl::StatusOr<Checkpoint> LoadAny(const std::string& path, int threads = 0,
                                            const std::string& temp_dir = "");
  // A finished run that has only input vectors, for Trainer::Continue.
  static absl::StatusOr<Checkpoint> FromVectors(const Embeddings& embeddings);

  // Takes a fresh name if `path` holds anything but a finished run.
  static absl::StatusOr<OutputFile> OpenToSave(const std::string& path);
  // Compresses as SaveVectors does. Refuses values that are not finite.
  absl::Status Save(OutputFile& file) const;

  // By falling count.
  const Vocabulary& vocabulary() const;
  bool finished() const;
  double fraction() const;  // Of the run that is done.
  // For the caller's own use; they are saved with the rest.
  Settings& notes();

  bool has_word_vectors() const;
  bool has_output_vectors() const;
  bool has_documents() const;
  // Where it can, the result shares the run's memory.
  absl::StatusOr<Embeddings> Vectors(WhichVectors which = WhichVectors::kInput) const;

  // The arguments for Corpus::Read and Trainer::Resume. `inputs` is empty if they were pipes.
  Options OptionsToResume() const;
  Reading ReadingToResume() const;
  // The same for Trainer::Continue: the model's options, with no inputs, and its words and
  // phrases.
  Options OptionsToContinue() const;
  Reading ReadingToContinue() const;

  // These three are for the library's own use.
  explicit Checkpoint(RunState state);
  friend RunState& StateOf(Checkpoint& checkpoint) { return *checkpoint.state_; }
  friend const RunState& StateOf(const Checkpoint& checkpoint) { return *checkpoint.state_; }

 private:
  std::shared_ptr<RunState> state_;
};

}  // namespace w2v
