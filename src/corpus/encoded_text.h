#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "base/chunking.h"
#include "base/file.h"
#include "w2v/vocabulary.h"

namespace w2v {

// A word's id, and whether a line starts with it.
class Token {
 public:
  static constexpr size_t kMaxWords = (size_t{1} << 31) - 1;

  Token() = default;
  Token(WordId word, bool starts_line) : bits_(word << 1 | static_cast<uint32_t>(starts_line)) {}

  WordId word() const { return bits_ >> 1; }
  bool starts_line() const { return (bits_ & 1) != 0; }

 private:
  uint32_t bits_ = 0;
};

// A corpus as tokens in a mapped scratch file, without the words that are not in the vocabulary.
class EncodedText {
 public:
  EncodedText(MappedFile file, size_t tokens)
      : file_(std::move(file)),
        tokens_(reinterpret_cast<const Token*>(file_.bytes().data()), tokens) {}

  std::span<const Token> tokens() const { return tokens_; }

  // Small texts get small chunks, so that the rate falls smoothly and threads share them.
  Chunking chunking() const {
    return {tokens_.size(), std::clamp<size_t>(tokens_.size() / 256, 256, 8192)};
  }

 private:
  MappedFile file_;
  std::span<const Token> tokens_;
};

}  // namespace w2v
