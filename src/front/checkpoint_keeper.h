#pragma once

#include <optional>
#include <string>

#include <absl/status/status.h>

#include "front/console.h"
#include "w2v/checkpoint.h"
#include "w2v/output_file.h"

namespace w2v {

// Decides where a run's checkpoints go, and tells the user how to get the run back.
class CheckpointKeeper {
 public:
  CheckpointKeeper(Console& console, std::string temp_dir)
      : console_(console), temp_dir_(std::move(temp_dir)) {}

  // Call at most one of these three. With none, nothing is saved.
  // The user's own file, which is kept.
  absl::Status UseNamed(const std::string& path);
  // A file that is removed after success.
  void UseTemporary(const std::string& path);
  // The file that `stopped` came from. False if it cannot be replaced.
  bool UseResumed(const std::string& path, Checkpoint stopped);

  bool active() const { return file_.has_value(); }

  // A failure is only a warning.
  void SavePeriodic(const Checkpoint& state);
  // Saves the run if it can be saved anywhere, and adds to `cause` how to go on, with `more_flags`.
  absl::Status Rescue(const Checkpoint& state, const absl::Status& cause,
                      const std::string& more_flags);
  // Once the results are stored.
  absl::Status Finish(const Checkpoint& state);

 private:
  absl::Status Save(Checkpoint state);
  void UseScratchFolder(const std::string& path);
  void ExplainNewName(const std::string& wanted);

  Console& console_;
  std::string temp_dir_;
  std::optional<OutputFile> file_;
  bool temporary_ = false;
  std::string last_saved_;  // Empty if there is no checkpoint yet.
};

}  // namespace w2v
