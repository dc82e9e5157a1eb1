#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/random.h"
#include "kernel/kernels.h"
#include "model/replica.h"
#include "objective/prediction_loss.h"
#include "objective/subword_rows.h"
#include "objective/updater.h"
#include "objective/window.h"
#include "sampling/source.h"
#include "w2v/matrix.h"

namespace w2v {

// Decides which vectors predict which words.
class Architecture {
 public:
  Architecture(const Replica& inputs, Window window, Updater& updater)
      : inputs_(inputs), window_(std::move(window)), updater_(updater) {}
  virtual ~Architecture() = default;

  void UseSubwords(const Replica& ngrams, const NgramLists& lists, const Tuning& tuning) {
    subwords_.emplace(inputs_, ngrams, lists, window_.span(), updater_, tuning);
  }
  // Each word's rate, as a multiple of the run's. The last stands for all later words too.
  void UseRates(std::span<const float> rates) { rates_ = rates; }
  void UseDocuments(const Replica& documents) { documents_ = &documents; }
  // The position of a passage's first group; see Window::Start.
  virtual size_t Start(Passage& passage, Random& random) { return window_.Start(passage, random); }
  // Call it at the end of a passage or a batch: steps may be held back until then.
  void Flush() {
    if (subwords_) subwords_->CloseAll();
  }

  // Trains the group of centres that starts at `position`. Returns the predictions' total weight.
  virtual float Train(const Passage& passage, size_t position, Random& random,
                      const Losses& losses) = 0;

 protected:
  // Where the steps of an input row go.
  float* StepsOf(const Replica& table, WordId index, float* row) {
    if (table.frozen(index)) return discarded_[0].data();
    return updater_.StepsOf(row, Side::kInput);
  }

  bool has_documents() const { return documents_ != nullptr; }
  const Replica& documents() const { return *documents_; }
  float RateOf(WordId word) const { return rates_[std::min<size_t>(word, rates_.size() - 1)]; }

  const Replica& inputs_;
  Window window_;
  Updater& updater_;
  Tile tile_;
  std::optional<SubwordRows> subwords_;

 private:
  static constexpr std::array kSameRates = {1.0F};

  const Replica* documents_ = nullptr;
  std::span<const float> rates_ = kSameRates;
  Matrix discarded_ = Matrix::Zeros(1, updater_.width()).value();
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
// in that mean, so here each centre does draw a radius. A document is in every window of its text.
class Cbow : public Architecture {
 public:
  using Architecture::Architecture;

  float Train(const Passage& passage, size_t position, Random& random,
              const Losses& losses) override;

 private:
  // These fill the lists below. `counts` is of the rows in each centre's window.
  void DrawWindows(const Band& band, Random& random, GroupValues& counts);
  void AddDocuments(const Passage& passage, size_t position, GroupValues& counts);
  void Spread(const Band& band, const ConstGroupRows& steps);

  // The group's means, then their steps.
  Matrix scratch_ = Matrix::Zeros(2 * kGroup, updater_.width()).value();
  std::vector<size_t> context_places_;  // In the band.
  std::vector<WordId> context_documents_;
  std::vector<float*> context_;       // The words' rows, and then the documents'.
  std::vector<GroupValues> members_;  // 1 where a word is in a centre's window, else 0.
  std::vector<GroupValues> shares_;   // Its share of the window's mean.
};

}  // namespace w2v
