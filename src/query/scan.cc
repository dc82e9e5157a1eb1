// The parts of WordSpace that pass over all the vectors.

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "kernel/kernels.h"
#include "query/leaders.h"
#include "w2v/search.h"

namespace w2v {
namespace {

// A block of words stays in the nearest cache while a batch of queries passes over it.
constexpr size_t kBlockWords = 64;
constexpr size_t kBatchQueries = 32 * kGroup;

// Scores blocks of words. The queries' padding must be zero, so that the words' may hold anything.
class BlockScorer {
 public:
  BlockScorer(const Matrix& vectors, std::span<const float> inverse_lengths)
      : vectors_(vectors), inverse_lengths_(inverse_lengths) {
    if (vectors.stride() % Matrix::kFloatsPerLine != 0 ||
        reinterpret_cast<uintptr_t>(vectors[0].data()) % 64 != 0) {
      aligned_ = Matrix::Zeros(kBlockWords, vectors.columns()).value();
    }
  }

  void Load(Chunking::Range words) {
    words_ = words;
    for (size_t j = 0; j < words.end - words.begin; ++j) {
      const std::span<const float> vector = vectors_[words.begin + j];
      if (aligned_.rows() > 0) std::ranges::copy(vector, aligned_[j].begin());
      rows_[j] = aligned_.rows() > 0 ? aligned_[j].data() : vector.data();
    }
  }

  std::span<const GroupValues> Score(const ConstGroupRows& queries) {
    const size_t count = words_.end - words_.begin;
    kernels_.dots(queries, {rows_.data(), count}, vectors_.columns(), scores_.data());
    for (size_t j = 0; j < count; ++j) {
      const float scale = inverse_lengths_[words_.begin + j];
      for (float& score : scores_[j]) score *= scale;
    }
    return {scores_.data(), count};
  }

 private:
  const Matrix& vectors_;
  std::span<const float> inverse_lengths_;
  Kernels kernels_ = BestKernels();
  Matrix aligned_;  // For rows that the kernels cannot take where they are, as in a mapped file.
  Chunking::Range words_{};
  std::array<const float*, kBlockWords> rows_{};
  std::array<GroupValues, kBlockWords> scores_{};
};

// Offers a block of words to the leaders of up to kGroup queries.
void OfferBlock(std::span<const GroupValues> scores, size_t first_word,
                std::span<Leaders> leaders) {
  // Few blocks hold a new leader, and this test for one is vectorised.
  GroupValues thresholds{};
  for (size_t i = 0; i < leaders.size(); ++i) thresholds[i] = leaders[i].threshold();
  std::array<int, kGroup> better{};
  for (const GroupValues& word : scores) {
    for (size_t i = 0; i < kGroup; ++i) better[i] += static_cast<int>(word[i] > thresholds[i]);
  }
  for (size_t i = 0; i < leaders.size(); ++i) {
    for (size_t j = 0; better[i] > 0 && j < scores.size(); ++j) {
      leaders[i].Offer({static_cast<WordId>(first_word + j), scores[j][i]});
    }
  }
}

Chunking BlocksOf(const Matrix& vectors, size_t words) {
  return {words == 0 ? vectors.rows() : std::min(words, vectors.rows()), kBlockWords};
}

}  // namespace

WordSpace::WordSpace(Embeddings embeddings, int threads)
    : embeddings_(std::move(embeddings)),
      inverse_lengths_(embeddings_.vectors.rows()),
      threads_(threads) {
  WithThreads(threads_, [&] {
    tbb::parallel_for(size_t{0}, inverse_lengths_.size(), [&](size_t row) {
      const std::span<const float> vector = embeddings_.vectors[row];
      const double length = std::sqrt(Dot(vector, vector));
      inverse_lengths_[row] = length > 1e-38 ? static_cast<float>(1 / length) : 0;
    });
  });
}

std::vector<float> WordSpace::Cosines(std::span<const float> query, size_t words) const {
  Matrix padded = Matrix::Zeros(1, columns()).value();
  std::ranges::copy(query, padded[0].begin());
  ConstGroupRows group{};
  group.fill(padded[0].data());
  const Chunking blocks = BlocksOf(embeddings_.vectors, words);
  std::vector<float> cosines(blocks.items);
  const auto scan = [&](const tbb::blocked_range<size_t>& range) {
    BlockScorer scorer(embeddings_.vectors, inverse_lengths_);
    for (size_t block = range.begin(); block < range.end(); ++block) {
      scorer.Load(blocks[block]);
      for (size_t word = blocks[block].begin; const GroupValues& scores : scorer.Score(group)) {
        cosines[word++] = scores.front();
      }
    }
  };
  const tbb::blocked_range<size_t> all(0, blocks.chunks(), 64);
  if (all.is_divisible()) {
    WithThreads(threads_, [&] { tbb::parallel_for(all, scan); });
  } else {
    scan(all);
  }
  return cosines;
}

std::vector<std::vector<Neighbour>> WordSpace::Nearest(const Matrix& queries, size_t count,
                                                       size_t words) const {
  std::vector<std::vector<Neighbour>> rankings(queries.rows());
  const Chunking blocks = BlocksOf(embeddings_.vectors, words);
  const auto search_batch = [&](size_t first) {
    std::vector<Leaders> leaders(std::min(kBatchQueries, queries.rows() - first), Leaders(count));
    Matrix padded = Matrix::Zeros(kBatchQueries, columns()).value();
    for (size_t query = 0; query < leaders.size(); ++query) {
      std::ranges::copy(queries[first + query], padded[query].begin());
    }
    BlockScorer scorer(embeddings_.vectors, inverse_lengths_);
    for (size_t block = 0; block < blocks.chunks(); ++block) {
      scorer.Load(blocks[block]);
      for (size_t query = 0; query < leaders.size(); query += kGroup) {
        ConstGroupRows group{};
        for (size_t i = 0; i < kGroup; ++i) group[i] = padded[query + i].data();
        OfferBlock(scorer.Score(group), blocks[block].begin,
                   std::span(leaders).subspan(query, std::min(kGroup, leaders.size() - query)));
      }
    }
    for (Leaders& query : leaders) rankings[first++] = std::move(query).Ranking();
  };
  WithThreads(threads_,
              [&] { tbb::parallel_for(size_t{0}, queries.rows(), kBatchQueries, search_batch); });
  return rankings;
}

}  // namespace w2v
