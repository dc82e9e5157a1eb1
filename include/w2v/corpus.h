#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/options.h"
#include "w2v/vocabulary.h"

namespace w2v {

// Words with invalid UTF-8 or NUL bytes. Each such byte is spelled \xHH in the vocabulary.
struct EscapedWords {
  uint64_t count = 0;
  uint64_t first_offset = 0;  // Of the first such word in the input, in bytes.
};

// A text that is counted and ready to train on, any number of times.
class Corpus {
 public:
  // Uses `input`, `labels`, `read_vocab`, `temp_dir`, `min_count`, `max_vocab` and `threads`.
  static absl::StatusOr<Corpus> Read(const Options& options);

  // For ids below `vocabulary_size`, in any order of frequency. Training returns a row for every
  // id, in id order, with the id in decimal as its word; one that never occurs is left untrained.
  static absl::StatusOr<Corpus> FromIds(std::span<const std::vector<WordId>> sentences,
                                        size_t vocabulary_size, const std::string& temp_dir = "");

  // By falling count.
  const Vocabulary& vocabulary() const;
  // One epoch, before subsampling. Unknown words do not count, unless there are labels.
  uint64_t tokens() const;
  const EscapedWords& escaped() const;

  // For the trainer; the definition is not public.
  struct Contents;
  const Contents& contents() const { return *contents_; }

 private:
  explicit Corpus(Contents contents);

  std::shared_ptr<const Contents> contents_;
};

}  // namespace w2v
