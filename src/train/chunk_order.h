#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace w2v {

// A random order of an epoch's chunks. Those of a long text stay together in runs of up to a
// megabyte, so that a text larger than memory is read at the disk's full speed.
std::vector<size_t> ShuffledChunks(size_t chunks, uint64_t seed, uint64_t epoch);

}  // namespace w2v
