#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <absl/status/statusor.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include "base/file.h"
#include "corpus/encoded_text.h"
#include "corpus/pieces.h"
#include "corpus/word_counter.h"

namespace w2v {

// Counts a text while writing it to a scratch file as local ids, then translates those in place.
class Encoder {
 public:
  // `rule` and `rules` are for the Tokenizer. Where lines are documents, kLineBreakWord in the text
  // does not end one.
  Encoder(File scratch, Tokenize rule, TextRules rules, bool lines_are_documents = false);

  absl::StatusOr<Oddities> Count(const PieceSource& text);

  // The rest come after Count.
  std::span<WordCounter* const> counters() const { return used_counters_; }
  // Of all the words and their counts.
  uint64_t HashOfCounts() const;
  enum Kept {
    kKnownWords,
    kAllWords,            // Unknown ones take the id one past the vocabulary's last.
    kWordsAndLineBreaks,  // The vocabulary has kLineBreakWord.
  };
  absl::StatusOr<EncodedText> Encode(const Vocabulary& vocabulary, Kept kept);
  // After Encode, if lines are documents: the place in the text at which each ends.
  std::span<const uint64_t> line_ends() const { return line_ends_; }

 private:
  // The local ids of one piece.
  struct Scanned {
    const WordCounter* counter = nullptr;
    uint64_t offset = 0;  // In the scratch file, in bytes.
    size_t length = 0;    // In ids.
  };

  absl::Status Scan(std::span<const Piece> batch);

  File scratch_;
  bool lines_are_documents_;
  std::vector<uint64_t> line_ends_;
  uint64_t written_ = 0;
  std::vector<Scanned> pieces_;
  // The same bytes may be one whole token, or text with several words.
  tbb::enumerable_thread_specific<WordCounter> text_counters_;
  tbb::enumerable_thread_specific<WordCounter> token_counters_;
  std::vector<WordCounter*> used_counters_;
};

}  // namespace w2v
