#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "options/table.h"

namespace w2v::cli {

struct Arguments {
  Settings settings;
  std::vector<std::string> operands;
  bool help = false;
  bool version = false;
};

// Sets the table's variables from `-name value`, `--name value` and `--name=value`. A list also
// takes the words up to the next flag. Everything after `--` is an operand.
absl::StatusOr<Arguments> ParseFlags(std::span<const std::string_view> words,
                                     const OptionTable& table);

// Describes each flag. The variables must still hold their defaults.
std::string DescribeFlags(const OptionTable& table);

}  // namespace w2v::cli
