#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "kernel/kernels.h"
#include "model/model.h"

// How changes that several workers or machines made to copies of one row become one change.

namespace w2v {

// The more copies make the same correction, the more it must be damped.
constexpr float DampingFor(size_t copies) { return 1 - 1 / static_cast<float>(copies); }

// For each matrix and row: its uses in the whole run, each counted by the size of its step.
using RowLoads = std::array<std::vector<float>, Model::kMatrices>;

// Leaves the result in both `a` and `b`; see Kernels::merge.
inline void CombineTwo(const Kernels& kernels, const RowLayout& layout, float* a, float* b,
                       const float* base, MergeRule rule) {
  kernels.merge(a, b, base, layout.width(), rule);
  // Adagrad's state is a sum over all workers. Adam's is a recent mean, so any one's will do.
  if (layout.optimizer != Optimizer::kAdagrad) return;
  const size_t state = layout.padded_width();
  kernels.merge(a + state, b + state, base + state, layout.width(), {});
}

// In pairs, then pairs of pairs, so that no copy counts for more than another. The first gets the
// result. `load` is that of all the copies since the base: a few small steps cannot overshoot,
// however alike they are, so those are nearly summed.
inline void Combine(const Kernels& kernels, const RowLayout& layout, std::span<float* const> copies,
                    const float* base, float load) {
  constexpr float kFullyDampedLoad = 32;
  const float damping = DampingFor(copies.size()) * std::min(1.0F, load / kFullyDampedLoad);
  for (size_t step = 1; step < copies.size(); step *= 2) {
    for (size_t first = 0; first + step < copies.size(); first += 2 * step) {
      CombineTwo(kernels, layout, copies[first], copies[first + step], base, {damping});
    }
  }
}

}  // namespace w2v
