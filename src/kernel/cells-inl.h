// Compiled once for each Highway target.
#if defined(W2V_KERNEL_CELLS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef W2V_KERNEL_CELLS_INL_H_
#undef W2V_KERNEL_CELLS_INL_H_
#else
#define W2V_KERNEL_CELLS_INL_H_
#endif

#include <algorithm>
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

struct MarginCells {
  static void Descend(const Tile& tile, float rate, float* cells) {
    Cells scores;
    std::copy_n(cells, tile.output_count * kGroup, Flat(scores.values.data()));
    alignas(16) const GroupValues scales = OverNoise(tile, rate);
    // Each pair that falls short pushes its target up and its noise word down.
    const auto slope = [](Vector shortfall, Vector weight) HWY_ATTR {
      return hn::IfThenElseZero(shortfall > hn::Zero(kFloats), weight);
    };
    for (size_t at = 0; at < tile.output_count * kGroup; at += kLanes) {
      const Vector sum =
          SumOverPairs(tile, scores.values.data(), at, hn::Load(kFloats, cells + at), slope);
      hn::Store(sum * ForEachInput(scales, at), kFloats, cells + at);
    }
  }

  static float Loss(const Tile& tile, const float* cells) {
    const size_t count = tile.output_count * kGroup;
    alignas(16) const GroupValues scales = OverNoise(tile, 1);
    const auto hinge = [](Vector shortfall, Vector weight)
                           HWY_ATTR { return weight * hn::Max(shortfall, hn::Zero(kFloats)); };
    Vector total = hn::Zero(kFloats);
    for (size_t at = 0; at < count; at += kLanes) {
      const Vector sum = SumOverPairs(tile, reinterpret_cast<const GroupValues*>(cells), at,
                                      hn::Load(kFloats, cells + at), hinge);
      // Only the targets' sums are positive, so each pair counts once.
      const Vector loss = hn::Max(sum * ForEachInput(scales, at), hn::Zero(kFloats));
      total += hn::IfThenElseZero(hn::FirstN(kFloats, count - at), loss);
    }
    return hn::GetLane(hn::SumOfLanes(kFloats, total));
  }

 private:
  // For each of the cells from `at`, the value of its input.
  static HWY_INLINE Vector ForEachInput(const GroupValues& values, size_t at) {
    return kLanes < kGroup ? hn::Set(kFloats, values[at % kGroup])
                           : hn::LoadDup128(kFloats, values.data());
  }

  // For each input, `amount` over the total weight of its noise, or 0 if it has none.
  static HWY_INLINE GroupValues OverNoise(const Tile& tile, float amount) {
    GroupValues totals{};
    for (size_t j = 0; j < tile.output_count; ++j) {
      for (size_t i = 0; i < kGroup; ++i) totals[i] -= std::min(tile.weights[j][i], 0.0F);
    }
    for (float& total : totals) total = total > 0 ? amount / total : 0;
    return totals;
  }

  // The cells from `at` have the scores x. Each is paired with the cells of its input that have the
  // other sign. Returns its own weight times the sum of term(shortfall, the other's |w|).
  template <class Term>
  static HWY_INLINE Vector SumOverPairs(const Tile& tile, const GroupValues* scores, size_t at,
                                        Vector x, const Term& term) {
    const Vector w = hn::Load(kFloats, Flat(tile.weights.data()) + at);
    const Vector sign = hn::CopySign(hn::Set(kFloats, 1.0F), w);
    const Vector start = hn::NegMulAdd(sign, x, hn::Set(kFloats, tile.margin));
    const Vector zero = hn::Zero(kFloats);
    Vector sum = zero;
    for (size_t j = 0; j < tile.output_count; ++j) {
      const Vector other =
          hn::Max(hn::NegMulAdd(sign, ForEachInput(tile.weights[j], at), zero), zero);
      sum += term(hn::MulAdd(sign, ForEachInput(scores[j], at), start), other);
    }
    return w * sum;
  }
};

// Calls `use` with the tile's cell function.
template <class Use>
HWY_INLINE auto WithCells(const Tile& tile, const Use& use) {
  if (tile.cell_function == CellFunction::kMargin) return use(MarginCells());
  return use(LogisticCells());
}

}  // namespace w2v::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
