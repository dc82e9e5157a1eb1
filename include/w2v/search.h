#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/embeddings.h"

namespace w2v {

struct Neighbour {
  WordId word = 0;
  float similarity = 0;
};

// Embeddings scaled to unit length, for exact searches by cosine. Zero vectors stay zero.
class WordSpace {
 public:
  // `threads` 0 means all cores.
  explicit WordSpace(Embeddings embeddings, int threads = 0);

  const Vocabulary& vocabulary() const { return unit_.vocabulary; }
  const Matrix& unit_vectors() const { return unit_.vectors; }

  float Similarity(WordId a, WordId b) const;

  // The other words nearest to `word`, nearest first. The error for an unknown word offers a
  // close spelling.
  absl::StatusOr<std::vector<Neighbour>> Similar(std::string_view word, size_t count) const;

  // For each query, the `count` words with the highest dot product among the first `words`.
  // The queries must have the size of the vectors.
  std::vector<std::vector<Neighbour>> Nearest(const Matrix& queries, size_t count,
                                              size_t words) const;

 private:
  Embeddings unit_;
  int threads_;
};

}  // namespace w2v
