#pragma once

#include <cstddef>
#include <vector>

#include "base/random.h"
#include "kernel/kernels.h"
#include "model/replica.h"
#include "objective/prediction_loss.h"
#include "objective/updater.h"
#include "objective/window.h"
#include "sampling/subsampler.h"
#include "w2v/matrix.h"

namespace w2v {

// Decides which vectors predict which words.
class Architecture {
 public:
  Architecture(const Replica& inputs, Window window, Updater& updater)
      : inputs_(inputs), window_(std::move(window)), updater_(updater) {}
  virtual ~Architecture() = default;

  // Trains the group of centres that starts at `position`. Returns the predictions' total weight.
  virtual float Train(const Passage& passage, size_t position, Random& random,
                      const Losses& losses) = 0;

 protected:
  const Replica& inputs_;
  Window window_;
  Updater& updater_;
  Tile tile_;
};

// A word's input vector predicts each word of its window. The loss is a sum over pairs, so
// weighting each pair by its chance gives the mean over word2vec.c's random radii, without noise.
class SkipGram : public Architecture {
 public:
  using Architecture::Architecture;

  float Train(const Passage& passage, size_t position, Random& random,
              const Losses& losses) override;
};

// The mean of a window's input vectors predicts the word at its centre. The loss is not linear
// in that mean, so here each centre does draw a radius.
class Cbow : public Architecture {
 public:
  using Architecture::Architecture;

  float Train(const Passage& passage, size_t position, Random& random,
              const Losses& losses) override;

 private:
  // Fills `context_`, `members_` and `shares_`, and returns the words in each centre's window.
  GroupValues DrawWindows(const Band& band, Random& random);

  // The group's means, then their steps.
  Matrix scratch_ = Matrix::Zeros(2 * kGroup, updater_.width()).value();
  std::vector<float*> context_;
  std::vector<GroupValues> members_;  // 1 where a word is in a centre's window, else 0.
  std::vector<GroupValues> shares_;   // The same, divided by the words in the window.
};

}  // namespace w2v
