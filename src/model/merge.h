#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "kernel/kernels.h"
#include "model/row_layout.h"
#include "options/tuning.h"

// How the changes that workers or processes made to copies of one row become one change. Every
// executor merges by this rule.

namespace w2v {

// For merging `copies` of the `all` that exist. `load` is how often all of them have used the row
// since the last merge, where a use at twice the usual rate counts twice.
inline MergeRule RuleFor(size_t copies, size_t all, double load, const Tuning& tuning) {
  // The more copies make the same correction, the more it must be damped.
  const float damping = 1 - 1 / static_cast<float>(all);
  // The changes that are made blind to each other: those that wait, and the two sides of this
  // merge.
  const auto blind = static_cast<double>(all - copies + 2);
  return {damping * static_cast<float>(std::min(1.0, load / tuning.fully_damped_load)),
          static_cast<float>(std::min(1.0, tuning.most_whole_changes / blind))};
}

// Merges in pairs, then pairs of pairs, so that no copy counts for more than another. `base` is the
// row that they all started from. The first copy gets the result, and so does the second if there
// are only two; see Kernels::merge.
inline void Merge(const Kernels& kernels, const RowLayout& layout, std::span<float* const> copies,
                  const float* base, MergeRule rule) {
  for (size_t step = 1; step < copies.size(); step *= 2) {
    for (size_t first = 0; first + step < copies.size(); first += 2 * step) {
      float* const a = copies[first];
      float* const b = copies[first + step];
      kernels.merge(a, b, base, layout.width(), rule);
      // Adagrad's state is a sum over all workers. Adam's is a recent mean, so any one's will do.
      if (layout.optimizer != Optimizer::kAdagrad) continue;
      const size_t state = layout.padded_width();
      kernels.merge(a + state, b + state, base + state, layout.width(), {});
    }
  }
}

}  // namespace w2v
