#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/chunking.h"
#include "kernel/kernels.h"
#include "w2v/matrix.h"
#include "w2v/vocabulary.h"

namespace w2v {

// Unit vectors, rounded to a byte for each number. A search waits on memory, and this is a quarter
// as much to read. Each rounding's size is kept, so a word is ruled out only if it must lose.
class Sketch {
 public:
  Sketch(const Matrix& vectors, std::span<const float> inverse_lengths);

  // In order, some of the first `words` that include the `count` nearest to a unit query.
  std::vector<WordId> Candidates(std::span<const float> query, size_t count, size_t words) const;

 private:
  void Round(size_t word, std::span<const float> vector, float inverse_length);
  std::vector<WordId> CandidatesIn(Chunking::Range words, std::span<const float> query,
                                   size_t count) const;

  size_t columns_;
  std::vector<ByteColumn> bytes_;  // By block of words, then by column.
  // By word, to the end of the last block. A byte stands for so much, and a cosine from the bytes
  // is off by at most so much.
  std::vector<float> units_;
  std::vector<float> errors_;
};

}  // namespace w2v
