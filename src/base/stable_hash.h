#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <xxhash.h>

namespace w2v {

// XXH3, 64 bits. Unlike a table's hash, it is the same in every run and release.
class StableHash {
 public:
  StableHash() { XXH3_64bits_reset(state_.get()); }

  template <class Range>
  static uint64_t Of(const Range& range) {
    return XXH3_64bits(range.data(), std::span(range).size_bytes());
  }

  void Add(std::span<const std::byte> bytes) {
    XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
  }
  uint64_t value() const { return XXH3_64bits_digest(state_.get()); }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(),
                                                                  XXH3_freeState};
};

}  // namespace w2v
