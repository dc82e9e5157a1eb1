#pragma once

#include <memory>
#include <string>

#include <absl/status/statusor.h>

#include "w2v/embeddings.h"
#include "w2v/train.h"

namespace w2v {

class File;

// A folder for `tensorboard --logdir`. Use it from one thread at a time.
class TensorBoardLog {
 public:
  // Creates the folder if need be, and a new event file in it.
  static absl::StatusOr<TensorBoardLog> Open(const std::string& folder);

  // Adds the loss, rate and speed, against the tokens read. Keeps about a thousand points of a run.
  absl::Status Add(const Progress& progress);
  // For the projector. Replaces the folder's earlier vectors.
  absl::Status SaveVectors(const Embeddings& embeddings, int threads = 0) const;

 private:
  TensorBoardLog() = default;

  std::string folder_;
  std::shared_ptr<File> events_;
  double last_fraction_ = 0;
};

}  // namespace w2v
