#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/random.h"
#include "kernel/kernels.h"
#include "sampling/subsampler.h"

namespace w2v {

// The words that the windows of a group of consecutive centres reach.
struct Band {
  size_t end = 0;  // In the passage.
  std::span<const WordId> words;
  // weights[j][i] is the chance that word j is in the window of centre i.
  const GroupValues* weights = nullptr;
  float total_weight = 0;
};

// With no skips, a window has word2vec.c's random radius. With skips, it is so many words drawn
// from the whole radius, and the weights are 0 or 1.
class Window {
 public:
  Window(size_t radius, size_t skips);

  // The most words in a band.
  size_t span() const { return full_.size(); }

  // For the centres from `position`. Those past the passage's own words get no weight.
  // The result is valid until the next call.
  Band Around(const Passage& passage, size_t position, Random& random);

 private:
  size_t radius_;
  size_t skips_;
  std::vector<GroupValues> full_;  // For a group in the middle of a long line.
  std::vector<GroupValues> clipped_;
};

}  // namespace w2v
