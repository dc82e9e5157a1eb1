#pragma once

#include <cstdint>
#include <memory>

#include <absl/status/statusor.h>

#include "w2v/options.h"
#include "w2v/vocabulary.h"

namespace w2v {

class EncodedText;

// Words with invalid UTF-8 or NUL bytes. Each such byte is spelled \xHH in the vocabulary.
struct EscapedWords {
  uint64_t count = 0;
  uint64_t first_offset = 0;  // Of the first such word in the input, in bytes.
};

// A text that is counted and ready to train on, any number of times.
class Corpus {
 public:
  // Uses `input`, `read_vocab`, `temp_dir`, `min_count`, `max_vocab` and `threads`.
  static absl::StatusOr<Corpus> Read(const Options& options);

  const Vocabulary& vocabulary() const { return vocabulary_; }
  // Tokens that are in the vocabulary: one epoch, before subsampling.
  uint64_t tokens() const;
  const EscapedWords& escaped() const { return escaped_; }

  // For the trainer; the type is not public.
  const EncodedText& text() const { return *text_; }

 private:
  Corpus(Vocabulary vocabulary, std::shared_ptr<const EncodedText> text, EscapedWords escaped)
      : vocabulary_(std::move(vocabulary)), text_(std::move(text)), escaped_(escaped) {}

  Vocabulary vocabulary_;
  std::shared_ptr<const EncodedText> text_;
  EscapedWords escaped_;
};

}  // namespace w2v
