#pragma once

#include <chrono>
#include <optional>
#include <string>

#include <absl/status/statusor.h>

#include "front/checkpoint_keeper.h"
#include "front/console.h"
#include "front/front.h"
#include "front/request.h"
#include "w2v/formats.h"
#include "w2v/tensorboard.h"
#include "w2v/train.h"

namespace w2v {

// One run, from its flags to its files.
class Session {
 public:
  explicit Session(Front& front) : front_(front), console_(front.console()) {}

  // Tied to the session's own settings.
  OptionTable flags() { return request_.flags(); }
  WhichVectors which() const { return request_.vectors.which; }
  const std::string& temp_dir() const { return options_.temp_dir; }
  int threads() const { return static_cast<int>(options_.threads); }
  // Empty if it was only asked to count.
  absl::StatusOr<std::optional<Checkpoint>> Run(const Settings& given);

 private:
  absl::Status Configure(const Settings& given);
  absl::Status ConfigureResumed(const Settings& given);
  bool resumes() const { return !request_.resume.empty(); }
  bool leads() const { return front_.team() == nullptr || front_.team()->rank() == 0; }
  bool only_counts() const;
  // That no file would be written twice, or over one that is read.
  absl::Status CheckPaths(const std::string& output) const;
  absl::Status OpenOutputs();
  absl::Status OpenCheckpoint();
  absl::StatusOr<Corpus> ReadCorpus();
  absl::StatusOr<Trainer> MakeTrainer(const Corpus& corpus);
  absl::Status CheckOutputFits(const Checkpoint& state) const;
  absl::Status Train(Trainer& trainer);
  absl::Status Report(const Progress& progress);
  absl::Status SaveResults(const Checkpoint& state);
  absl::Status WriteOutput(const Checkpoint& state, OutputFile& file);
  absl::Status WriteLog(const Checkpoint& state, const TensorBoardLog& log) const;

  Front& front_;
  Console& console_;

  Request request_;
  Options& options_ = request_.options;

  std::string default_name_;           // Of the output, without its extension.
  std::optional<Checkpoint> earlier_;  // From -resume or -init.
  std::optional<OutputFile> vector_file_;
  std::optional<OutputFile> vocabulary_file_;
  std::optional<OutputFile> phrase_file_;
  CheckpointKeeper keeper_{front_, options_.temp_dir};
  std::optional<TensorBoardLog> log_;
  Progress last_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace w2v
