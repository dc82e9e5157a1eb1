// Compiled once for each Highway target.
#if defined(W2V_KERNEL_EXCHANGE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef W2V_KERNEL_EXCHANGE_INL_H_
#undef W2V_KERNEL_EXCHANGE_INL_H_
#else
#define W2V_KERNEL_EXCHANGE_INL_H_
#endif

#include <span>

#include <hwy/highway.h>

#include "kernel/dots-inl.h"

HWY_BEFORE_NAMESPACE();
namespace w2v::HWY_NAMESPACE {

// A weighted exchange between a group and a list of rows, in one pass over the rows:
//   gather:  sums[i] += rates[i] * weights[j][i] * rows[j]
//   scatter: rows[j] += weights[j][i] * sources[i], or with kApart receivers[j] += the same
struct Exchange {
  ConstGroupRows sources;
  GroupRows sums;
  std::span<float* const> rows;
  const GroupValues* weights;
  std::span<const float* const> upcoming;
  float* const* receivers = nullptr;
  GroupValues rates = {1, 1, 1, 1};
};

// Does `kWidth` vectors of each row, from float `at`.
template <bool kGather, bool kScatter, bool kApart, size_t kWidth>
HWY_INLINE void ExchangeSlice(const Exchange& exchange, size_t at) {
  Vector sources[kGroup][kWidth];
  Vector sums[kGroup][kWidth];
  W2V_UNROLL for (size_t i = 0; i < kGroup; ++i) {
    W2V_UNROLL for (size_t v = 0; v < kWidth; ++v) {
      sums[i][v] = hn::Zero(kFloats);
      if (kScatter) sources[i][v] = hn::Load(kFloats, exchange.sources[i] + at + v * kLanes);
    }
  }

  // Copies, since the compiler must assume that a vector store can change `exchange`.
  const auto rows = exchange.rows;
  const auto upcoming = exchange.upcoming;
  const GroupValues* const weights = exchange.weights;
  float* const* const receivers = exchange.receivers;
  for (size_t j = 0; j < rows.size(); ++j) {
    float* row = rows[j] + at;
    Vector u[kWidth];
    W2V_UNROLL for (size_t v = 0; v < kWidth; ++v) u[v] = hn::Load(kFloats, row + v * kLanes);
    W2V_UNROLL for (size_t i = 0; kGather && i < kGroup; ++i) {
      const Vector g = hn::Set(kFloats, weights[j][i]);
      W2V_UNROLL for (size_t v = 0; v < kWidth; ++v) sums[i][v] = hn::MulAdd(g, u[v], sums[i][v]);
    }
    if (kApart) {
      row = receivers[j] + at;
      W2V_UNROLL for (size_t v = 0; v < kWidth; ++v) u[v] = hn::Load(kFloats, row + v * kLanes);
    }
    W2V_UNROLL for (size_t i = 0; kScatter && i < kGroup; ++i) {
      const Vector g = hn::Set(kFloats, weights[j][i]);
      W2V_UNROLL for (size_t v = 0; v < kWidth; ++v) u[v] = hn::MulAdd(g, sources[i][v], u[v]);
    }
    W2V_UNROLL for (size_t v = 0; kScatter && v < kWidth; ++v) {
      hn::Store(u[v], kFloats, row + v * kLanes);
    }
    if (j < upcoming.size()) PrefetchRow<kScatter>(upcoming[j] + at, kWidth * kLanes);
  }

  // Read again, so that a row that is in the group twice gets both of its sums.
  W2V_UNROLL for (size_t i = 0; kGather && i < kGroup; ++i) {
    float* const sum = exchange.sums[i] + at;
    const Vector rate = hn::Set(kFloats, exchange.rates[i]);
    W2V_UNROLL for (size_t v = 0; v < kWidth; ++v) {
      const Vector before = hn::Load(kFloats, sum + v * kLanes);
      hn::Store(hn::MulAdd(rate, sums[i][v], before), kFloats, sum + v * kLanes);
    }
  }
}

// Covers the rows with the widest slices that fit in the registers.
template <bool kGather, bool kScatter, bool kApart = false>
HWY_INLINE void ExchangeRows(const Exchange& exchange, size_t size) {
  constexpr size_t kRegisters = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 16 : 32;
  constexpr size_t kHeldRows = kGroup * (size_t{kGather} + size_t{kScatter}) + 1;
  constexpr size_t kWidest = std::min<size_t>(3, (kRegisters - 1) / kHeldRows);

  size_t at = 0;
  size_t vectors = (size + kLanes - 1) / kLanes;
  // 4 is better done as 2 + 2 than as 3 + 1.
  for (; kWidest >= 3 && vectors >= 3 && vectors != 4; vectors -= 3, at += 3 * kLanes) {
    ExchangeSlice<kGather, kScatter, kApart, 3>(exchange, at);
  }
  for (; kWidest >= 2 && vectors >= 2; vectors -= 2, at += 2 * kLanes) {
    ExchangeSlice<kGather, kScatter, kApart, 2>(exchange, at);
  }
  for (; vectors >= 1; vectors -= 1, at += kLanes) {
    ExchangeSlice<kGather, kScatter, kApart, 1>(exchange, at);
  }
}

}  // namespace w2v::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
