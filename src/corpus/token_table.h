#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <absl/container/flat_hash_map.h>

#include "w2v/vocabulary.h"

namespace w2v {

// Counts tokens. Counting waits on memory, so unlike a general table this one finds a short token,
// its words and its count in one cache line, which can be fetched ahead.
class TokenTable {
 public:
  struct Entry {
    uint64_t occurrences = 0;
    // The local ids of the token's words.
    WordId first = 0;
    uint32_t words = 0;
  };

  // A token of up to 15 bytes, and its length. All longer ones have the same key.
  struct Key {
    uint64_t low;
    uint64_t high;

    bool operator==(const Key&) const = default;
    bool is_long() const { return high >> 56 == sizeof(Key); }
    uint64_t hash() const {
      const __uint128_t product =
          __uint128_t{low ^ 0x9E3779B97F4A7C15} * (high ^ 0xBF58476D1CE4E5B9);
      return (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) *
             0x94D049BB133111EB;
    }
  };

  TokenTable() { Resize(kFirstBits); }

  // Of a token that is not empty. So many bytes may be read from its start.
  static Key KeyOf(std::string_view token, size_t readable_bytes) {
    Key key{};
    const size_t length = std::min(token.size(), sizeof key);
    // A copy of fixed size is two loads; one of any size is a call.
    if (readable_bytes >= sizeof key) {
      std::memcpy(&key, token.data(), sizeof key);
    } else {
      std::memcpy(&key, token.data(), length);
    }
    return {key.low & kMasks[length].low,
            (key.high & kMasks[length].high) | uint64_t{length} << 56};
  }

  void Prefetch(uint64_t hash) const { __builtin_prefetch(&slots_[hash >> shift_], 1); }

  // Adds an entry of zeros if there is none. It is valid until the next call.
  Entry& Find(std::string_view token, Key key, uint64_t hash) {
    Slot& home = slots_[hash >> shift_];
    return home.key == key ? home.entry : FindElsewhere(token, key);
  }

  template <class Visit>
  void ForEach(const Visit& visit) const {
    for (const Slot& slot : slots_) visit(slot.entry);
    for (const auto& [token, entry] : long_tokens_) visit(entry);
  }

 private:
  struct Slot {
    Key key;  // Zero if the slot is free.
    Entry entry;
  };

  static constexpr int kFirstBits = 12;
  // For each length, the bits of a 16-byte load that belong in the key.
  static const std::array<Key, sizeof(Key) + 1> kMasks;

  Entry& FindElsewhere(std::string_view token, Key key);
  Slot& Probe(Key key);
  void Resize(int bits);

  std::shared_ptr<void> pages_;
  std::span<Slot> slots_;
  int shift_ = 0;
  size_t used_ = 0;
  absl::flat_hash_map<std::string, Entry> long_tokens_;
};

}  // namespace w2v
