// Compiled once for each Highway target.
#if defined(W2V_KERNEL_DOTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef W2V_KERNEL_DOTS_INL_H_
#undef W2V_KERNEL_DOTS_INL_H_
#else
#define W2V_KERNEL_DOTS_INL_H_
#endif

#include <algorithm>
#include <cstring>

#include <hwy/highway.h>

#include "kernel/kernels.h"

// Register blocks are arrays, which stay in registers only if their loops are unrolled.
#define W2V_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace w2v::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Rows are padded to 16 floats, so a wider vector would run past their ends.
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
inline constexpr Floats kFloats;
inline constexpr size_t kLanes = hn::MaxLanes(kFloats);

// The rows whose dot products with a group fill one vector (or, with one lane, four).
inline constexpr size_t kBlockRows = std::max<size_t>(1, kLanes / kGroup);

#if HWY_TARGET != HWY_SCALAR
// In each four lanes: the sums of those lanes of sums[0] to sums[3].
HWY_INLINE Vector SumQuads(const Vector (&sums)[kGroup]) {
  const auto fold = [](Vector a, Vector b) HWY_ATTR {
    return hn::InterleaveLower(kFloats, a, b) + hn::InterleaveUpper(kFloats, a, b);
  };
  return fold(fold(sums[0], sums[2]), fold(sums[1], sums[3]));
}

// The sum of a's two halves, then that of b's.
HWY_INLINE Vector SumHalves(Vector a, Vector b) {
  return hn::ConcatLowerLower(kFloats, b, a) + hn::ConcatUpperUpper(kFloats, b, a);
}
#endif

// Stores the sum of each vector's lanes. Folding the vectors into each other takes a fraction of
// the shuffles that summing them one by one would.
template <size_t kRows>
HWY_INLINE void StoreSums(const Vector (&sums)[kRows][kGroup], float* totals) {
#if HWY_TARGET == HWY_SCALAR
  for (size_t i = 0; i < kGroup; ++i) totals[i] = hn::GetLane(sums[0][i]);
#else
  if constexpr (kRows == 1) {
    hn::StoreU(SumQuads(sums[0]), kFloats, totals);
  } else if constexpr (kRows == 2) {
    hn::StoreU(SumHalves(SumQuads(sums[0]), SumQuads(sums[1])), kFloats, totals);
  } else {
    const Vector even = SumHalves(SumQuads(sums[0]), SumQuads(sums[2]));
    const Vector odd = SumHalves(SumQuads(sums[1]), SumQuads(sums[3]));
    const Vector crossed = hn::SwapAdjacentBlocks(hn::OddEvenBlocks(even, odd));
    hn::StoreU(hn::OddEvenBlocks(odd, even) + crossed, kFloats, totals);
  }
#endif
}

// Writes a whole block from its first `kRows` rows. Those past `count` repeat the last.
template <size_t kRows>
HWY_INLINE void DotBlock(const ConstGroupRows& group, const float* const* rows, size_t count,
                         size_t size, float* HWY_RESTRICT dots) {
  const float* block[kBlockRows];
  Vector sums[kBlockRows][kGroup];
  W2V_UNROLL for (size_t j = 0; j < kBlockRows; ++j) {
    block[j] = rows[std::min(j, count - 1)];
    W2V_UNROLL for (Vector& sum : sums[j]) sum = hn::Zero(kFloats);
  }
  size_t at = 0;
  do {
    Vector h[kGroup];
    W2V_UNROLL for (size_t i = 0; i < kGroup; ++i) h[i] = hn::Load(kFloats, group[i] + at);
    W2V_UNROLL for (size_t j = 0; j < kRows; ++j) {
      const Vector u = hn::Load(kFloats, block[j] + at);
      W2V_UNROLL for (size_t i = 0; i < kGroup; ++i) sums[j][i] = hn::MulAdd(h[i], u, sums[j][i]);
    }
  } while ((at += kLanes) < size);
  StoreSums(sums, dots);
}

// Writes whole blocks, so up to kBlockRows - 1 entries past `count`.
HWY_INLINE void DotBlocks(const ConstGroupRows& group, const float* const* rows, size_t count,
                          size_t size, float* HWY_RESTRICT dots) {
  constexpr size_t kHalfBlock = kBlockRows == 4 ? 2 : 0;
  size_t first = 0;
  for (; first + kHalfBlock < count; first += kBlockRows)
    DotBlock<kBlockRows>(group, rows + first, count - first, size, dots + first * kGroup);
  if constexpr (kHalfBlock > 0) {
    if (first < count) DotBlock<2>(group, rows + first, count - first, size, dots + first * kGroup);
  }
}

}  // namespace w2v::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
