#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/pieces.h"
#include "corpus/token_table.h"
#include "corpus/tokenizer.h"
#include "w2v/corpus.h"
#include "w2v/vocabulary.h"

namespace w2v {

// One thread's count of the words in its pieces of a text. It numbers the words of each token as it
// first meets it, so that each token is hashed only once: these local ids are later translated to
// the vocabulary's. A word that comes from several tokens has several ids.
class WordCounter {
 public:
  static constexpr WordId kLineBreakId = 0;

  explicit WordCounter(Tokenizer tokenizer);

  // Returns the local ids of the piece's words. `number` is its place in the text, and must rise.
  std::vector<WordId> Scan(const Piece& piece, size_t number);

  // By local id, after Finish. Line breaks are kLineBreakWord.
  const std::deque<std::string>& words() const { return words_; }
  auto counted_words() const { return std::views::zip(words_, counts_); }
  uint64_t line_breaks() const { return line_breaks_; }

  // Call it once all of a text is scanned. Gives each word with invalid bytes a valid spelling that
  // no other word has.
  static Oddities Finish(std::span<WordCounter* const> counters);

 private:
  struct Sighting {
    Oddity oddity;
    size_t piece = SIZE_MAX;
  };

  TokenTable::Entry Learn(std::string_view token);
  // Adds to the first `count` ids, and returns their new number.
  size_t ScanWordByWord(std::string_view token, std::vector<WordId>& ids, size_t count);
  bool Fits(const std::string& word, std::string_view token);
  WordId AddWord(const std::string& word, std::string_view token);
  void TakeCounts();
  void Note(Sighting& sighting, std::string_view token);

  Tokenizer tokenizer_;
  size_t longest_listed_;
  TokenTable table_;
  absl::flat_hash_map<std::string, TokenTable::Entry> loose_words_;  // Of longer tokens.
  std::deque<std::string> words_;
  std::vector<uint64_t> counts_;
  uint64_t line_breaks_ = 0;

  const Piece* piece_ = nullptr;
  size_t piece_number_ = 0;
  std::vector<WordId> invalid_words_;
  std::vector<WordId> words_with_backslashes_;
  Sighting escaped_;
  Sighting overlong_;
};

}  // namespace w2v
