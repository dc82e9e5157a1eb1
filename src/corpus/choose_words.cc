#include "corpus/choose_words.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <ranges>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <oneapi/tbb/parallel_sort.h>

#include "base/parallel.h"
#include "base/status.h"
#include "base/unicode.h"
#include "corpus/encoded_text.h"

namespace w2v {
namespace {

// The length from which a token in a script with no spaces is likely to be several words.
constexpr size_t kShortestUnspacedRun = 15;

// A word's count in one counter.
struct Share {
  uint64_t hash;
  const std::string* word;
  uint64_t count;
};

}  // namespace

void Selection::Offer(const std::string& word, uint64_t count, const Options& options,
                      const Vocabulary& old) {
  if (count == 0) return;
  highest_count = std::max(highest_count, count);
  bytes += count * word.size();
  if (std::cmp_greater_equal(count, options.min_count) || (old.size() > 0 && old.Find(word))) {
    return words.push_back({word, count});
  }
  ++rare;
  if (word.size() >= kShortestUnspacedRun && IsUnspacedScript(word))
    rare_unspaced_bytes += count * word.size();
}

// Each partition of the hashes is small enough to stay in the cache.
Selection SelectWords(std::span<const WordCounter* const> counters, const Options& options,
                      const Vocabulary& old) {
  // By counter, then by the top bits of the hash.
  constexpr size_t kPartitions = 256;
  std::vector<std::array<std::vector<Share>, kPartitions>> shares(counters.size());
  tbb::parallel_for(size_t{0}, counters.size(), [&](size_t index) {
    for (const auto [word, count] : counters[index]->counted_words()) {
      const Share share{StableHash::Of(word), &word, count};
      if (word != kLineBreakWord) shares[index][share.hash >> 56].push_back(share);
    }
  });
  std::vector<Selection> selections(kPartitions);
  tbb::parallel_for(size_t{0}, kPartitions, [&](size_t partition) {
    const auto hash = [](const Share* share) { return share->hash; };
    const auto same_word = [](const Share* a, const Share* b) {
      return a->hash == b->hash && *a->word == *b->word;
    };
    absl::flat_hash_set<Share*, decltype(hash), decltype(same_word)> totals;
    totals.reserve(2 * shares.front()[partition].size());
    for (auto& own : shares) {
      for (Share& share : own[partition]) {
        if (const auto [total, first] = totals.insert(&share); !first)
          (*total)->count += share.count;
      }
    }
    for (const Share* total : totals)
      selections[partition].Offer(*total->word, total->count, options, old);
  });
  Selection all;
  for (Selection& partition : selections) {
    all.highest_count = std::max(all.highest_count, partition.highest_count);
    for (const auto sum : Selection::Sums()) all.*sum += partition.*sum;
    all.words.append_range(std::exchange(partition.words, {}) | std::views::as_rvalue);
  }
  return all;
}

namespace {

absl::Status CheckNotEmpty(const Selection& selection, const std::string& source,
                           const Options& options) {
  if (selection.highest_count == 0) return Invalid("{} has no words", source);
  if (!selection.words.empty()) return absl::OkStatus();
  return Invalid("no word occurs {} times in {} (the highest count is {}); lower -min-count",
                 options.min_count, source, selection.highest_count);
}

void AddOldCounts(const Vocabulary& old, std::vector<WordCount>& words) {
  if (old.total_count() == 0) return;
  std::vector<WordCount> absent(std::from_range, old.entries());
  for (auto& [word, count] : words) {
    if (const std::optional<WordId> id = old.Find(word))
      count += std::exchange(absent[*id].count, 0);
  }
  std::ranges::copy_if(absent, std::back_inserter(words), &WordCount::count);
}

// `past_limit` words were dropped from the selection already.
ChosenWords Finish(Selection sorted, uint64_t past_limit, const Options& options,
                   const Vocabulary& old) {
  const size_t limit = options.max_vocab > 0 ? options.max_vocab : Token::kMaxWords;
  size_t room = limit - std::min(limit, old.size());
  std::vector<bool> counted(old.size());
  past_limit += std::erase_if(sorted.words, [&](const WordCount& entry) {
    const std::optional<WordId> id = old.Find(entry.word);
    if (id) counted[*id] = true;
    return !id && std::exchange(room, room - std::min<size_t>(room, 1)) == 0;
  });
  for (WordId id = 0; id < old.size(); ++id) {
    if (!counted[id]) sorted.words.push_back({old.word(id)});
  }
  sorted.words.shrink_to_fit();
  return {Vocabulary(std::move(sorted.words)), {sorted.rare, past_limit}};
}

}  // namespace

absl::StatusOr<ChosenWords> ChooseCountedWords(std::span<const WordCounter* const> counters,
                                               const Options& options, const Vocabulary& old,
                                               const InputFacts& facts,
                                               const WordSelector& select) {
  Selection all = select(counters, options, old);
  if (options.tokenize == Tokenize::kSpaces && facts.has_text &&
      2 * all.rare_unspaced_bytes > all.bytes) {
    return Invalid(
        "most of {} has no spaces between its words; -tokenize words finds them. If the long "
        "tokens are items, -min-count 1 keeps them",
        DescribeInputs(options));
  }
  if (const TableCounts& counts = facts.tables.counts;
      counts.rows > 0 && counts.skipped() == counts.rows)
    return Invalid("no row of {} has a value in each column that is used", DescribeInputs(options));
  W2V_RETURN_IF_ERROR(CheckNotEmpty(all, DescribeInputs(options), options));
  AddOldCounts(old, all.words);
  uint64_t past_limit = 0;
  const auto before = [](const WordCount& a, const WordCount& b) {
    return std::tie(b.count, a.word) < std::tie(a.count, b.word);
  };
  if (const auto limit = static_cast<size_t>(options.max_vocab);
      limit > 0 && limit < all.words.size() && old.size() == 0) {
    std::ranges::nth_element(all.words, all.words.begin() + options.max_vocab, before);
    past_limit = all.words.size() - limit;
    all.words.resize(limit);
  }
  tbb::parallel_sort(all.words, before);
  return Finish(std::move(all), past_limit, options, old);
}

absl::StatusOr<ChosenWords> ChooseListedWords(std::span<const WordCount> listed,
                                              const Options& options, const Vocabulary& old,
                                              const InputFacts& facts) {
  Selection selection;
  for (const auto& [word, count] : listed) {
    // No token of a text can match a word that holds a space.
    if (facts.has_tokens || FindSpace(word) == std::string_view::npos)
      selection.Offer(word, count, options, old);
  }
  W2V_RETURN_IF_ERROR(CheckNotEmpty(selection, options.read_vocab, options));
  std::ranges::stable_sort(selection.words, std::greater<>(), &WordCount::count);
  return Finish(std::move(selection), 0, options, old);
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
