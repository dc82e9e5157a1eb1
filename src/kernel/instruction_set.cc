#include "w2v/instruction_set.h"

#include <ranges>

#include <hwy/targets.h>

#include "base/status.h"
#include "kernel/kernels.h"

namespace w2v {
namespace {

std::string NameOf(int64_t target) {
  return target == HWY_AVX3 ? "AVX512" : hwy::TargetName(target);
}

// As they were before any was disabled.
const std::vector<int64_t>& Targets() {
  static const std::vector<int64_t> kTargets = hwy::SupportedAndGeneratedTargets();
  return kTargets;
}

}  // namespace

std::vector<std::string> InstructionSets() {
  return Targets() | std::views::transform(NameOf) | std::ranges::to<std::vector>();
}

std::string InstructionSet() { return NameOf(BestKernels().target); }

absl::Status UseInstructionSet(std::string_view name) {
  for (const int64_t target : Targets()) {
    if (NameOf(target) != name) continue;
    hwy::DisableTargets(~target);
    return absl::OkStatus();
  }
  return Invalid("the instruction set '{}' is not available; this CPU has {}", name,
                 Join(InstructionSets(), ", "));
}

}  // namespace w2v
