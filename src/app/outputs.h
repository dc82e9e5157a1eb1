#pragma once

#include <chrono>
#include <optional>
#include <string>

#include <absl/status/status.h>

#include "app/checkpoint_keeper.h"
#include "app/host.h"
#include "app/request.h"
#include "w2v/tensorboard.h"

namespace w2v {

// The files that a training run writes. Until Open is called there are none.
class Outputs {
 public:
  // Both arguments must outlive it.
  Outputs(const Request& request, Host& host) : request_(request), host_(host) {}

  // Opens them all at once, so that a bad path fails before any work is done.
  absl::Status Open();
  // The vocabulary and the phrases.
  absl::Status SaveWords(const Corpus& corpus);
  // Null without -save-lines.
  OutputFile* line_file() { return line_file_ ? &*line_file_ : nullptr; }
  // If no flag chose the output's format, moves to one that can hold the run's words.
  absl::Status FitFormat(const Checkpoint& state);
  // Whether the run's results will fit the output.
  absl::Status CheckFit(const Checkpoint& state) const;
  // The summary's line about the output.
  void Describe() const;
  void Log(const Progress& progress);
  absl::Status SaveResults(const Checkpoint& state, double training_seconds);

  CheckpointKeeper& checkpoints() { return keeper_; }

 private:
  // That no file would be written twice, or over one that is read.
  absl::Status CheckPaths(const std::string& output) const;
  absl::Status OpenUnnamed(const char* extension);
  absl::Status OpenDocuments();
  absl::Status OpenCheckpoint();
  absl::Status WriteDocuments(const Checkpoint& state, OutputFile& file, double training_seconds);
  void SayWritten(size_t rows, const char* what, const OutputFile& file,
                  double training_seconds) const;
  void GiveUpLog(const absl::Status& cause);
  absl::Status WriteOutput(const Checkpoint& state, OutputFile& file, double training_seconds);
  absl::Status WriteLog(const Checkpoint& state, const TensorBoardLog& log) const;
  int threads() const { return static_cast<int>(options_.threads); }

  const Request& request_;
  const Options& options_ = request_.options;
  Host& host_;

  std::optional<OutputFile> vector_file_;
  std::optional<OutputFile> document_file_;
  Export documents_;
  std::optional<OutputFile> vocabulary_file_;
  std::optional<OutputFile> phrase_file_;
  std::optional<OutputFile> line_file_;
  CheckpointKeeper keeper_{host_, options_.temp_dir};
  std::optional<TensorBoardLog> log_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace w2v
