#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/output_file.h"
#include "w2v/search.h"

// Threads may call these at once, as long as each has its own OutputFile.

namespace w2v {

// Spherical k-means. Returns each word's class, numbered in the order of the classes' first words.
absl::StatusOr<std::vector<uint32_t>> Cluster(const WordSpace& space, size_t classes,
                                              uint64_t seed = 1);

// A word and its class on each line, as word2vec.c writes them.
absl::Status SaveClasses(const Vocabulary& vocabulary, std::span<const uint32_t> classes,
                         OutputFile& file);

}  // namespace w2v
