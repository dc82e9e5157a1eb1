#pragma once

#include <optional>
#include <string>

#include <absl/status/status.h>

#include "app/host.h"
#include "w2v/checkpoint.h"
#include "w2v/output_file.h"

namespace w2v {

// Decides where a run's checkpoints go, and tells the user how to get the run back.
class CheckpointKeeper {
 public:
  // Both arguments must outlive it.
  CheckpointKeeper(Host& host, const std::string& temp_dir) : host_(host), temp_dir_(temp_dir) {}

  // Call at most one of these three. With none, nothing is saved.
  // The user's own file, which is kept.
  absl::Status UseNamed(const std::string& path);
  // A file that is removed after success.
  void UseTemporary(const std::string& path);
  // The file that `stopped` came from. False if it cannot be replaced.
  bool UseResumed(const std::string& path, Checkpoint stopped);

  bool active() const { return file_.has_value(); }
  // Whether the last attempt to save succeeded.
  bool holds_latest() const { return holds_latest_; }

  // A failure is only a warning.
  void SavePeriodic(const Checkpoint& state);
  // Saves the run if it can be saved anywhere, and adds to `cause` how to go on.
  absl::Status Rescue(const Checkpoint& state, const absl::Status& cause, Missing missing);
  // Once the results are stored. If the user's file cannot be written, the error says where the
  // model went instead.
  absl::Status Finish(const Checkpoint& state);

 private:
  absl::Status Save(Checkpoint state);
  // To the scratch folder if need be. It returns the first error, even if that works.
  absl::Status SaveAnywhere(const Checkpoint& state);
  void UseScratchFolder(const std::string& path);
  void Use(OutputFile file, const std::string& wanted);

  Host& host_;
  const std::string& temp_dir_;
  std::optional<OutputFile> file_;
  bool temporary_ = false;
  bool holds_latest_ = false;
  std::string last_saved_;  // Empty if there is no checkpoint yet.
};

}  // namespace w2v
