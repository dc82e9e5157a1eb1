#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/embeddings.h"

namespace w2v {

struct Neighbour {
  WordId word = 0;
  float similarity = 0;
};

// Part of a query. A negative weight asks for words that are unlike it.
struct Term {
  std::variant<std::string, std::vector<float>> word_or_vector;
  float weight = 1;
};

// Exact searches by cosine. A zero vector, which a word that was never trained has, has cosine 0
// with everything; it is never a neighbour, and has none. An unknown word is kNotFound. Where a
// function takes `words`, it looks only at the first so many; 0 means all. Any number of threads
// may search one WordSpace at once.
class WordSpace {
 public:
  // The vectors must not change afterwards. `threads` 0 means all cores.
  explicit WordSpace(Embeddings embeddings, int threads = 0);

  const Embeddings& embeddings() const { return embeddings_; }
  const Vocabulary& vocabulary() const { return embeddings_.vocabulary; }
  size_t columns() const { return embeddings_.vectors.columns(); }
  int threads() const { return threads_; }

  std::vector<float> UnitVector(WordId word) const;
  // Up to three words that an unknown one may have been meant for.
  std::vector<std::string> NearSpellings(std::string_view word) const;

  float Similarity(WordId a, WordId b) const;
  // The weighted sum, over the sum of the weights' sizes. `unit` scales words to length 1 first.
  absl::StatusOr<std::vector<float>> Mean(std::span<const Term> terms, bool unit) const;
  // The mean of the terms' unit vectors, scaled to length 1.
  absl::StatusOr<std::vector<float>> Direction(std::span<const Term> terms) const;
  // The place of the word that is furthest from the mean of all.
  absl::StatusOr<size_t> OddOneOut(std::span<const std::string> words) const;

  // These four leave out the words of the query, and give the nearest first.
  absl::StatusOr<std::vector<Neighbour>> Similar(std::string_view word, size_t count) const;
  // What is to `c` as `b` is to `a`.
  absl::StatusOr<std::vector<Neighbour>> Analogy(std::string_view a, std::string_view b,
                                                 std::string_view c, size_t count) const;
  // By the cosine to the mean of the terms. After a few calls on a large vocabulary, it keeps a
  // rough copy of the vectors, a quarter of their size, with which the same results come sooner.
  absl::StatusOr<std::vector<Neighbour>> MostSimilar(std::span<const Term> terms, size_t count,
                                                     size_t words = 0) const;
  // By Levy and Goldberg's 3CosMul, which takes only the signs of the weights.
  absl::StatusOr<std::vector<Neighbour>> MostSimilarCosMul(std::span<const Term> terms,
                                                           size_t count, size_t words = 0) const;

  // These two take queries of the vectors' size. Only for those of length 1 do they give cosines.
  std::vector<float> Cosines(std::span<const float> query, size_t words = 0) const;
  // For many queries, this is several times as fast as one at a time.
  std::vector<std::vector<Neighbour>> Nearest(const Matrix& queries, size_t count,
                                              size_t words = 0) const;

 private:
  struct LazySketch;

  absl::StatusOr<std::vector<float>> VectorOf(const Term& term, bool unit) const;
  // For up to four queries, in one pass over the vectors.
  std::vector<std::vector<float>> CosinesOfEach(std::span<const std::span<const float>> queries,
                                                size_t words) const;
  // For one query of length 1.
  std::vector<Neighbour> NearestTo(std::span<const float> query, size_t count, size_t words) const;
  // Cuts a ranking to `count`, without the terms' own words.
  std::vector<Neighbour> Without(std::span<const Term> terms, std::vector<Neighbour> ranking,
                                 size_t count) const;

  Embeddings embeddings_;
  std::vector<float> inverse_lengths_;  // NaN for a zero vector, which no ranking then takes.
  int threads_;
  std::shared_ptr<LazySketch> sketch_;
};

// A zero vector stays zero.
void ScaleToUnit(std::span<float> vector);
double Dot(std::span<const float> a, std::span<const float> b);
float Cosine(std::span<const float> a, std::span<const float> b);

}  // namespace w2v
