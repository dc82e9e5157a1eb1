// libFuzzer's entry points. An input's first byte picks the reader.

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "support/fuzz_targets.h"

namespace {

const std::vector<w2v::test::FuzzTarget>& Targets() {
  static const auto kTargets = w2v::test::FuzzTargets();
  return kTargets;
}

}  // namespace

// Writes the samples to the folder in W2V_FUZZ_SAMPLES.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const folder = std::getenv("W2V_FUZZ_SAMPLES");
  for (char index = 0; const auto& [name, run, samples] : Targets()) {
    for (size_t number = 0; folder != nullptr && number < samples.size(); ++number) {
      std::ofstream(folder + ("/" + name) + std::to_string(number)) << index << samples[number];
    }
    ++index;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  Targets()[data[0] % Targets().size()].run({reinterpret_cast<const char*>(data + 1), size - 1});
  return 0;
}
