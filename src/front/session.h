#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include <absl/status/statusor.h>

#include "base/team.h"
#include "front/checkpoint_keeper.h"
#include "front/console.h"
#include "front/export.h"
#include "options/table.h"
#include "w2v/formats.h"
#include "w2v/tensorboard.h"
#include "w2v/train.h"

namespace w2v {

// What differs between the programs that train.
class Front {
 public:
  virtual ~Front() = default;

  virtual Console& console() = 0;
  // Whether a run that names no output or checkpoint gets them all the same.
  virtual bool always_saves() const = 0;
  // The processes that share the run, of which the first reports and saves. Null if there is one.
  virtual Team* team() const { return nullptr; }
  // A run to continue, as with -init.
  virtual std::optional<Checkpoint> earlier() { return std::nullopt; }
  virtual absl::StatusOr<Corpus> ReadCorpus(const Options& options, const Reading& reading) {
    return Corpus::Read(options, reading);
  }
  // True from when there is a run to lose, until it is saved or saving could block for ever.
  virtual void SetAtStake(bool /*at_stake*/) {}
  // kCancelled stops the run, and saves it.
  virtual absl::Status OnProgress(const Progress& progress) = 0;
};

// One run, from its flags to its files.
class Session {
 public:
  explicit Session(Front& front) : front_(front), console_(front.console()) {}

  // Tied to the session's own settings.
  OptionTable flags();
  WhichVectors which() const { return export_.which; }
  int threads() const { return static_cast<int>(options_.threads); }
  // Empty if it was only asked to count.
  absl::StatusOr<std::optional<Checkpoint>> Run(const Settings& given);

 private:
  OptionTable OutputFlags();
  absl::Status Configure(const Settings& given);
  absl::Status ConfigureResumed(const Settings& given);
  bool leads() const { return front_.team() == nullptr || front_.team()->rank() == 0; }
  bool only_counts() const;
  // That no file would be written twice, or over one that is read.
  absl::Status CheckPaths(const std::string& output) const;
  absl::Status OpenOutputs();
  absl::Status OpenCheckpoint();
  absl::StatusOr<Corpus> ReadCorpus();
  absl::StatusOr<Trainer> MakeTrainer(const Corpus& corpus);
  absl::Status Train(Trainer& trainer);
  absl::Status Report(const Progress& progress);
  absl::Status SaveResults(const Checkpoint& state);
  absl::Status WriteOutput(const Embeddings& embeddings, const Checkpoint& state);

  Front& front_;
  Console& console_;

  Options options_;
  std::string output_;
  Export export_;
  int64_t classes_ = 0;
  std::string save_vocab_;
  std::string save_phrases_;
  std::string log_dir_;
  int64_t debug_ = 2;
  std::string checkpoint_;
  double checkpoint_every_ = 600;
  std::string resume_;
  std::string init_;

  std::string default_name_;           // Of the output, without its extension.
  std::optional<Checkpoint> earlier_;  // From -resume or -init.
  std::optional<OutputFile> vector_file_;
  std::optional<OutputFile> vocabulary_file_;
  std::optional<OutputFile> phrase_file_;
  std::optional<CheckpointKeeper> keeper_;
  std::optional<TensorBoardLog> log_;
  Progress last_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace w2v
