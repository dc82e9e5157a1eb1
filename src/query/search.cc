#include "w2v/search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

#include "base/parallel.h"
#include "base/spelling.h"
#include "base/status.h"
#include "kernel/kernels.h"

namespace w2v {
namespace {

// A block of words stays in the nearest cache while a batch of queries passes over it.
constexpr size_t kBlockWords = 64;
constexpr size_t kBatchQueries = 16 * kGroup;

// The best `count` words offered so far.
class Leaders {
 public:
  explicit Leaders(size_t count) : count_(count) {}

  // What a word must beat to get in.
  float threshold() const {
    return heap_.size() < count_ ? -std::numeric_limits<float>::infinity() : heap_[0].similarity;
  }

  void Offer(const Neighbour& neighbour) {
    if (neighbour.similarity <= threshold()) return;
    heap_.push_back(neighbour);
    std::ranges::push_heap(heap_, Better);
    if (heap_.size() <= count_) return;
    std::ranges::pop_heap(heap_, Better);
    heap_.pop_back();
  }

  std::vector<Neighbour> Ranking() && {
    std::ranges::sort_heap(heap_, Better);
    return std::move(heap_);
  }

 private:
  static bool Better(const Neighbour& a, const Neighbour& b) {
    return std::tie(b.similarity, a.word) < std::tie(a.similarity, b.word);
  }

  size_t count_;
  std::vector<Neighbour> heap_;  // The worst is first.
};

// Offers a block of words to the leaders of up to kGroup queries.
void OfferBlock(std::span<const GroupValues> dots, size_t first_word, std::span<Leaders> leaders) {
  // Few blocks hold a new leader, and this test for one is vectorised.
  GroupValues highest = dots.front();
  for (const GroupValues& word : dots) {
    for (size_t i = 0; i < kGroup; ++i) highest[i] = word[i] > highest[i] ? word[i] : highest[i];
  }
  for (size_t i = 0; i < leaders.size(); ++i) {
    if (highest[i] <= leaders[i].threshold()) continue;
    for (size_t j = 0; j < dots.size(); ++j) {
      leaders[i].Offer({static_cast<WordId>(first_word + j), dots[j][i]});
    }
  }
}

void SearchBatch(const Matrix& vectors, size_t words, const Matrix& queries, size_t first_query,
                 std::span<Leaders> leaders) {
  const Kernels kernels = BestKernels();
  std::array<const float*, kBlockWords> block{};
  std::array<GroupValues, kBlockWords> dots{};
  for (size_t first_word = 0; first_word < words; first_word += kBlockWords) {
    const size_t block_words = std::min(kBlockWords, words - first_word);
    for (size_t j = 0; j < block_words; ++j) block[j] = vectors[first_word + j].data();
    for (size_t query = 0; query < leaders.size(); query += kGroup) {
      const size_t members = std::min(kGroup, leaders.size() - query);
      ConstGroupRows group{};
      for (size_t i = 0; i < kGroup; ++i) {
        group[i] = queries[first_query + query + std::min(i, members - 1)].data();
      }
      kernels.dots(group, {block.data(), block_words}, vectors.columns(), dots.data());
      OfferBlock({dots.data(), block_words}, first_word, leaders.subspan(query, members));
    }
  }
}

double Dot(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus<>(),
                               [](double x, double y) { return x * y; });
}

}  // namespace

WordSpace::WordSpace(Embeddings embeddings, int threads)
    : unit_(std::move(embeddings)), threads_(threads) {
  WithThreads(threads_, [&] {
    tbb::parallel_for(size_t{0}, unit_.vectors.rows(), [&](size_t row) {
      const std::span<float> vector = unit_.vectors[row];
      const double length = std::sqrt(Dot(vector, vector));
      const double scale = length > 0 ? 1 / length : 0;
      for (float& value : vector) value = static_cast<float>(value * scale);
    });
  });
}

float WordSpace::Similarity(WordId a, WordId b) const {
  return static_cast<float>(Dot(unit_.vectors[a], unit_.vectors[b]));
}

absl::StatusOr<std::vector<Neighbour>> WordSpace::Similar(std::string_view word,
                                                          size_t count) const {
  const std::optional<WordId> id = vocabulary().Find(word);
  if (!id) {
    SpellingGuess guess(word);
    for (const WordCount& known : vocabulary().entries()) guess.Consider(known.word);
    return absl::NotFoundError(
        fmt::format("'{}' has no vector{}", word,
                    guess.best().empty() ? "" : fmt::format("; did you mean '{}'?", guess.best())));
  }
  W2V_ASSIGN_OR_RETURN(Matrix query, Matrix::Zeros(1, unit_.vectors.columns()));
  std::ranges::copy(unit_.vectors[*id], query[0].begin());
  count = std::min(count, vocabulary().size() - 1);
  std::vector<Neighbour> nearest = Nearest(query, count + 1, vocabulary().size()).front();
  std::erase_if(nearest, [&](const Neighbour& neighbour) { return neighbour.word == *id; });
  nearest.resize(count);
  return nearest;
}

std::vector<std::vector<Neighbour>> WordSpace::Nearest(const Matrix& queries, size_t count,
                                                       size_t words) const {
  std::vector<std::vector<Neighbour>> rankings(queries.rows());
  if (count == 0) return rankings;
  WithThreads(threads_, [&] {
    tbb::parallel_for(size_t{0}, queries.rows(), kBatchQueries, [&](size_t first) {
      std::vector<Leaders> leaders(std::min(kBatchQueries, queries.rows() - first), Leaders(count));
      SearchBatch(unit_.vectors, std::min(words, vocabulary().size()), queries, first, leaders);
      for (Leaders& query : leaders) rankings[first++] = std::move(query).Ranking();
    });
  });
  return rankings;
}

}  // namespace w2v
