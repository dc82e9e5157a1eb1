#pragma once

#include <cstdint>

namespace w2v {

// The uses of randomness. Each has streams of its own, so that none disturbs another.
enum class Purpose : uint64_t {
  kInitialValues,
  kSubsampling,
  kTraining,
  kLabels,
  kShuffle,
  kClusters,
  kWalks,
  kWalkStarts
};

// SplitMix64. Any element of a stream can be computed directly, so results do not depend on
// which thread draws them.
class Random {
 public:
  explicit Random(uint64_t seed, Purpose purpose = {}, uint64_t major = 0, uint64_t minor = 0)
      : state_(Mix(Mix(Mix(Mix(seed + kStep) + static_cast<uint64_t>(purpose)) + major) + minor)) {}

  uint64_t Next() { return Mix(state_ += kStep); }
  // What Next would return after `skipped` other calls.
  uint64_t Peek(uint64_t skipped) const { return Mix(state_ + (skipped + 1) * kStep); }

  // Uniform on 0 to bound - 1.
  uint32_t Below(uint32_t bound) { return static_cast<uint32_t>(((Next() >> 32) * bound) >> 32); }
  // Uniform on [0, 1).
  float Unit() { return static_cast<float>(Next() >> 40) * 0x1p-24F; }

 private:
  static constexpr uint64_t kStep = 0x9E3779B97F4A7C15;

  static constexpr uint64_t Mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  uint64_t state_;
};

}  // namespace w2v
