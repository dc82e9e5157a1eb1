#pragma once

#include <optional>

#include <absl/status/statusor.h>

#include "app/host.h"
#include "app/outputs.h"
#include "app/request.h"
#include "train/training.h"

namespace w2v {

// One run, from its flags to its files.
class Session {
 public:
  explicit Session(Host& host) : host_(host) {}

  // Tied to the session's own request.
  OptionTable flags() { return request_.flags(); }
  const Request& request() const { return request_; }
  // Empty if it was only asked to count.
  absl::StatusOr<std::optional<Checkpoint>> Run(const Settings& given);

 private:
  absl::StatusOr<Corpus> ReadCorpus(const Options& options);
  absl::StatusOr<Training> Prepare(const Corpus& corpus, const Config& config);
  absl::Status Train(Training& training);
  absl::Status Report(const Progress& progress, int64_t epochs);

  Host& host_;
  Request request_;
  Outputs outputs_{request_, host_};
  Progress last_;
};

}  // namespace w2v
