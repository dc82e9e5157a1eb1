#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/random.h"
#include "kernel/kernels.h"
#include "model/replica.h"
#include "objective/label_matrix.h"
#include "objective/updater.h"
#include "options/config.h"

namespace w2v {

// Sigmoid cross-entropy of every word against every label, for one batch of words at a time.
//
// A tile's group is four labels, and its outputs are words of the batch. Once all of the batch has
// met a group, those labels' gradients are whole and they can move; so only the batch's own rows
// need sums, and they stay in the cache.
//
// A word with a one in the group is always visited. Of the others every n-th is, from a random
// start and with weight n, which leaves the expected gradient exact.
class MultiLabel {
 public:
  // The words and labels that the text lacks. It says nothing of them, so they are not trained. An
  // empty list means none.
  struct Absent {
    std::vector<bool> words;
    std::vector<bool> labels;
  };

  // The recipe's `negative` is the zeros to visit for each one, which sets n; 0 visits every word.
  // An epoch's loss gains half the squares of all vectors, times `l2`, times the root of a word's
  // mean number of ones: that is the scale of chance patterns.
  MultiLabel(const LabelMatrix& labels, const ModelView& model, const Config& config,
             Absent absent = {});

  // Starts biases where they give each cell the chance that its word's and label's totals suggest.
  static void StartBiases(const LabelMatrix& labels, Model& model);

  // `scale` multiplies the batch's loss.
  void StartBatch(size_t batch, float scale, float rate);
  // Trains the next group of labels, or after the last moves the words and returns false.
  bool TrainGroup(Random& random, LossTotal& measured);

 private:
  void AddOnes();
  void AddZeros(Random& random);
  void Add(size_t member, const GroupValues& weights);
  void Flush();
  // Adds `penalty` times the pull of the row's vector towards zero, and takes the step.
  void Move(Side side, float* row, float* step, float penalty, float rate);

  const LabelMatrix& labels_;
  const Replica& word_rows_;
  const Replica& label_rows_;
  RowLayout layout_;
  Absent absent_;
  float zeros_per_one_;
  float penalty_;
  float label_rate_share_;
  Kernels kernels_ = BestKernels();

  size_t batch_ = 0;
  float scale_ = 0;
  float rate_ = 0;
  size_t group_ = 0;
  size_t entry_ = 0;
  GroupValues present_{};  // 1 for each label that exists and is not absent.
  double* measured_ = nullptr;

  Matrix words_;  // The batch's vectors, side by side.
  Matrix word_steps_;
  Matrix label_steps_;
  // For each member, the last group in which it had a one, plus 1. kAbsent if the text lacks it.
  static constexpr uint32_t kAbsent = UINT32_MAX;
  std::vector<uint32_t> last_one_;
  Tile tile_;
};

}  // namespace w2v
