#pragma once

#include <cstddef>
#include <vector>

#include "w2v/matrix.h"

namespace w2v {

// Rows like a Matrix's, as many as are asked for. They start as zeros and never move.
class RowPool {
 public:
  explicit RowPool(size_t columns) : columns_(columns) {}

  float* operator[](size_t index) const { return rows_[index]; }
  // The same, but `index` may be one past the rows so far.
  float* Grow(size_t index) {
    if (index == rows_.size()) [[unlikely]] {
      Matrix& page = pages_.emplace_back(Matrix::Zeros(kPageRows, columns_).value());
      for (size_t row = 0; row < kPageRows; ++row) rows_.push_back(page[row].data());
    }
    return rows_[index];
  }

 private:
  static constexpr size_t kPageRows = 256;

  size_t columns_;
  std::vector<Matrix> pages_;
  std::vector<float*> rows_;
};

}  // namespace w2v
