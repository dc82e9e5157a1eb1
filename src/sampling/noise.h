#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "w2v/options.h"
#include "w2v/vocabulary.h"

namespace w2v {

// Draws words in constant time, from an alias table. Unigram noise goes by a power of the count;
// log-uniform noise gives the word of rank k, from 0, the chance ln((k + 2) / (k + 1)) / ln(V + 1).
class NoiseDistribution {
 public:
  NoiseDistribution(std::span<const WordCount> words, Noise kind, double exponent);

  size_t words() const { return slots_.size(); }
  // A word that is never drawn counts as the last that is, so that its loss can be measured.
  float LogChance(WordId word) const { return log_chances_[std::min<size_t>(word, words() - 1)]; }
  float highest_chance() const { return highest_chance_; }
  // How many different words can be drawn in a reasonable time, if that is under `wanted`.
  size_t MostDistinct(size_t wanted) const;

  // Also fetches the slot of a later draw: training pushes the table out of the cache.
  WordId Draw(Random& random) const {
    constexpr uint64_t kLookAhead = 16;
    __builtin_prefetch(&slots_[static_cast<size_t>(Scaled(random.Peek(kLookAhead)) >> 64)]);
    return Draw(random.Next());
  }

  // The word for a uniform 64-bit number.
  WordId Draw(uint64_t uniform) const {
    const __uint128_t scaled = Scaled(uniform);
    const auto word = static_cast<WordId>(scaled >> 64);
    const Slot slot = slots_[word];
    // A mask, because compilers turn a conditional into a branch that cannot be predicted.
    const WordId own = -static_cast<WordId>(static_cast<uint32_t>(scaled >> 32) < slot.own_share);
    return (word & own) | (slot.other & ~own);
  }

 private:
  // Equally likely slots, each divided between the word with its index and one other.
  struct Slot {
    uint32_t own_share;  // Out of 2^32.
    WordId other;
  };

  // The high half is a slot, and the low half a place in it.
  __uint128_t Scaled(uint64_t uniform) const {
    return static_cast<__uint128_t>(uniform) * slots_.size();
  }

  std::vector<Slot> slots_;
  std::vector<float> log_chances_;
  float highest_chance_ = 0;
};

}  // namespace w2v
