#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "corpus/tokenizer.h"
#include "w2v/corpus.h"
#include "w2v/vocabulary.h"

namespace w2v {

// One thread's count of the words in its parts of a text. It numbers words as it meets them, so
// that each token is hashed only once: these local ids are later translated to the vocabulary's.
class WordCounter {
 public:
  // The local id of a line break.
  static constexpr WordId kLineBreak = 0;

  explicit WordCounter(std::string_view text);

  // Counts the words that start in bytes [begin, end), and returns their local ids.
  std::vector<WordId> Scan(size_t begin, size_t end);

  // By local id.
  const std::deque<std::string>& words() const { return words_; }
  const std::vector<uint64_t>& counts() const { return counts_; }

  const EscapedWords& escaped() const { return escaped_; }

 private:
  // A word of up to 15 bytes, and its length: comparing these follows no pointer.
  using ShortWord = std::pair<uint64_t, uint64_t>;

  static ShortWord Pack(std::string_view word, size_t readable_bytes);
  const WordId* Find(std::string_view word, size_t readable_bytes) const;
  WordId Insert(std::string_view word);
  void CountUnseen(std::string_view token);
  void Count(WordId id);

  std::string_view text_;
  Tokenizer tokenizer_;
  absl::flat_hash_map<ShortWord, WordId> short_ids_;
  absl::flat_hash_map<std::string_view, WordId> long_ids_;  // Its keys point into `words_`.
  std::deque<std::string> words_;
  std::vector<uint64_t> counts_;
  std::vector<WordId> scanned_;
  EscapedWords escaped_;
};

// Adds `more` to `total`, keeping the earlier place.
void Merge(const EscapedWords& more, EscapedWords& total);

}  // namespace w2v
