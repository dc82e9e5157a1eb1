#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <absl/status/statusor.h>

#include "app/export.h"
#include "app/host.h"
#include "options/config.h"
#include "options/table.h"
#include "w2v/checkpoint.h"

namespace w2v {

// All that the flags of a training run ask for.
struct Request {
  // The table is tied to these fields.
  OptionTable flags();
  // Sets the fields from the flags, and from the checkpoint that they name.
  absl::StatusOr<Config> Resolve(const Settings& given, Host& host);
  // What a checkpoint keeps so that -resume needs no other flag.
  Settings Notes();

  bool resumes() const { return !resume.empty(); }

  Options options;
  std::vector<std::string> graph;  // Resolve moves these to the inputs.
  std::string output;
  std::string document_output;
  Export vectors;
  int64_t classes = 0;
  std::string save_vocab;
  std::string save_phrases;
  std::string save_lines;
  std::string log_dir;
  int64_t debug = 2;
  std::string checkpoint;
  double checkpoint_every = 600;
  std::string resume;
  std::string init;

  // Resolve sets these.
  std::optional<Checkpoint> earlier;  // From -resume or -init.
  std::string default_name;           // Of the output, without its extension.
  bool only_counts = false;           // The run ends after -save-vocab.

 private:
  OptionTable OutputFlags();
  absl::Status ApplyGiven(const Settings& given);
  absl::StatusOr<Config> ResolveNew(const Settings& given, Host& host);
  absl::StatusOr<Config> ResolveResumed(const Settings& given, const Host& host);
};

}  // namespace w2v
