#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace w2v {

// The order of an epoch's chunks.
struct ChunkOrder {
  // Shuffles, if there is one. The chunks of a long text stay together in runs of up to a megabyte,
  // so that a text larger than memory is read at the disk's full speed.
  std::optional<uint64_t> seed;
  // Takes chunks from so many parts of the text in turn.
  size_t lanes = 1;

  std::vector<size_t> Of(size_t chunks, uint64_t epoch) const;
};

}  // namespace w2v
