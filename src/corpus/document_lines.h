#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "w2v/vocabulary.h"

namespace w2v {

// Says which documents each line of an encoded text belongs to. Lines with no token are left out.
class DocumentLines {
 public:
  using RowsOfLine = std::function<std::span<const WordId>(size_t line)>;

  // `line_ends` has the place in the text at which each line ends, empty ones too.
  DocumentLines(std::vector<WordCount> keys, KeyType key_type, std::span<const uint64_t> line_ends,
                const RowsOfLine& rows_of);
  // There is a key for each line, and those with the same key are one document.
  static DocumentLines Keyed(std::span<const std::string> keys, KeyType key_type,
                             std::span<const uint64_t> line_ends);
  static DocumentLines Numbered(std::span<const uint64_t> line_ends);

  // In the order in which they first come. The counts are of their tokens.
  const Vocabulary& keys() const { return keys_; }
  KeyType key_type() const { return key_type_; }
  uint64_t hash() const;

  size_t lines() const { return starts_.size() - 1; }
  // The place of its first token. The line past the last starts at the text's end.
  uint64_t StartOf(size_t line) const { return starts_[line]; }
  // How many lines start before a place.
  size_t LinesBefore(uint64_t place) const;
  std::span<const WordId> RowsOf(size_t line) const {
    return {rows_.data() + first_rows_[line], rows_.data() + first_rows_[line + 1]};
  }

 private:
  Vocabulary keys_{std::vector<WordCount>()};
  KeyType key_type_;
  std::vector<uint64_t> starts_ = {0};
  std::vector<uint64_t> first_rows_ = {0};
  std::vector<WordId> rows_;
};

// "0", "1" and so on.
std::vector<WordCount> NumberedKeys(size_t count);

}  // namespace w2v
