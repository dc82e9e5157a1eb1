#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "w2v/options.h"

// The arithmetic of training and of queries. It knows rows, not words. Every row here has
// `size` floats and is aligned and padded like a row of a Matrix.

namespace w2v {

// Kernels work on this many rows at once, which stay in registers while others stream past.
inline constexpr size_t kGroup = 4;

using GroupValues = std::array<float, kGroup>;
using GroupRows = std::array<float*, kGroup>;
using ConstGroupRows = std::array<const float*, kGroup>;

// How a tile's scores x and weights w give its loss.
enum class CellFunction {
  // A cell has the label y = 1 if w is positive, else y = 0. Its loss is |w| times the
  // cross-entropy of y and sigmoid(x), so g = rate * |w| * (y - sigmoid(x)).
  kLogistic,
  // For each input, the cells of positive weight are targets, and the others noise. A target's loss
  // is w times the weighted mean, over the noise, of max(0, margin - x + x of the noise).
  kMargin,
};

// Every input row h meets every output row u in a cell, with the score x = h.u and a weight. A step
// of gradient descent adds g * u to h and g * h to u, where the cell function gives g.
// A row may occur more than once.
struct Tile {
  static constexpr size_t kMaxOutputs = 32;

  alignas(64) std::array<GroupValues, kMaxOutputs> weights{};  // By output, then by input.
  // Added to h.u. Kernels::train takes them to be zero.
  alignas(64) std::array<GroupValues, kMaxOutputs> offsets{};

  CellFunction cell_function = CellFunction::kLogistic;
  float margin = 0;

  ConstGroupRows inputs{};
  GroupRows input_steps{};  // Each input's step is added here; it may be the input itself.
  GroupValues input_rates = {1, 1, 1, 1};  // Each multiplies that step.

  size_t output_count = 0;
  std::array<float*, kMaxOutputs> outputs{};
  std::array<float*, kMaxOutputs> output_steps{};  // For Kernels::accumulate.

  // Rows of later tiles, which are fetched into the cache during this one's arithmetic.
  size_t upcoming_count = 0;
  std::array<const float*, kMaxOutputs> upcoming{};

  void AddUpcoming(const float* row) {
    if (upcoming_count < upcoming.size()) upcoming[upcoming_count++] = row;
  }
};

inline constexpr size_t kPanelQueries = 32;

struct alignas(64) PanelValues {
  std::array<float, kPanelQueries> values{};
};

// Queries side by side, for searching.
struct Panel {
  std::vector<PanelValues> columns;
  PanelValues thresholds;
};

// One number from each of several rows.
struct alignas(64) ByteColumn {
  static constexpr size_t kRows = 64;

  std::array<int8_t, kRows> values{};
};

// See Kernels::merge. The default is a plain sum.
struct MergeRule {
  float damping = 0;
  float reach = 1;
};

struct Kernels {
  int64_t target;  // Highway's.

  // One step of gradient descent. Every g comes from the rows as they were before it.
  void (*train)(const Tile& tile, size_t size, float rate);
  // The same step at rate 1, but the outputs' part goes to `output_steps`.
  void (*accumulate)(const Tile& tile, size_t size);
  // The inputs' part of the step alone.
  void (*train_inputs)(const Tile& tile, size_t size, float rate);
  // The sum of the cells' losses.
  float (*loss)(const Tile& tile, size_t size);

  // dots[j][i] = group[i] . rows[j]. Fastest for rows that follow each other in memory.
  void (*dots)(const ConstGroupRows& group, std::span<const float* const> rows, size_t size,
               GroupValues* dots);
  // scores[j][i] = scales[j] * query i . rows[j], for up to 64 rows that need no alignment. Bit j
  // of the result says whether any of those is above its query's threshold.
  uint64_t (*score_panel)(const Panel& panel, std::span<const float* const> rows,
                          const float* scales, PanelValues* scores);
  // dots[j] = the sum over k of query[k] * columns[k].values[j]
  void (*byte_dots)(const ByteColumn* columns, std::span<const float> query, float* dots);
  // group[i] += the sum over j of weights[j][i] * rows[j]
  void (*gather)(const GroupRows& group, std::span<float* const> rows, size_t size,
                 const GroupValues* weights);
  // rows[j] += the sum over i of weights[j][i] * group[i]
  void (*scatter)(const ConstGroupRows& group, std::span<float* const> rows, size_t size,
                  const GroupValues* weights);

  // For subwords: the mean of many rows, and one step for all of them.
  void (*mean)(std::span<float* const> rows, size_t size, float* mean);
  void (*add_to_each)(const float* step, std::span<float* const> rows, size_t size);

  // Moves a row along g = scale * step, and clears `step`. The optimizer's state follows the row's
  // `padded_size` floats. For each number, with state A, or m and v, after the row's t-th step:
  //   SGD      row += rate * g
  //   Adagrad  A += g^2;  row += rate * g / sqrt(A)
  //   Adam     m += 0.1 (g - m);  v += 0.001 (g^2 - v);
  //            row += rate * m / (1 - 0.9^t) / (sqrt(v / (1 - 0.999^t)) + 1e-8)
  void (*optimize)(Optimizer optimizer, float* row, float* step, size_t padded_size, float scale,
                   float rate);

  // Combines two changes to a row, a = own - base and b = shared - base, and leaves the result in
  // the first two. Their plain sum would overshoot wherever both made the same correction, and with
  // many workers diverge. Adasum (Maleki et al., 2020) adds changes that are unrelated and
  // averages those that agree. With c = damping * a.b / 2, the result is
  //   base + (1 - c / a.a) a + (1 - c / b.b) b,
  // with both factors held between 0 and 2. With a `reach` under 1, the result is only that share
  // of the way there from `shared`.
  void (*merge)(float* shared, float* own, const float* base, size_t size, MergeRule rule);
};

constexpr size_t StateFloats(Optimizer optimizer, size_t padded_size) {
  if (optimizer == Optimizer::kSgd) return 0;
  // Adam's last cache line stands for t.
  return optimizer == Optimizer::kAdagrad ? padded_size : 2 * padded_size + 16;
}

// Adagrad starts as TensorFlow's does.
constexpr float InitialState(Optimizer optimizer) {
  return optimizer == Optimizer::kAdagrad ? 0.1F : 0;
}

// Fetches the cache lines of `size` floats. For writing, that also takes them from other cores.
// GCC drops calls to a function that only prefetches, unless it is inlined first.
template <bool kForWriting = true>
[[gnu::always_inline]] inline void PrefetchRow(const float* row, size_t size) {
  for (size_t at = 0; at < size; at += 16) __builtin_prefetch(row + at, kForWriting);
}

// For the instruction set in use; see w2v/instruction_set.h.
Kernels BestKernels();

}  // namespace w2v
