#pragma once

#include <string>
#include <string_view>

#include <absl/status/statusor.h>

#include "w2v/checkpoint.h"

// fastText's .bin model.

namespace w2v {

bool IsFastText(std::string_view bytes);
// As a finished run.
absl::StatusOr<Checkpoint> ParseFastText(std::string_view bytes, const std::string& path);

}  // namespace w2v
