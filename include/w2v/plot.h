#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/search.h"

// Threads may draw maps at once, and may share a WordSpace.

namespace w2v {

struct Plot {
  static constexpr size_t kMaxPoints = 10000;

  // These and their neighbours. With none, the first words of the vocabulary.
  std::vector<std::string> words;
  size_t points = 0;   // 0: 1,000, or 30 for each of `words`.
  size_t classes = 0;  // Colours. 0: one for each of `words`, or up to 20.
  uint64_t seed = 1;
  std::string title;
};

// A web page with a map of words. It needs no other file and no network.
absl::StatusOr<std::string> DrawMap(const WordSpace& space, const Plot& plot);

}  // namespace w2v
