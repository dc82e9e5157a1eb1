#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "base/chunking.h"
#include "base/file.h"
#include "base/stable_hash.h"
#include "base/status.h"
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

// Tells whether two corpora are the same.
struct Fingerprint {
  uint64_t counts = 0;  // Of all the words, known or not.
  uint64_t order = 0;   // Of the tokens and labels. 0 if they were read in parts.

  bool Matches(const Fingerprint& other) const {
    return counts == other.counts && (order == other.order || order == 0 || other.order == 0);
  }
};

inline constexpr size_t kMostTokensInChunk = 8192;

// Small texts get small chunks, so that the rate falls smoothly and threads share them.
inline Chunking ChunksOfTokens(size_t tokens) {
  return {tokens, std::clamp<size_t>(tokens / 256, 256, kMostTokensInChunk)};
}

// A corpus as tokens in a mapped scratch file, without the words that are not in the vocabulary.
class EncodedText {
 public:
  EncodedText(SharedBytes file, size_t tokens, uint64_t hash)
      : file_(std::move(file)),
        tokens_(reinterpret_cast<const Token*>(file_.bytes.data()), tokens),
        hash_(hash) {}

  std::span<const Token> tokens() const { return tokens_; }
  uint64_t hash() const { return hash_; }

  Chunking chunking() const { return ChunksOfTokens(tokens_.size()); }

 private:
  SharedBytes file_;
  std::span<const Token> tokens_;
  uint64_t hash_;
};

// Fills a scratch file with tokens, from its start.
class TokenWriter {
 public:
  explicit TokenWriter(const File& scratch) : scratch_(scratch) {}

  uint64_t tokens() const { return written_ / sizeof(Token); }

  absl::Status Append(std::span<const Token> tokens) {
    const auto bytes = std::as_bytes(tokens);
    hash_.Add(bytes);
    return scratch_.WriteAt(std::exchange(written_, written_ + bytes.size()), bytes);
  }

  absl::StatusOr<EncodedText> Finish() const {
    W2V_ASSIGN_OR_RETURN(SharedBytes file, scratch_.Map());
    return EncodedText(std::move(file), tokens(), hash_.value());
  }

 private:
  const File& scratch_;
  uint64_t written_ = 0;
  StableHash hash_;
};

}  // namespace w2v
