// The parts of WordSpace that pass over all the vectors.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/parallel.h"
#include "kernel/kernels.h"
#include "query/leaders.h"
#include "w2v/search.h"

namespace w2v {
namespace {

// A block of words stays in the nearest cache while a batch of queries passes over it.
constexpr size_t kBlockWords = 64;
constexpr size_t kBatchQueries = 4 * kPanelQueries;

using Block = std::array<const float*, kBlockWords>;

std::span<const float* const> FillBlock(const Matrix& vectors, Chunking::Range words,
                                        Block& block) {
  for (size_t word = words.begin; word < words.end; ++word)
    block[word - words.begin] = vectors[word].data();
  return {block.data(), words.end - words.begin};
}

// The rows of a mapped file are not.
bool IsAligned(const Matrix& vectors) {
  return vectors.stride() % Matrix::kFloatsPerLine == 0 &&
         reinterpret_cast<uintptr_t>(vectors[0].data()) % 64 == 0;
}

// A panel of queries, and the best words that each has met.
class PanelSearch {
 public:
  PanelSearch(const Matrix& queries, Chunking::Range range, size_t count)
      : first_query_(range.begin), leaders_(range.end - range.begin, Leaders(count)) {
    panel_.columns.resize(queries.columns());
    panel_.thresholds.values.fill(std::numeric_limits<float>::infinity());
    for (size_t i = 0; i < leaders_.size(); ++i) {
      panel_.thresholds.values[i] = leaders_[i].threshold();
      for (size_t k = 0; const float value : queries[first_query_ + i])
        panel_.columns[k++].values[i] = value;
    }
  }

  void Offer(std::span<const float* const> rows, size_t first_word, const float* scales) {
    for (uint64_t hits = kernels_.score_panel(panel_, rows, scales, scores_.data()); hits != 0;
         hits &= hits - 1) {
      const int j = std::countr_zero(hits);
      for (size_t i = 0; i < leaders_.size(); ++i) {
        if (scores_[j].values[i] <= panel_.thresholds.values[i]) continue;
        leaders_[i].Offer({static_cast<WordId>(first_word + j), scores_[j].values[i]});
        panel_.thresholds.values[i] = leaders_[i].threshold();
      }
    }
  }

  void Store(std::vector<std::vector<Neighbour>>& rankings) {
    for (size_t query = first_query_; Leaders & leaders : leaders_)
      rankings[query++] = std::move(leaders).Ranking();
  }

 private:
  std::array<PanelValues, kBlockWords> scores_;
  Panel panel_;
  size_t first_query_;
  std::vector<Leaders> leaders_;
  Kernels kernels_ = BestKernels();
};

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
  const Matrix& vectors = embeddings_.vectors;
  const Chunking blocks = BlocksOf(vectors, words);
  std::vector<float> cosines(blocks.items);
  const auto scan = [&](const tbb::blocked_range<size_t>& range) {
    const Kernels kernels = BestKernels();
    Matrix aligned = Matrix::Zeros(IsAligned(vectors) ? 0 : kBlockWords, columns()).value();
    Block block{};
    std::array<GroupValues, kBlockWords> dots{};
    for (size_t index = range.begin(); index < range.end(); ++index) {
      const auto rows = FillBlock(vectors, blocks[index], block);
      for (size_t j = 0; j < std::min(rows.size(), aligned.rows()); ++j) {
        std::copy_n(block[j], columns(), aligned[j].data());
        block[j] = aligned[j].data();
      }
      // The query's padding is zero, so that of the rows may hold anything finite.
      kernels.dots(group, rows, columns(), dots.data());
      for (size_t j = 0, word = blocks[index].begin; j < rows.size(); ++j, ++word) {
        cosines[word] = dots[j].front() * inverse_lengths_[word];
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
    std::vector<PanelSearch> panels;
    panels.reserve(kBatchQueries / kPanelQueries);
    for (size_t query = first; query < std::min(first + kBatchQueries, queries.rows());
         query += kPanelQueries) {
      panels.emplace_back(
          queries, Chunking::Range{query, std::min(query + kPanelQueries, queries.rows())}, count);
    }
    Block block{};
    for (size_t index = 0; index < blocks.chunks(); ++index) {
      const size_t first_word = blocks[index].begin;
      const auto rows = FillBlock(embeddings_.vectors, blocks[index], block);
      for (PanelSearch& panel : panels)
        panel.Offer(rows, first_word, &inverse_lengths_[first_word]);
    }
    for (PanelSearch& panel : panels) panel.Store(rankings);
  };
  WithThreads(threads_,
              [&] { tbb::parallel_for(size_t{0}, queries.rows(), kBatchQueries, search_batch); });
  return rankings;
}

}  // namespace w2v
