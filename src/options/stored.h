#pragma once

#include <absl/status/statusor.h>

#include "options/config.h"
#include "options/table.h"
#include "w2v/options.h"

// Options as a checkpoint keeps them: as the flags' names and values.

namespace w2v {

// Makes the paths absolute, and empties each option that names a pipe.
Options WithLastingPaths(Options options);

// All the options that have values, with their paths changed in the same way.
Settings StoredSettings(const OptionTable& table);

struct StoredConfig {
  Settings given;
  Settings defaults;  // For the options that were left empty.
};

StoredConfig Store(const Config& config);
absl::StatusOr<Config> Restore(const StoredConfig& stored);

}  // namespace w2v
