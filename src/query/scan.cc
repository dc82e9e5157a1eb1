// The parts of WordSpace that pass over all the vectors.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <mutex>
#include <optional>
#include <ranges>

#include "base/parallel.h"
#include "kernel/kernels.h"
#include "query/sketch.h"
#include "query/top_k.h"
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

// Takes the dot products of up to a group of queries with blocks of a matrix's rows.
class QueryDots {
 public:
  QueryDots(const Matrix& vectors, std::span<const std::span<const float>> queries)
      : queries_(Matrix::Zeros(kGroup, vectors.columns()).value()),
        aligned_(Matrix::Zeros(IsAligned(vectors) ? 0 : kBlockWords, vectors.columns()).value()) {
    for (size_t i = 0; i < queries.size(); ++i) std::ranges::copy(queries[i], queries_[i].begin());
    for (size_t i = 0; i < kGroup; ++i) group_[i] = queries_[i].data();
  }

  // Of the first `count` rows. The result is valid until the next call.
  const GroupValues* Of(Block& block, size_t count) {
    for (size_t j = 0; j < std::min(count, aligned_.rows()); ++j) {
      std::copy_n(block[j], aligned_.columns(), aligned_[j].data());
      block[j] = aligned_[j].data();
    }
    // The queries' padding is zero, so that of the rows may hold anything finite.
    kernels_.dots(group_, {block.data(), count}, queries_.columns(), dots_.data());
    return dots_.data();
  }

 private:
  Matrix queries_;
  Matrix aligned_;
  ConstGroupRows group_{};
  std::array<GroupValues, kBlockWords> dots_{};
  Kernels kernels_ = BestKernels();
};

// A panel of queries, and the best words that each has met.
class PanelSearch {
 public:
  PanelSearch(const Matrix& queries, Chunking::Range range, size_t count)
      : first_query_(range.begin), best_(range.end - range.begin, TopK(count)) {
    panel_.columns.resize(queries.columns());
    panel_.thresholds.values.fill(std::numeric_limits<float>::infinity());
    for (size_t i = 0; i < best_.size(); ++i) {
      if (!IsZero(queries[first_query_ + i])) panel_.thresholds.values[i] = best_[i].threshold();
      for (const auto [column, value] : std::views::zip(panel_.columns, queries[first_query_ + i]))
        column.values[i] = value;
    }
  }

  void Offer(std::span<const float* const> rows, size_t first_word, const float* scales) {
    for (uint64_t hits = kernels_.score_panel(panel_, rows, scales, scores_.data()); hits != 0;
         hits &= hits - 1) {
      const int j = std::countr_zero(hits);
      for (size_t i = 0; i < best_.size(); ++i) {
        if (scores_[j].values[i] <= panel_.thresholds.values[i]) continue;
        best_[i].Offer({static_cast<WordId>(first_word + j), scores_[j].values[i]});
        panel_.thresholds.values[i] = best_[i].threshold();
      }
    }
  }

  void Store(std::vector<std::vector<Neighbour>>& rankings) {
    for (size_t query = first_query_; TopK& best : best_)
      rankings[query++] = std::move(best).Ranking();
  }

 private:
  std::array<PanelValues, kBlockWords> scores_;
  Panel panel_;
  size_t first_query_;
  std::vector<TopK> best_;
  Kernels kernels_ = BestKernels();
};

Chunking BlocksOf(const Matrix& vectors, size_t words) {
  return {words == 0 ? vectors.rows() : std::min(words, vectors.rows()), kBlockWords};
}

}  // namespace

struct WordSpace::LazySketch {
  std::atomic<size_t> words_searched = 0;
  std::once_flag made;
  std::optional<Sketch> sketch;
};

WordSpace::WordSpace(Embeddings embeddings, int threads)
    : embeddings_(std::move(embeddings)),
      inverse_lengths_(embeddings_.vectors.rows()),
      threads_(threads),
      sketch_(std::make_shared<LazySketch>()) {
  WithThreads(threads_, [&] {
    tbb::parallel_for(size_t{0}, inverse_lengths_.size(), [&](size_t row) {
      const std::span<const float> vector = embeddings_.vectors[row];
      const double length = std::sqrt(Dot(vector, vector));
      inverse_lengths_[row] =
          length > 1e-38 ? static_cast<float>(1 / length) : std::numeric_limits<float>::quiet_NaN();
    });
  });
}

std::vector<float> WordSpace::Cosines(std::span<const float> query, size_t words) const {
  std::vector<float> cosines = std::move(CosinesOfEach({&query, 1}, words).front());
  for (float& cosine : cosines) cosine = std::isnan(cosine) ? 0 : cosine;
  return cosines;
}

std::vector<std::vector<float>> WordSpace::CosinesOfEach(
    std::span<const std::span<const float>> queries, size_t words) const {
  const Matrix& vectors = embeddings_.vectors;
  const Chunking blocks = BlocksOf(vectors, words);
  std::vector<std::vector<float>> cosines(queries.size());
  for (std::vector<float>& of_query : cosines) of_query.resize(blocks.items);
  const auto scan = [&](const tbb::blocked_range<size_t>& range) {
    QueryDots with_queries(vectors, queries);
    Block block{};
    for (size_t index = range.begin(); index < range.end(); ++index) {
      const auto [begin, end] = blocks[index];
      const GroupValues* dots =
          with_queries.Of(block, FillBlock(vectors, blocks[index], block).size());
      for (size_t i = 0; i < queries.size(); ++i) {
        for (size_t word = begin; word < end; ++word)
          cosines[i][word] = dots[word - begin][i] * inverse_lengths_[word];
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

std::vector<Neighbour> WordSpace::NearestTo(std::span<const float> query, size_t count,
                                            size_t words) const {
  // Making a sketch takes about as long as so many searches.
  constexpr size_t kSearchesBeforeSketch = 32;
  constexpr size_t kFewestWordsPerResult = 256;
  const Matrix& vectors = embeddings_.vectors;
  words = BlocksOf(vectors, words).items;
  if (words < kFewestWordsPerResult * count ||
      sketch_->words_searched.fetch_add(words) + words <= kSearchesBeforeSketch * vectors.rows()) {
    return BestOf(CosinesOfEach({&query, 1}, words).front(), count);
  }
  std::call_once(sketch_->made, [&] {
    WithThreads(threads_, [&] { sketch_->sketch.emplace(vectors, inverse_lengths_); });
  });
  const std::vector<WordId> candidates =
      WithThreads(threads_, [&] { return sketch_->sketch->Candidates(query, count, words); });

  QueryDots with_query(vectors, {&query, 1});
  TopK best(count);
  Block block{};
  for (const auto some : candidates | std::views::chunk(kBlockWords)) {
    std::ranges::transform(some, block.begin(), [&](WordId word) { return vectors[word].data(); });
    const GroupValues* dots = with_query.Of(block, some.size());
    for (const WordId word : some) best.Offer({word, dots++->front() * inverse_lengths_[word]});
  }
  return std::move(best).Ranking();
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
      if (index % 64 == 0) AllowInterrupt();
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
