#pragma once

#include <string>
#include <string_view>

#include <absl/status/statusor.h>

#include "w2v/checkpoint.h"

// docs/checkpoints.md gives the layout.

namespace w2v {

// A transfer that changes line ends or drops high bits spoils it.
inline constexpr std::string_view kCheckpointMagic = "\x89W2V\r\n\x1A\n";
// A table's section is tagged with this, and then the table's name.
inline constexpr std::string_view kTableTag = "table ";

bool IsCheckpoint(std::string_view bytes);
// By the start of the file alone.
bool IsFinishedCheckpoint(std::string_view head);
absl::StatusOr<Checkpoint> ParseCheckpoint(std::string_view bytes, const std::string& path);

absl::Status WriteCheckpoint(const Checkpoint& checkpoint, const OutputFile::Sink& sink);

}  // namespace w2v
