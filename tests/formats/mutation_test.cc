#include "support/fuzz_targets.h"
#include "support/support.h"

namespace w2v::test {
namespace {

void Mutate(std::string& bytes, Random& random) {
  const size_t at = random.Below(bytes.size());
  const size_t length = 1 + random.Below(8);
  switch (random.Below(3)) {
    case 0:
      bytes[at] = static_cast<char>(random.Next());
      break;
    case 1:
      bytes.erase(at, std::min(length, bytes.size() - 1));
      break;
    default:
      bytes.insert(at, bytes.substr(random.Below(bytes.size()), length));
  }
}

TEST(Readers, KeepTheirPromisesOnMutatedFiles) {
  Random random(1);
  for (const auto& [name, run, samples] : FuzzTargets()) {
    for (const std::string& sample : samples) {
      EXPECT_TRUE(run(sample)) << name;
      for (int trial = 0; trial < 150; ++trial) {
        std::string bytes = sample;
        for (uint32_t left = 1 + random.Below(3); left > 0; --left) Mutate(bytes, random);
        ASSERT_NO_THROW(run(bytes)) << name << ": " << testing::PrintToString(bytes);
      }
    }
  }
}

}  // namespace
}  // namespace w2v::test
