#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/file.h"
#include "w2v/vocabulary.h"

namespace w2v {

// A corpus as word ids in a mapped scratch file, cut into chunks for workers to claim. Unknown
// words are gone, and the id one past the vocabulary's last marks a line break.
class EncodedText {
 public:
  struct Chunk {
    uint64_t offset = 0;       // In the file, in ids.
    size_t length = 0;         // In ids.
    size_t tokens = 0;         // Ids that are not line breaks.
    uint64_t first_token = 0;  // Tokens in all earlier chunks.
  };

  EncodedText(MappedFile file, std::vector<Chunk> chunks, WordId line_break)
      : file_(std::move(file)), chunks_(std::move(chunks)), line_break_(line_break) {
    for (Chunk& chunk : chunks_) chunk.first_token = std::exchange(tokens_, tokens_ + chunk.tokens);
  }

  // In the order of the text.
  const std::vector<Chunk>& chunks() const { return chunks_; }
  std::span<const WordId> ids(const Chunk& chunk) const {
    return {reinterpret_cast<const WordId*>(file_.bytes().data()) + chunk.offset, chunk.length};
  }
  uint64_t tokens() const { return tokens_; }
  WordId line_break() const { return line_break_; }

  // Whether any line has two tokens.
  bool HasNeighbours() const {
    WordId previous = line_break_;
    for (const Chunk& chunk : chunks_) {
      for (const WordId id : ids(chunk)) {
        if (std::exchange(previous, id) != line_break_ && id != line_break_) return true;
      }
    }
    return false;
  }

 private:
  MappedFile file_;
  std::vector<Chunk> chunks_;
  WordId line_break_;
  uint64_t tokens_ = 0;
};

}  // namespace w2v
