#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "objective/label_sets.h"

namespace w2v {

// The ones of the matrix of words by labels, in the order that training visits them: by batch of
// words, then by group of kGroup labels. Words are dealt to the batches in turn, so that every
// batch has frequent and rare ones.
class LabelMatrix {
 public:
  // A word that has at least one label of a group.
  struct Entry {
    uint32_t group;
    uint32_t member : 28;  // The word's place in its batch.
    uint32_t ones : 4;     // A bit for each label of the group.
  };

  // Members of a batch with about as many labels as each other: the ranks of an octave.
  struct Tier {
    size_t begin;
    size_t end;
    float mean_ones;
  };

  struct Batch {
    size_t members = 0;
    std::vector<Entry> entries;
    std::vector<Tier> tiers;
  };

  LabelMatrix(LabelSets sets, size_t labels, size_t batches);

  const std::vector<Batch>& batches() const { return batches_; }
  size_t WordOf(size_t batch, size_t member) const { return member * batches_.size() + batch; }

  size_t words() const { return ones_of_word_.size(); }
  size_t labels() const { return ones_of_label_.size(); }
  const std::vector<uint32_t>& ones_of_word() const { return ones_of_word_; }
  const std::vector<uint32_t>& ones_of_label() const { return ones_of_label_; }
  uint64_t ones() const { return ones_; }

 private:
  Batch Arrange(size_t batch, LabelSets& sets) const;

  std::vector<Batch> batches_;
  std::vector<uint32_t> ones_of_word_;
  std::vector<uint32_t> ones_of_label_;
  uint64_t ones_ = 0;
};

}  // namespace w2v
