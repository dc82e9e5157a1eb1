#include "corpus/choose_words.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <tuple>

#include <absl/container/flat_hash_set.h>
#include <oneapi/tbb/parallel_sort.h>

#include "base/parallel.h"
#include "base/status.h"
#include "corpus/encoded_text.h"
#include "corpus/shards.h"
#include "corpus/vocabulary_file.h"

namespace w2v {
namespace {

struct Selection {
  std::vector<WordCount> words;
  uint64_t highest_count = 0;  // Of all the words offered.

  void Offer(const std::string& word, uint64_t count, const Options& options,
             const Vocabulary& old) {
    highest_count = std::max(highest_count, count);
    if (count > 0 &&
        (count >= static_cast<uint64_t>(options.min_count) || (old.size() > 0 && old.Find(word)))) {
      words.push_back({word, count});
    }
  }
};

// A word's count in one counter.
struct Share {
  uint64_t hash;
  const std::string* word;
  uint64_t count;
};

// Sums each word's counts. Each shard of the hashes is small enough to stay in the cache.
Selection Select(std::span<const WordCounter* const> counters, const Options& options,
                 const Vocabulary& old) {
  // By counter, then by the top bits of the hash.
  constexpr size_t kShards = 256;
  std::vector<std::array<std::vector<Share>, kShards>> shares(counters.size());
  tbb::parallel_for(size_t{0}, counters.size(), [&](size_t index) {
    for (const auto [word, count] : counters[index]->counted_words()) {
      const Share share{StableHash::Of(word), &word, count};
      if (word != kLineBreakWord) shares[index][share.hash >> 56].push_back(share);
    }
  });
  std::vector<Selection> selections(kShards);
  tbb::parallel_for(size_t{0}, kShards, [&](size_t shard) {
    const auto hash = [](const Share* share) { return share->hash; };
    const auto same_word = [](const Share* a, const Share* b) {
      return a->hash == b->hash && *a->word == *b->word;
    };
    absl::flat_hash_set<Share*, decltype(hash), decltype(same_word)> totals;
    totals.reserve(2 * shares.front()[shard].size());
    for (auto& own : shares) {
      for (Share& share : own[shard]) {
        if (const auto [total, first] = totals.insert(&share); !first)
          (*total)->count += share.count;
      }
    }
    for (const Share* total : totals)
      selections[shard].Offer(*total->word, total->count, options, old);
  });
  Selection all;
  for (Selection& shard : selections) {
    all.highest_count = std::max(all.highest_count, shard.highest_count);
    all.words.append_range(std::exchange(shard.words, {}) | std::views::as_rvalue);
  }
  return all;
}

Selection SelectInTeam(std::span<const WordCounter* const> counters, const Options& options,
                       const Vocabulary& old, Team& team) {
  Options every_word;
  every_word.min_count = 1;
  Selection own;
  for (const auto& [word, count] : SumCounts(Select(counters, every_word, old).words, team))
    own.Offer(word, count, options, old);
  return {GatherWords(own.words, team), std::ranges::max(GatherNumbers(own.highest_count, team))};
}

absl::StatusOr<Vocabulary> Finish(Selection sorted, const std::string& source,
                                  const Options& options, const Vocabulary& old) {
  if (sorted.highest_count == 0) return Invalid("{} has no words", source);
  if (sorted.words.empty()) {
    return Invalid("no word occurs {} times in {} (the highest count is {}); lower -min-count",
                   options.min_count, source, sorted.highest_count);
  }
  const size_t limit = options.max_vocab > 0 ? options.max_vocab : Token::kMaxWords;
  size_t room = limit - std::min(limit, old.size());
  std::vector<bool> counted(old.size());
  std::erase_if(sorted.words, [&](const WordCount& entry) {
    const std::optional<WordId> id = old.Find(entry.word);
    if (id) counted[*id] = true;
    return !id && std::exchange(room, room - std::min<size_t>(room, 1)) == 0;
  });
  for (WordId id = 0; id < old.size(); ++id) {
    if (!counted[id]) sorted.words.push_back({old.word(id)});
  }
  sorted.words.shrink_to_fit();
  return Vocabulary(std::move(sorted.words));
}

}  // namespace

absl::StatusOr<Vocabulary> ChooseCountedWords(std::span<const WordCounter* const> counters,
                                              const Options& options, const Vocabulary& old,
                                              Team* team) {
  Selection all = team != nullptr ? SelectInTeam(counters, options, old, *team)
                                  : Select(counters, options, old);
  const auto before = [](const WordCount& a, const WordCount& b) {
    return std::tie(b.count, a.word) < std::tie(a.count, b.word);
  };
  if (const auto limit = static_cast<size_t>(options.max_vocab);
      limit > 0 && limit < all.words.size() && old.size() == 0) {
    std::ranges::nth_element(all.words, all.words.begin() + options.max_vocab, before);
    all.words.resize(limit);
  }
  tbb::parallel_sort(all.words, before);
  return Finish(std::move(all), DescribeInputs(options), options, old);
}

absl::StatusOr<Vocabulary> ChooseListedWords(const Options& options, const Vocabulary& old) {
  W2V_ASSIGN_OR_RETURN(const auto listed, ReadVocabularyFile(options.read_vocab, options.temp_dir));
  Selection selection;
  for (const auto& [word, count] : listed) selection.Offer(word, count, options, old);
  std::ranges::stable_sort(selection.words, std::greater<>(), &WordCount::count);
  return Finish(std::move(selection), options.read_vocab, options, old);
}

std::vector<WordId> OldWordsFirst(const Vocabulary& all, const Vocabulary& old) {
  std::vector<WordId> order(old.size());
  for (WordId id = 0; id < all.size(); ++id) {
    const std::optional<WordId> place = old.Find(all.word(id));
    (place ? order[*place] : order.emplace_back()) = id;
  }
  return order;
}

}  // namespace w2v
