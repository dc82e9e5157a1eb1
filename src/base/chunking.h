#pragma once

#include <algorithm>
#include <cstddef>

namespace w2v {

constexpr size_t DivideUp(size_t amount, size_t unit) { return (amount + unit - 1) / unit; }

// Items cut into runs of equal length, but for the last.
struct Chunking {
  struct Range {
    size_t begin;
    size_t end;
  };

  size_t items = 0;
  size_t items_per_chunk = 1;

  bool operator==(const Chunking&) const = default;
  size_t chunks() const { return DivideUp(items, items_per_chunk); }
  Range operator[](size_t chunk) const {
    return {chunk * items_per_chunk, std::min((chunk + 1) * items_per_chunk, items)};
  }
};

}  // namespace w2v
