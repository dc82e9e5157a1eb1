#include "query/sketch.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "base/parallel.h"
#include "query/top_k.h"

namespace w2v {
namespace {

constexpr size_t kSketchRows = ByteColumn::kRows;
constexpr size_t kFewestBlocksPerTask = 64;

}  // namespace

Sketch::Sketch(const Matrix& vectors, std::span<const float> inverse_lengths)
    : columns_(vectors.columns()) {
  const Chunking blocks{vectors.rows(), kSketchRows};
  bytes_.resize(blocks.chunks() * columns_);
  units_.resize(blocks.chunks() * kSketchRows);
  errors_.resize(units_.size());
  tbb::parallel_for(size_t{0}, blocks.chunks(), [&](size_t block) {
    for (size_t word = blocks[block].begin; word < blocks[block].end; ++word)
      Round(word, vectors[word], inverse_lengths[word]);
  });
}

void Sketch::Round(size_t word, std::span<const float> vector, float inverse_length) {
  if (std::isnan(inverse_length)) {  // A zero vector, which is never a candidate.
    units_[word] = inverse_length;
    return;
  }
  float largest = std::numeric_limits<float>::min();
  for (const float value : vector) largest = std::max(largest, std::abs(value * inverse_length));
  const float unit = units_[word] = largest / 127;
  ByteColumn* column = &bytes_[word / kSketchRows * columns_];
  float squares = 0;
  for (const float value : vector) {
    const float exact = value * inverse_length;
    const auto byte = static_cast<int8_t>(std::lrint(exact / largest * 127));
    const float error = exact - static_cast<float>(byte) * unit;
    squares += error * error;
    column++->values[word % kSketchRows] = byte;
  }
  // The second term covers the rounding of floats, in both the exact sum and the rough one.
  errors_[word] =
      std::sqrt(squares) + static_cast<float>(columns_ + 8) * std::numeric_limits<float>::epsilon();
}

std::vector<WordId> Sketch::Candidates(std::span<const float> query, size_t count,
                                       size_t words) const {
  // Few tasks, since each must find good words of its own before it can rule any out.
  const size_t blocks = DivideUp(words, kSketchRows * tbb::this_task_arena::max_concurrency());
  const Chunking tasks{words, std::max(kFewestBlocksPerTask, blocks) * kSketchRows};
  std::vector<std::vector<WordId>> found(tasks.chunks());
  tbb::parallel_for(size_t{0}, found.size(),
                    [&](size_t task) { found[task] = CandidatesIn(tasks[task], query, count); });
  return found | std::views::join | std::ranges::to<std::vector>();
}

std::vector<WordId> Sketch::CandidatesIn(Chunking::Range words, std::span<const float> query,
                                         size_t count) const {
  const Kernels kernels = BestKernels();
  TopK floors(count);
  std::vector<Neighbour> ceilings;
  std::array<float, kSketchRows> dots{};
  for (size_t first = words.begin; first < words.end; first += kSketchRows) {
    kernels.byte_dots(&bytes_[first / kSketchRows * columns_], query, dots.data());
    const float* const units = &units_[first];
    const float* const errors = &errors_[first];
    const float threshold = floors.threshold();
    int hopeful = 0;  // A count, unlike a search, is vectorised.
    for (size_t j = 0; j < kSketchRows; ++j) {
      hopeful += static_cast<int>(dots[j] * units[j] + errors[j] >= threshold);
    }
    if (hopeful == 0) continue;
    for (size_t j = 0; j < std::min(kSketchRows, words.end - first); ++j) {
      const auto word = static_cast<WordId>(first + j);
      const float cosine = dots[j] * units[j];
      if (cosine + errors[j] < floors.threshold()) continue;
      floors.Offer({word, cosine - errors[j]});
      ceilings.push_back({word, cosine + errors[j]});
    }
  }
  std::vector<WordId> candidates;
  for (const auto [word, ceiling] : ceilings) {
    if (ceiling >= floors.threshold()) candidates.push_back(word);
  }
  return candidates;
}

}  // namespace w2v
