#include "corpus/word_counter.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <oneapi/tbb/parallel_for_each.h>

#include "base/text.h"
#include "base/unicode.h"

namespace w2v {
namespace {

// A longer token of prose, such as a Chinese sentence, seldom comes again, but its words do.
constexpr size_t kLongestRepeatedProse = 48;

}  // namespace

WordCounter::WordCounter(Tokenizer tokenizer)
    : tokenizer_(std::move(tokenizer)),
      longest_listed_(tokenizer_.rule() == Tokenize::kWords ? kLongestRepeatedProse
                                                            : kMaxWordBytes),
      words_{std::string(kLineBreakWord)} {
  for (const std::string_view line_end : {"\n", "\r"}) {
    const TokenTable::Key key = TokenTable::KeyOf(line_end, 1);
    table_.Find(line_end, key, key.hash()) = {1, kLineBreakId, 1};
  }
}

std::vector<WordId> WordCounter::Scan(const Piece& piece, size_t number) {
  piece_ = &piece;
  piece_number_ = number;
  const std::string_view text = piece.text.bytes;
  if (piece.overlong) Note(overlong_, text);
  const std::span<const std::string_view> tokens = tokenizer_.Split(text);
  std::vector<WordId> ids(tokens.size() + 1);
  size_t count = 0;

  // All of a batch's entries are fetched before any is needed.
  constexpr size_t kBatch = 128;
  std::array<std::pair<TokenTable::Key, uint64_t>, kBatch> keys{};
  for (size_t first = 0; first < tokens.size(); first += kBatch) {
    const auto batch = tokens.subspan(first, std::min(kBatch, tokens.size() - first));
    for (size_t k = 0; k < batch.size(); ++k) {
      const TokenTable::Key key = TokenTable::KeyOf(batch[k], text.end() - batch[k].data());
      keys[k] = {key, key.hash()};
      table_.Prefetch(keys[k].second);
    }
    for (size_t k = 0; k < batch.size(); ++k) {
      if (batch[k].size() > longest_listed_) [[unlikely]] {
        count = ScanWordByWord(batch[k], ids, count);
        continue;
      }
      TokenTable::Entry& entry = table_.Find(batch[k], keys[k].first, keys[k].second);
      if (entry.occurrences++ == 0) [[unlikely]]
        entry = Learn(batch[k]);
      ids[count] = entry.first;
      if (entry.words > 1) [[unlikely]] {
        ids.resize(ids.size() + entry.words - 1);
        std::iota(&ids[count], &ids[count + entry.words], entry.first);
      }
      count += entry.words;
    }
  }
  line_breaks_ += std::ranges::count(std::span(ids).first(count), kLineBreakId);
  ids[count] = kLineBreakId;
  const bool open_line =
      piece.ends_file && (text.empty() ? piece.offset > 0 : !IsLineEnd(text.back()));
  ids.resize(count + (open_line ? 1 : 0));
  return ids;
}

TokenTable::Entry WordCounter::Learn(std::string_view token) {
  TokenTable::Entry entry{1, static_cast<WordId>(words_.size())};
  for (const std::string& word : tokenizer_.WordsOf(token)) {
    if (!Fits(word, token)) continue;
    AddWord(word, token);
    ++entry.words;
  }
  return entry;
}

size_t WordCounter::ScanWordByWord(std::string_view token, std::vector<WordId>& ids, size_t count) {
  const std::span<const std::string> words = tokenizer_.WordsOf(token);
  ids.resize(ids.size() + words.size());
  for (const std::string& word : words) {
    if (!Fits(word, token)) continue;
    TokenTable::Entry& entry = loose_words_[word];
    if (entry.occurrences++ == 0) entry = {1, AddWord(word, token), 1};
    ids[count++] = entry.first;
  }
  return count;
}

bool WordCounter::Fits(const std::string& word, std::string_view token) {
  if (word.size() > kMaxWordBytes) Note(overlong_, token);
  return word.size() <= kMaxWordBytes;
}

WordId WordCounter::AddWord(const std::string& word, std::string_view token) {
  const auto id = static_cast<WordId>(words_.size());
  words_.push_back(word);
  if (!IsValidText(word)) {
    Note(escaped_, token);
    invalid_words_.push_back(id);
  } else if (word.contains('\\')) {
    words_with_backslashes_.push_back(id);
  }
  return id;
}

void WordCounter::TakeCounts() {
  counts_.resize(words_.size());
  const auto take = [&](const TokenTable::Entry& entry) {
    std::fill_n(counts_.begin() + entry.first, entry.words, entry.occurrences);
  };
  std::exchange(table_, {}).ForEach(take);
  for (const auto& [word, entry] : std::exchange(loose_words_, {})) take(entry);
}

void WordCounter::Note(Sighting& sighting, std::string_view token) {
  if (sighting.oddity.count++ > 0) return;
  sighting.piece = piece_number_;
  sighting.oddity.first_file = piece_->file;
  sighting.oddity.first_offset = piece_->offset + (token.data() - piece_->text.bytes.data());
}

Oddities WordCounter::Finish(std::span<WordCounter* const> counters) {
  tbb::parallel_for_each(counters, [](WordCounter* counter) { counter->TakeCounts(); });
  absl::flat_hash_set<std::string> taken;
  std::map<std::string, std::vector<std::string*>> invalid;  // Ordered, to be repeatable.
  for (WordCounter* counter : counters) {
    for (const WordId id : counter->words_with_backslashes_) taken.insert(counter->words_[id]);
    counter->escaped_.oddity.count = 0;
    for (const WordId id : counter->invalid_words_) {
      invalid[counter->words_[id]].push_back(&counter->words_[id]);
      counter->escaped_.oddity.count += counter->counts_[id];
    }
  }
  for (const auto& [word, copies] : invalid) {
    std::string prefix = "\\x";
    while (!taken.insert(EscapeInvalid(word, prefix)).second) prefix.insert(prefix.begin(), '\\');
    for (std::string* copy : copies) *copy = EscapeInvalid(word, prefix);
  }

  const auto total = [&](Sighting WordCounter::* kind) {
    Sighting first;
    uint64_t count = 0;
    for (const WordCounter* counter : counters) {
      count += (counter->*kind).oddity.count;
      if ((counter->*kind).piece < first.piece) first = counter->*kind;
    }
    first.oddity.count = count;
    return first.oddity;
  };
  return {total(&WordCounter::escaped_), total(&WordCounter::overlong_)};
}

}  // namespace w2v
