#pragma once

#include <cstddef>
#include <vector>

#include "kernel/kernels.h"
#include "model/replica.h"
#include "objective/negative_sampling.h"
#include "objective/window.h"
#include "sampling/subsampler.h"
#include "w2v/matrix.h"

namespace w2v {

// An architecture decides which vectors predict which words. Each call to Train does the group of
// centres that starts at `position`.

// A word's input vector predicts each word of its window. The loss is a sum over pairs, so
// weighting each pair by its chance gives the mean over word2vec.c's random radii, without the
// noise.
class SkipGram {
 public:
  SkipGram(const Replica& rows, size_t radius) : rows_(rows), window_(radius) {}

  void Train(const Passage& passage, size_t position, Random& random, NegativeSampling& loss,
             LossTotal* measured);

 private:
  const Replica& rows_;
  Window window_;
  Tile tile_;
};

// The mean of a window's input vectors predicts the word at its centre. The loss is not linear
// in that mean, so here each centre does draw a radius.
class Cbow {
 public:
  static constexpr size_t kScratchRows = 2 * kGroup;

  Cbow(const Replica& rows, size_t radius, const Kernels& kernels, Matrix scratch)
      : rows_(rows), window_(radius), kernels_(kernels), scratch_(std::move(scratch)) {}

  void Train(const Passage& passage, size_t position, Random& random, NegativeSampling& loss,
             LossTotal* measured);

 private:
  // Fills `context_`, `members_` and `shares_`, and returns the words in each centre's window.
  GroupValues DrawWindows(const Band& band, Random& random);

  const Replica& rows_;
  Window window_;
  Kernels kernels_;
  Matrix scratch_;  // The group's means, then their steps.
  std::vector<float*> context_;
  std::vector<GroupValues> members_;  // 1 where a word is in a centre's window, else 0.
  std::vector<GroupValues> shares_;   // The same, divided by the words in the window.
  Tile tile_;
};

}  // namespace w2v
