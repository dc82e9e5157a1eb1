#include "sampling/ngrams.h"

#include <algorithm>
#include <ranges>
#include <string>

#include "base/interrupt.h"
#include "corpus/tokenizer.h"

namespace w2v {

std::vector<uint32_t> BucketsOf(std::string_view word, const NgramRule& rule) {
  AllowInterrupt();  // Every loop over the words of a subword model comes through here.
  std::vector<uint32_t> buckets;
  if (word == kLineBreakWord) return buckets;
  const std::string marked = std::string("<").append(word).append(">");
  const auto continues = [&](size_t at) {
    return at < marked.size() && (marked[at] & 0xC0) == 0x80;
  };
  for (size_t start = 0; start < marked.size(); ++start) {
    if (continues(start)) continue;
    uint32_t hash = 2166136261;  // FNV-1a, but on bytes with their sign extended.
    for (size_t end = start, length = 1; end < marked.size() && length <= rule.longest; ++length) {
      do {
        hash = (hash ^ static_cast<uint32_t>(static_cast<int8_t>(marked[end]))) * 16777619;
      } while (continues(++end));
      const bool lone_marker = length == 1 && (start == 0 || end == marked.size());
      if (length >= rule.shortest && !lone_marker) buckets.push_back(hash % rule.buckets);
    }
  }
  return buckets;
}

std::vector<uint32_t> BucketsInUse(const Vocabulary& words, std::span<const double> weights,
                                   const NgramRule& rule) {
  absl::flat_hash_map<uint32_t, double> uses;
  for (WordId word = 0; word < words.size(); ++word) {
    for (const uint32_t bucket : BucketsOf(words.word(word), rule)) uses[bucket] += weights[word];
  }
  std::vector<std::pair<double, uint32_t>> ranked;
  ranked.reserve(uses.size());
  for (const auto& [bucket, use] : uses) ranked.emplace_back(-use, bucket);
  std::ranges::sort(ranked);
  return ranked | std::views::values | std::ranges::to<std::vector>();
}

NgramIndex::NgramIndex(const NgramRule& rule, std::span<const uint32_t> bucket_of_row)
    : rule_(rule) {
  rows_.reserve(bucket_of_row.size());
  for (const auto [row, bucket] : std::views::enumerate(bucket_of_row)) rows_.emplace(bucket, row);
}

std::optional<uint32_t> NgramIndex::RowOf(uint32_t bucket) const {
  const auto found = rows_.find(bucket);
  return found == rows_.end() ? std::nullopt : std::optional(found->second);
}

size_t NgramIndex::AddRows(std::string_view word, std::vector<uint32_t>& rows) const {
  const std::vector<uint32_t> buckets = BucketsOf(word, rule_);
  for (const uint32_t bucket : buckets) {
    if (const std::optional<uint32_t> row = RowOf(bucket)) rows.push_back(*row);
  }
  return buckets.size();
}

NgramLists::NgramLists(const Vocabulary& words, const NgramIndex& index) {
  for (const WordCount& entry : words.entries()) {
    index.AddRows(entry.word, rows_);
    starts_.push_back(rows_.size());
  }
}

}  // namespace w2v
