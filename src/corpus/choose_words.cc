#include "corpus/choose_words.h"

#include <algorithm>
#include <iterator>
#include <tuple>

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>
#include <oneapi/tbb/parallel_sort.h>

#include "base/parallel.h"
#include "base/status.h"
#include "corpus/vocabulary_file.h"

namespace w2v {
namespace {

struct Selection {
  std::vector<WordCount> words;
  uint64_t highest_count = 0;  // Of all the words offered.

  void Offer(std::string_view word, uint64_t count, const Options& options) {
    highest_count = std::max(highest_count, count);
    if (count > 0 && count >= static_cast<uint64_t>(options.min_count)) {
      words.push_back({std::string(word), count});
    }
  }
};

// Sums the counts of the words that hash to one shard.
Selection SelectShard(std::span<const WordCounter* const> counters, size_t shard, size_t shards,
                      const Options& options) {
  absl::flat_hash_map<std::string_view, uint64_t> totals;
  totals.reserve(counters.front()->words().size() / shards);
  for (const WordCounter* counter : counters) {
    for (WordId id = WordCounter::kLineBreak + 1; id < counter->words().size(); ++id) {
      const std::string_view word = counter->words()[id];
      // High bits: the table itself uses the low ones.
      if ((absl::HashOf(word) >> 40) % shards == shard) totals[word] += counter->counts()[id];
    }
  }
  Selection selection;
  for (const auto& [word, count] : totals) selection.Offer(word, count, options);
  return selection;
}

absl::StatusOr<Vocabulary> Finish(Selection sorted, const std::string& source,
                                  const Options& options) {
  if (sorted.highest_count == 0) return Invalid("{} has no words", source);
  if (sorted.words.empty()) {
    return Invalid("no word occurs {} times in {} (the highest count is {}); lower -min-count",
                   options.min_count, source, sorted.highest_count);
  }
  const auto limit = static_cast<size_t>(options.max_vocab);
  if (limit > 0 && sorted.words.size() > limit) sorted.words.resize(limit);
  sorted.words.shrink_to_fit();
  return Vocabulary(std::move(sorted.words));
}

}  // namespace

absl::StatusOr<Vocabulary> ChooseCountedWords(std::span<const WordCounter* const> counters,
                                              const Options& options) {
  std::vector<Selection> shards(counters.size());
  tbb::parallel_for(size_t{0}, shards.size(), [&](size_t shard) {
    shards[shard] = SelectShard(counters, shard, shards.size(), options);
  });
  Selection all;
  for (Selection& shard : shards) {
    all.highest_count = std::max(all.highest_count, shard.highest_count);
    std::ranges::move(shard.words, std::back_inserter(all.words));
    shard = {};
  }
  tbb::parallel_sort(all.words, [](const WordCount& a, const WordCount& b) {
    return std::tie(b.count, a.word) < std::tie(a.count, b.word);
  });
  return Finish(std::move(all), options.input, options);
}

absl::StatusOr<Vocabulary> ChooseListedWords(const Options& options) {
  W2V_ASSIGN_OR_RETURN(const auto listed, ReadVocabularyFile(options.read_vocab, options.temp_dir));
  Selection selection;
  for (const auto& [word, count] : listed) selection.Offer(word, count, options);
  std::ranges::stable_sort(selection.words, std::greater<>(), &WordCount::count);
  return Finish(std::move(selection), options.read_vocab, options);
}

}  // namespace w2v
