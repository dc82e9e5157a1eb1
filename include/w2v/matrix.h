#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include <absl/status/statusor.h>

namespace w2v {

// Rows of floats, a fixed distance apart. Threads may read it at once, or write different rows.
class Matrix {
 public:
  static constexpr size_t kFloatsPerLine = 16;

  Matrix() = default;
  // Over memory that `values` keeps alive.
  Matrix(std::shared_ptr<float> values, size_t rows, size_t columns, size_t stride)
      : values_(std::move(values)), rows_(rows), columns_(columns), stride_(stride) {}
  Matrix(Matrix&&) = default;
  Matrix& operator=(Matrix&&) = default;

  // Each row gets cache lines of its own, padded with zeros.
  static absl::StatusOr<Matrix> Zeros(size_t rows, size_t columns);

  // The top left corner, in the same memory.
  Matrix Share(size_t rows, size_t columns) const { return {values_, rows, columns, stride_}; }

  static constexpr size_t StrideFor(size_t columns) {
    return (columns + kFloatsPerLine - 1) / kFloatsPerLine * kFloatsPerLine;
  }

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  // Floats from the start of one row to the start of the next.
  size_t stride() const { return stride_; }

  std::span<float> operator[](size_t row) { return {values_.get() + row * stride_, columns_}; }
  std::span<const float> operator[](size_t row) const {
    return {values_.get() + row * stride_, columns_};
  }

  // The first row that holds NaN or an infinity.
  std::optional<size_t> FirstNonFiniteRow() const;

 private:
  std::shared_ptr<float> values_;
  size_t rows_ = 0;
  size_t columns_ = 0;
  size_t stride_ = 0;
};

// False if there is a NaN or an infinity.
bool AllFinite(std::span<const float> values);
bool IsZero(std::span<const float> values);

}  // namespace w2v
