#include "w2v/matrix.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>

#include "base/status.h"

namespace w2v {

absl::StatusOr<Matrix> Matrix::Zeros(size_t rows, size_t columns) {
  // The kernel aligns a mapping to huge pages when its length is a multiple of theirs.
  constexpr size_t kHugePage = size_t{2} << 20;
  size_t bytes = std::max<size_t>(1, rows * StrideFor(columns) * sizeof(float));
  const bool large = bytes >= kHugePage;
  if (large) bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;

  void* values = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (values == MAP_FAILED) {
    return SystemError("cannot get {} MB for {} vectors of size {}", bytes >> 20, rows, columns);
  }
  // Rows are visited at random, which would miss the TLB on small pages. Advice may be refused.
  if (large) madvise(values, bytes, MADV_HUGEPAGE);
  return Matrix({static_cast<float*>(values), Unmap{bytes}}, rows, columns);
}

std::optional<size_t> Matrix::FirstNonFiniteRow() const {
  for (size_t row = 0; row < rows_; ++row) {
    int non_finite = 0;  // A count, unlike a search, is vectorised.
    for (const float value : (*this)[row]) non_finite += static_cast<int>(!std::isfinite(value));
    if (non_finite > 0) return row;
  }
  return std::nullopt;
}

void Matrix::Unmap::operator()(float* values) const { munmap(values, bytes); }

}  // namespace w2v
