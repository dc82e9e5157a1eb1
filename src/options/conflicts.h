#pragma once

#include <absl/status/status.h>

#include "w2v/options.h"

namespace w2v {

// Names the first options that contradict each other.
absl::Status CheckConflicts(const Options& options, const Recipe& recipe);

}  // namespace w2v
