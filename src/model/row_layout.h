#pragma once

#include <cstddef>
#include <vector>

#include "base/chunking.h"
#include "kernel/kernels.h"
#include "w2v/matrix.h"
#include "w2v/options.h"

namespace w2v {

enum class Side { kInput, kOutput };

// A row of the model holds a vector, then its bias columns, then the optimizer's state.
//
// A bias is a column in which the rows of the other side hold a constant 1, so the kernels need not
// know of it. The first such column is the outputs' bias, and the second the inputs'.
struct RowLayout {
  size_t size = 0;
  size_t biases = 0;
  Optimizer optimizer = Optimizer::kSgd;

  bool operator==(const RowLayout&) const = default;

  // The columns that dot products cover.
  size_t width() const { return size + biases; }
  size_t padded_width() const { return Matrix::StrideFor(width()); }
  size_t state_floats() const { return StateFloats(optimizer, padded_width()); }
  size_t floats() const { return padded_width() + state_floats(); }

  // The runs of a row that hold numbers, and not padding.
  std::vector<Chunking::Range> Parts() const {
    std::vector<Chunking::Range> parts;
    const size_t vectors = optimizer == Optimizer::kSgd       ? 1
                           : optimizer == Optimizer::kAdagrad ? 2
                                                              : 3;
    for (size_t begin = 0; parts.size() < vectors; begin += padded_width()) {
      parts.push_back({begin, begin + width()});
    }
    if (optimizer == Optimizer::kAdam)
      parts.push_back({3 * padded_width(), 3 * padded_width() + 2});
    return parts;
  }

  size_t stored_floats() const {
    size_t floats = 0;
    for (const auto [begin, end] : Parts()) floats += end - begin;
    return floats;
  }

  // Either column may be past the width, and then does not exist.
  size_t BiasColumn(Side side) const { return side == Side::kOutput ? size : size + 1; }
  size_t ConstantColumn(Side side) const { return side == Side::kOutput ? size + 1 : size; }

  // Moves a row by the optimizer's rule, and clears `step`: the sum of a batch's descents.
  void Apply(const Kernels& kernels, Side side, float* row, float* step, float scale,
             float rate) const {
    if (ConstantColumn(side) < width()) step[ConstantColumn(side)] = 0;
    kernels.optimize(optimizer, row, step, padded_width(), scale, rate);
  }
};

}  // namespace w2v
