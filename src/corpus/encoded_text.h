#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "base/file.h"
#include "base/parallel.h"
#include "w2v/vocabulary.h"

namespace w2v {

// A word's id, and whether a line starts with it.
class Token {
 public:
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
  // The tokens that a worker claims at once.
  struct Chunk {
    size_t begin;
    size_t end;
  };

  EncodedText(MappedFile file, size_t tokens)
      : file_(std::move(file)),
        tokens_(reinterpret_cast<const Token*>(file_.bytes().data()), tokens),
        // Small texts get small chunks, so that the rate falls smoothly and threads share them.
        chunk_tokens_(std::clamp<size_t>(tokens / 256, 256, 8192)) {}

  std::span<const Token> tokens() const { return tokens_; }

  size_t chunks() const { return DivideUp(tokens_.size(), chunk_tokens_); }
  Chunk chunk(size_t index) const {
    return {index * chunk_tokens_, std::min((index + 1) * chunk_tokens_, tokens_.size())};
  }

 private:
  MappedFile file_;
  std::span<const Token> tokens_;
  size_t chunk_tokens_;
};

}  // namespace w2v
