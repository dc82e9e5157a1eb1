#include "w2v/matrix.h"

#include <algorithm>
#include <cmath>

#include "base/pages.h"
#include "base/status.h"

namespace w2v {

absl::StatusOr<Matrix> Matrix::Zeros(size_t rows, size_t columns) {
  const size_t bytes = rows * StrideFor(columns) * sizeof(float);
  const std::shared_ptr<void> pages = AllocatePages(bytes);
  if (!pages) {
    return SystemError("cannot get {} MB for {} vectors of size {}", bytes >> 20, rows, columns);
  }
  return Matrix(std::static_pointer_cast<float>(pages), rows, columns, StrideFor(columns));
}

std::optional<size_t> Matrix::FirstNonFiniteRow() const {
  for (size_t row = 0; row < rows_; ++row) {
    if (!AllFinite((*this)[row])) return row;
  }
  return std::nullopt;
}

bool AllFinite(std::span<const float> values) {
  int non_finite = 0;  // A count, unlike a search, is vectorised.
  for (const float value : values) non_finite += static_cast<int>(!std::isfinite(value));
  return non_finite == 0;
}

bool IsZero(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return value == 0; });
}

}  // namespace w2v
