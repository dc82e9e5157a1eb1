// Compiled once for each Highway target.
#if defined(W2V_KERNEL_CELLS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef W2V_KERNEL_CELLS_INL_H_
#undef W2V_KERNEL_CELLS_INL_H_
#else
#define W2V_KERNEL_CELLS_INL_H_
#endif

#include <array>
#include <numbers>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "kernel/dots-inl.h"

// The cell functions, which turn a tile's scores into its loss and its steps. Each is a struct with
// two functions:
//   Descend(tile, rate, cells) replaces each score with g, the rate times the loss's downward
//   slope. Loss(tile, cells) returns the loss.
// The cells past the tile's last output hold any values.

HWY_BEFORE_NAMESPACE();
namespace w2v::HWY_NAMESPACE {

struct alignas(64) Cells {
  std::array<GroupValues, Tile::kMaxOutputs> values;
};

HWY_INLINE const float* Flat(const GroupValues* values) {
  return reinterpret_cast<const float*>(values);
}
HWY_INLINE float* Flat(GroupValues* values) { return reinterpret_cast<float*>(values); }

// e^-x, to 3 parts in a million, for x held within a bound. That keeps out subnormal numbers, which
// are slow, and NaN. A tile waits on this, and hn::Exp's last digits would double the wait.
HWY_INLINE Vector Decay(Vector x) {
  const auto all = [](float value) HWY_ATTR { return hn::Set(kFloats, value); };
  const Vector power = hn::Clamp(x * all(-std::numbers::log2e_v<float>), all(-29), all(29));
  // The sum's lowest bits are the rounded power, as a float's exponent holds it.
  const Vector shift = all(0x1.8p23F + 127);
  const Vector shifted = power + shift;
  const auto bits = hn::BitCast(hn::RebindToUnsigned<Floats>(), shifted);
  const Vector whole = hn::BitCast(kFloats, hn::ShiftLeft<23>(bits));
  // A polynomial for 2^f, fitted from -1/2 to 1/2.
  const Vector f = power - (shifted - shift);
  const Vector high =
      hn::MulAdd(f * f, all(0.009582873F), hn::MulAdd(f, all(0.05590648F), all(0.240241F)));
  // NOLINTNEXTLINE(modernize-use-std-numbers): the fitted value is near ln 2, but not it.
  return whole * hn::MulAdd(f * f, high, hn::MulAdd(f, all(0.6931242F), all(1)));
}

struct LogisticCells {
  static HWY_INLINE void Descend(const Tile& tile, float rate, float* cells) {
    for (size_t at = 0; at < tile.output_count * kGroup; at += kLanes) {
      // |w| * (y - sigmoid(x)), with the rate already in w.
      const Vector x = hn::Load(kFloats, cells + at);
      const Vector w = hn::Set(kFloats, rate) * hn::Load(kFloats, Flat(tile.weights.data()) + at);
      const Vector predicted = hn::Abs(w) / (hn::Set(kFloats, 1.0F) + Decay(x));
      hn::Store(hn::Max(w, hn::Zero(kFloats)) - predicted, kFloats, cells + at);
    }
  }

  static float Loss(const Tile& tile, const float* cells) {
    const size_t count = tile.output_count * kGroup;
    const Vector zero = hn::Zero(kFloats);
    Vector total = zero;
    for (size_t at = 0; at < count; at += kLanes) {
      const Vector x = hn::Load(kFloats, cells + at);
      const Vector w = hn::Load(kFloats, Flat(tile.weights.data()) + at);
      // -ln sigmoid(x) = ln(1 + e^-|x|) - min(x, 0), which cannot overflow. Label 0 negates x.
      const Vector tail = hn::Log1p(kFloats, Decay(hn::Abs(x)));
      const Vector loss = hn::Abs(w) * tail - hn::Min(w * x, zero);
      total += hn::IfThenElseZero(hn::FirstN(kFloats, count - at), loss);
    }
    return hn::GetLane(hn::SumOfLanes(kFloats, total));
  }
};

// Calls `use` with the tile's cell function.
template <class Use>
HWY_INLINE auto WithCells(const Tile& tile, const Use& use) {
  switch (tile.cell_function) {
    case CellFunction::kLogistic:
      break;
  }
  return use(LogisticCells());
}

}  // namespace w2v::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
