#include "kernel/kernels.h"

#include <limits>

#include "w2v/matrix.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/kernels.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "kernel/cells-inl.h"
#include "kernel/dots-inl.h"
#include "kernel/exchange-inl.h"
#include "kernel/optimizers-inl.h"
#include "kernel/panel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace w2v::HWY_NAMESPACE {
namespace {

template <bool kWithOffsets>
HWY_INLINE void Score(const Tile& tile, size_t size, float* cells) {
  DotBlocks(tile.inputs, tile.outputs.data(), tile.output_count, size, cells);
  for (size_t at = 0; kWithOffsets && at < tile.output_count * kGroup; at += kLanes) {
    const Vector offset = hn::Load(kFloats, Flat(tile.offsets.data()) + at);
    hn::Store(hn::Load(kFloats, cells + at) + offset, kFloats, cells + at);
  }
}

enum class Outputs { kMoved, kAccumulated, kFrozen };

template <Outputs kOutputs>
void Train(const Tile& tile, size_t size, float rate) {
  Cells steps;
  float* const cells = Flat(steps.values.data());
  Score<kOutputs != Outputs::kMoved>(tile, size, cells);
  WithCells(tile, [&](auto function) HWY_ATTR { function.Descend(tile, rate, cells); });
  ExchangeRows<true, kOutputs != Outputs::kFrozen, kOutputs == Outputs::kAccumulated>(
      {.sources = tile.inputs,
       .sums = tile.input_steps,
       .rows = {tile.outputs.data(), tile.output_count},
       .weights = steps.values.data(),
       .upcoming = {tile.upcoming.data(), tile.upcoming_count},
       .receivers = tile.output_steps.data(),
       .rates = tile.input_rates},
      size);
}

void Accumulate(const Tile& tile, size_t size) { Train<Outputs::kAccumulated>(tile, size, 1); }

float TileLoss(const Tile& tile, size_t size) {
  Cells scores;
  float* const cells = Flat(scores.values.data());
  Score<true>(tile, size, cells);
  // A cell function may hide the scores of rows that have diverged.
  if (!AllFinite({cells, tile.output_count * kGroup}))
    return std::numeric_limits<float>::quiet_NaN();
  return WithCells(tile, [&](auto function) HWY_ATTR { return function.Loss(tile, cells); });
}

void Dots(const ConstGroupRows& group, std::span<const float* const> rows, size_t size,
          GroupValues* dots) {
  const size_t whole = rows.size() / kBlockRows * kBlockRows;
  // Reading several rows side by side defeats the hardware's own prefetching.
  constexpr size_t kFloatsAhead = 1024;
  for (size_t first = 0; first < whole; first += kBlockRows) {
    for (size_t j = first; j < first + kBlockRows; ++j) {
      for (size_t at = 0; at < size; at += 16) __builtin_prefetch(rows[j] + kFloatsAhead + at);
    }
    DotBlocks(group, &rows[first], kBlockRows, size, Flat(dots + first));
  }
  std::array<GroupValues, kBlockRows> last{};
  DotBlocks(group, rows.data() + whole, rows.size() - whole, size, Flat(last.data()));
  std::copy_n(last.begin(), rows.size() - whole, dots + whole);
}

void Gather(const GroupRows& group, std::span<float* const> rows, size_t size,
            const GroupValues* weights) {
  ExchangeRows<true, false>({{}, group, rows, weights, {}}, size);
}

void Scatter(const ConstGroupRows& group, std::span<float* const> rows, size_t size,
             const GroupValues* weights) {
  ExchangeRows<false, true>({group, {}, rows, weights, {}}, size);
}

template <size_t kWidth>
HWY_INLINE void MeanOfSlice(std::span<float* const> rows, size_t at, float* mean) {
  Vector sums[kWidth];
  W2V_UNROLL for (Vector& sum : sums) sum = hn::Zero(kFloats);
  for (const float* row : rows) {
    W2V_UNROLL for (size_t v = 0; v < kWidth; ++v) sums[v] +=
        hn::Load(kFloats, row + at + v * kLanes);
  }
  const Vector share = hn::Set(kFloats, 1 / static_cast<float>(rows.size()));
  W2V_UNROLL for (size_t v = 0; v < kWidth; ++v)
      hn::Store(share * sums[v], kFloats, mean + at + v * kLanes);
}

void Mean(std::span<float* const> rows, size_t size, float* mean) {
  constexpr size_t kWidth = 6;
  size_t at = 0;
  for (; at + (kWidth - 1) * kLanes < size; at += kWidth * kLanes)
    MeanOfSlice<kWidth>(rows, at, mean);
  for (; at < size; at += kLanes) MeanOfSlice<1>(rows, at, mean);
}

void AddToEach(const float* step, std::span<float* const> rows, size_t size) {
  for (float* row : rows) {
    for (size_t at = 0; at < size; at += kLanes) {
      hn::Store(hn::Load(kFloats, row + at) + hn::Load(kFloats, step + at), kFloats, row + at);
    }
  }
}

void Merge(float* shared, float* own, const float* base, size_t size, MergeRule rule) {
  Vector aa = hn::Zero(kFloats);
  Vector ab = aa;
  Vector bb = aa;
  for (size_t at = 0; at < size; at += kLanes) {
    const Vector a = hn::Load(kFloats, own + at) - hn::Load(kFloats, base + at);
    const Vector b = hn::Load(kFloats, shared + at) - hn::Load(kFloats, base + at);
    aa = hn::MulAdd(a, a, aa);
    ab = hn::MulAdd(a, b, ab);
    bb = hn::MulAdd(b, b, bb);
  }
  const float overlap = rule.damping * hn::GetLane(hn::SumOfLanes(kFloats, ab));
  const auto scale = [overlap](Vector squares) HWY_ATTR {
    const float norm = hn::GetLane(hn::SumOfLanes(kFloats, squares));
    // Another worker may change `shared` before it is read again, so a scale that suits a tiny
    // change must do no harm to a large one.
    return norm > 0 ? std::clamp(1 - overlap / (2 * norm), 0.0F, 2.0F) : 1;
  };
  const Vector a_scale = hn::Set(kFloats, rule.reach * scale(aa));
  const Vector b_scale = hn::Set(kFloats, 1 + rule.reach * (scale(bb) - 1));
  for (size_t at = 0; at < size; at += kLanes) {
    const Vector start = hn::Load(kFloats, base + at);
    const Vector a = hn::Load(kFloats, own + at) - start;
    const Vector b = hn::Load(kFloats, shared + at) - start;
    const Vector merged = hn::MulAdd(a_scale, a, hn::MulAdd(b_scale, b, start));
    for (float* row : {shared, own}) hn::Store(merged, kFloats, row + at);
  }
}

Kernels TargetKernels() {
  return {HWY_TARGET, Train<Outputs::kMoved>,
          Accumulate, Train<Outputs::kFrozen>,
          TileLoss,   Dots,
          ScorePanel, ByteDots,
          Gather,     Scatter,
          Mean,       AddToEach,
          Optimize,   Merge};
}

}  // namespace
}  // namespace w2v::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace w2v {

HWY_EXPORT(TargetKernels);

Kernels BestKernels() { return HWY_DYNAMIC_DISPATCH(TargetKernels)(); }

}  // namespace w2v
#endif
