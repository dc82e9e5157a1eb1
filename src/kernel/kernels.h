#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

// The arithmetic of training and of queries. It knows rows, not words. Every row here has
// `size` floats and is aligned and padded like a row of a Matrix.

namespace w2v {

// Kernels work on this many rows at once, which stay in registers while others stream past.
inline constexpr size_t kGroup = 4;

using GroupValues = std::array<float, kGroup>;
using GroupRows = std::array<float*, kGroup>;
using ConstGroupRows = std::array<const float*, kGroup>;

// A weighted logistic regression of every input row h on every output row u. A cell with weight w
// has the label y = 1 if w is positive, else y = 0. Its loss is |w| times the cross-entropy of y
// and sigmoid(h.u), so a step of gradient descent adds g * u to h and g * h to u, where
//   g = rate * |w| * (y - sigmoid(h.u)).
// A row may occur more than once.
struct Tile {
  static constexpr size_t kMaxOutputs = 32;

  alignas(64) std::array<GroupValues, kMaxOutputs> weights{};  // By output, then by input.

  ConstGroupRows inputs{};
  GroupRows input_steps{};  // Each input's step is added here; it may be the input itself.

  size_t output_count = 0;
  std::array<float*, kMaxOutputs> outputs{};

  // Rows of later tiles, which are fetched into the cache during this one's arithmetic.
  size_t upcoming_count = 0;
  std::array<const float*, kMaxOutputs> upcoming{};

  void AddUpcoming(const float* row) {
    if (upcoming_count < upcoming.size()) upcoming[upcoming_count++] = row;
  }
};

struct Kernels {
  int64_t target;  // Highway's.

  // One step of gradient descent. Every g comes from the rows as they were before it.
  void (*train)(const Tile& tile, size_t size, float rate);
  // The sum of the cells' losses.
  float (*loss)(const Tile& tile, size_t size);

  // dots[j][i] = group[i] . rows[j]
  void (*dots)(const ConstGroupRows& group, std::span<const float* const> rows, size_t size,
               GroupValues* dots);
  // group[i] += the sum over j of weights[j][i] * rows[j]
  void (*gather)(const GroupRows& group, std::span<float* const> rows, size_t size,
                 const GroupValues* weights);
  // rows[j] += the sum over i of weights[j][i] * group[i]
  void (*scatter)(const ConstGroupRows& group, std::span<float* const> rows, size_t size,
                  const GroupValues* weights);

  // Combines two changes to a row, a = own - base and b = shared - base, and leaves the result in
  // all three. Their plain sum would overshoot wherever both made the same correction, and with
  // many workers diverge. Adasum (Maleki et al., 2020) adds changes that are unrelated and
  // averages those that agree. With c = damping * a.b / 2, the result is
  //   base + (1 - c / a.a) a + (1 - c / b.b) b,
  // with both factors held between 0 and 2.
  void (*merge)(float* shared, float* own, float* base, size_t size, float damping);
};

// Fetches the cache lines of `size` floats, for writing: that also takes them from other cores.
// GCC drops calls to a function that only prefetches, unless it is inlined first.
[[gnu::always_inline]] inline void PrefetchRow(const float* row, size_t size) {
  for (size_t at = 0; at < size; at += 16) __builtin_prefetch(row + at, 1);
}

// For the instruction set in use; see w2v/instruction_set.h.
Kernels BestKernels();

}  // namespace w2v
