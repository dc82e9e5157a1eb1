#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <absl/status/status.h>

// Any thread may call these. Do not call UseInstructionSet while another thread trains or searches.

namespace w2v {

// Those that this build has and this CPU runs, best first, such as "AVX512", "AVX2" and "NEON".
std::vector<std::string> InstructionSets();

// The one that training and queries use: the best, unless UseInstructionSet chose another.
std::string InstructionSet();

// For comparisons. Applies to all work that starts later in this process.
absl::Status UseInstructionSet(std::string_view name);

}  // namespace w2v
