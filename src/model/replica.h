#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <absl/status/statusor.h>

#include "kernel/kernels.h"
#include "model/model.h"
#include "w2v/matrix.h"
#include "w2v/vocabulary.h"

namespace w2v {

// Which words get private rows in each worker, and how often those are merged.
class MergePlan {
 public:
  // A worker's clock ticks once in this many trained tokens.
  static constexpr size_t kTokensPerTick = 64;

  // `uses` holds each word's trained tokens in the whole run, falling. One worker needs no copies.
  MergePlan(std::span<const double> uses, size_t workers, size_t size);

  // Words below this id have private rows.
  size_t hot_words() const { return tiers_.empty() ? 0 : tiers_.back().end; }
  // For Kernels::merge. The more workers make the same correction, the more it must be damped.
  float damping() const { return damping_; }
  // Replaces `due` with the words to merge at a tick.
  void ListDue(uint64_t tick, std::vector<WordId>& due) const;

 private:
  // Words of about the same frequency. Their merges are spread evenly over the period.
  struct Tier {
    size_t begin;
    size_t end;
    size_t period;  // In ticks; a power of two.
  };

  std::vector<Tier> tiers_;
  float damping_;
};

// One worker's view of the model. If every worker wrote the rows of frequent words, moving them
// between cores would take longer than the arithmetic. So each trains private copies of those,
// and merges its changes now and then. All other rows are the model's own.
class Replica {
 public:
  static absl::StatusOr<Replica> Create(Model& model, const MergePlan& plan,
                                        const Kernels& kernels);

  size_t size() const { return copies_.columns(); }

  float* InputRow(WordId word) const { return Row(inputs_, word); }
  float* OutputRow(WordId word) const { return Row(outputs_, word); }

  // Counts trained tokens, and makes the merges that fall due.
  void Advance(size_t tokens) {
    tokens_since_tick_ += tokens;
    if (tokens_since_tick_ >= MergePlan::kTokensPerTick) Tick();
  }
  // Leaves nothing unmerged.
  void MergeAll();

 private:
  // Where one matrix's rows start. A base is the shared row as it was at the last merge.
  using Side = std::array<float*, 3>;
  enum Copy : size_t { kShared, kOwn, kBase };

  Replica(Model& model, const MergePlan& plan, const Kernels& kernels, Matrix copies);

  float* Row(const Side& side, WordId word) const {
    // An index, because a branch here could not be predicted.
    return side[word < hot_words_ ? kOwn : kShared] + word * copies_.stride();
  }
  void Tick();
  void Merge(WordId word);

  const MergePlan& plan_;
  Kernels kernels_;
  size_t hot_words_;
  Matrix copies_;
  Side inputs_;
  Side outputs_;

  size_t tokens_since_tick_ = 0;
  uint64_t ticks_ = 0;
  std::vector<WordId> due_;
};

}  // namespace w2v
