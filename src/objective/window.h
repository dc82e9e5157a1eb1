#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernel/kernels.h"
#include "sampling/subsampler.h"

namespace w2v {

// The words that the windows of a group of consecutive centres reach.
struct Band {
  size_t first = 0;  // Position in the passage.
  std::span<const WordId> words;
  // weights[j][i] is the chance that word2vec.c's random radius for centre i takes in word j.
  const GroupValues* weights = nullptr;
};

class Window {
 public:
  explicit Window(size_t radius);

  size_t radius() const { return radius_; }

  // For the centres from `position`. Those past the passage's own words get no weight.
  // The result is valid until the next call.
  Band Around(const Passage& passage, size_t position);

 private:
  size_t radius_;
  std::vector<GroupValues> full_;  // For a group in the middle of a long line.
  std::vector<GroupValues> clipped_;
};

}  // namespace w2v
