#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "w2v/options.h"
#include "w2v/vocabulary.h"

namespace w2v {

// The buckets of a word's character n-grams, exactly as fastText hashes them.
std::vector<uint32_t> BucketsOf(std::string_view word, const NgramRule& rule);

// The buckets of all the words, by falling use. `weights` holds how often each word is used.
std::vector<uint32_t> BucketsInUse(const Vocabulary& words, std::span<const double> weights,
                                   const NgramRule& rule);

// Only the buckets that some word uses have rows; the others stand for zeros.
class NgramIndex {
 public:
  NgramIndex(const NgramRule& rule, std::span<const uint32_t> bucket_of_row);

  const NgramRule& rule() const { return rule_; }
  std::optional<uint32_t> RowOf(uint32_t bucket) const;
  // Appends the rows of the word's n-grams. Returns how many n-grams it has, with a row or not.
  size_t AddRows(std::string_view word, std::vector<uint32_t>& rows) const;

 private:
  NgramRule rule_;
  absl::flat_hash_map<uint32_t, uint32_t> rows_;
};

// The rows of each word's n-grams.
class NgramLists {
 public:
  NgramLists(const Vocabulary& words, const NgramIndex& index);

  std::span<const uint32_t> operator[](WordId word) const {
    return {rows_.data() + starts_[word], starts_[word + 1] - starts_[word]};
  }

 private:
  std::vector<size_t> starts_ = {0};
  std::vector<uint32_t> rows_;
};

}  // namespace w2v
