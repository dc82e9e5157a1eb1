#pragma once

#include <span>
#include <string_view>

#include <absl/status/status.h>

#include "cli/command.h"

namespace w2v::cli {

// Parses the words and runs the command, or prints its help. Exceptions become errors.
absl::Status RunCommand(Command& command, std::span<const std::string_view> words);

void ReportFailure(const absl::Status& status);

// The whole w2v-fast command, given the words after its name. Returns the exit status.
int Main(std::span<const std::string_view> words);

}  // namespace w2v::cli
