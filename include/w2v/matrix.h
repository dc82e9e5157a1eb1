#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include <absl/status/statusor.h>

namespace w2v {

// Rows of floats, each on cache lines of its own. The padding after a row holds zeros.
class Matrix {
 public:
  static constexpr size_t kFloatsPerLine = 16;

  Matrix() = default;
  static absl::StatusOr<Matrix> Zeros(size_t rows, size_t columns);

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
  struct Unmap {
    size_t bytes;
    void operator()(float* values) const;
  };

  Matrix(std::unique_ptr<float, Unmap> values, size_t rows, size_t columns)
      : values_(std::move(values)), rows_(rows), columns_(columns), stride_(StrideFor(columns)) {}

  std::unique_ptr<float, Unmap> values_{nullptr, Unmap{0}};
  size_t rows_ = 0;
  size_t columns_ = 0;
  size_t stride_ = 0;
};

}  // namespace w2v
