#pragma once

#include <string>
#include <string_view>

#include <absl/status/statusor.h>

#include "w2v/checkpoint.h"

// docs/checkpoints.md gives the layout.

namespace w2v {

bool IsCheckpoint(std::string_view bytes);
absl::StatusOr<Checkpoint> ParseCheckpoint(std::string_view bytes, const std::string& path);

absl::Status WriteCheckpoint(const Checkpoint& checkpoint, const OutputFile::Sink& sink);

}  // namespace w2v
