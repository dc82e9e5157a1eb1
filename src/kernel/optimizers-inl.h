// Compiled once for each Highway target.
#if defined(W2V_KERNEL_OPTIMIZERS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef W2V_KERNEL_OPTIMIZERS_INL_H_
#undef W2V_KERNEL_OPTIMIZERS_INL_H_
#else
#define W2V_KERNEL_OPTIMIZERS_INL_H_
#endif

#include <cmath>

#include <hwy/highway.h>

#include "kernel/dots-inl.h"

HWY_BEFORE_NAMESPACE();
namespace w2v::HWY_NAMESPACE {

// Adds `rate` times `direction(g, at)` to each vector of the row, where g is its scaled step.
template <class Direction>
HWY_INLINE void Move(float* row, float* step, size_t width, float scale, float rate,
                     const Direction& direction) {
  for (size_t at = 0; at < width; at += kLanes) {
    const Vector g = hn::Set(kFloats, scale) * hn::Load(kFloats, step + at);
    hn::Store(hn::Zero(kFloats), kFloats, step + at);
    const Vector moved =
        hn::MulAdd(hn::Set(kFloats, rate), direction(g, at), hn::Load(kFloats, row + at));
    hn::Store(moved, kFloats, row + at);
  }
}

// Stores and returns keep * old + add.
HWY_INLINE Vector Update(float* old, float keep, Vector add) {
  const Vector updated = hn::MulAdd(hn::Set(kFloats, keep), hn::Load(kFloats, old), add);
  hn::Store(updated, kFloats, old);
  return updated;
}

// An estimate and a step of Newton's method take a third of the time of a root and a division.
HWY_INLINE Vector ReciprocalRoot(Vector x) {
  const Vector y = hn::ApproximateReciprocalSqrt(x);
  return y * hn::NegMulAdd(hn::Set(kFloats, 0.5F) * x * y, y, hn::Set(kFloats, 1.5F));
}

HWY_INLINE void Adam(float* row, float* step, size_t width, float scale, float rate) {
  constexpr float kBeta1 = 0.9F;
  constexpr float kBeta2 = 0.999F;
  constexpr float kEpsilon = 1e-8F;
  float* const means = row + width;
  float* const squares = means + width;
  // 1 - beta^t, after the row's own t steps.
  float* const corrections = squares + width;
  const float first = corrections[0] = kBeta1 * corrections[0] + (1 - kBeta1);
  const float second = corrections[1] = kBeta2 * corrections[1] + (1 - kBeta2);
  const float root = std::sqrt(second);
  Move(row, step, width, scale, rate * root / first, [&](Vector g, size_t at) HWY_ATTR {
    const Vector mean = Update(means + at, kBeta1, hn::Set(kFloats, 1 - kBeta1) * g);
    const Vector square = Update(squares + at, kBeta2, hn::Set(kFloats, 1 - kBeta2) * g * g);
    return mean / (hn::Sqrt(square) + hn::Set(kFloats, kEpsilon * root));
  });
}

inline void Optimize(Optimizer optimizer, float* row, float* step, size_t width, float scale,
                     float rate) {
  switch (optimizer) {
    case Optimizer::kSgd:
      return Move(row, step, width, scale, rate,
                  [](Vector g, size_t /*at*/) HWY_ATTR { return g; });
    case Optimizer::kAdagrad:
      return Move(row, step, width, scale, rate, [&](Vector g, size_t at) HWY_ATTR {
        return g * ReciprocalRoot(Update(row + width + at, 1, g * g));
      });
    case Optimizer::kAdam:
      return Adam(row, step, width, scale, rate);
  }
}

}  // namespace w2v::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
