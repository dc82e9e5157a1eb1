#pragma once

#include <optional>
#include <string>

#include <absl/status/status.h>

#include "w2v/options.h"

// The options about inputs that have a spelling of their own.

namespace w2v {

struct Gap {
  double length = 0;
  bool in_seconds = false;  // If not, it was given with no unit.
};

// Empty if Options::gap is, or is misspelled.
std::optional<Gap> GapOf(const Options& options);

// The character that Options::separator names.
std::string SeparatorOf(const Options& options);

absl::Status CheckInputOptions(const Options& options);

}  // namespace w2v
