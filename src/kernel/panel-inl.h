// Compiled once for each Highway target.
#if defined(W2V_KERNEL_PANEL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef W2V_KERNEL_PANEL_INL_H_
#undef W2V_KERNEL_PANEL_INL_H_
#else
#define W2V_KERNEL_PANEL_INL_H_
#endif

#include <hwy/highway.h>

#include "kernel/dots-inl.h"

HWY_BEFORE_NAMESPACE();
namespace w2v::HWY_NAMESPACE {

// With a query in each lane, there is nothing to sum across lanes and no padding to multiply.
inline uint64_t ScorePanel(const Panel& panel, std::span<const float* const> rows,
                           const float* scales, PanelValues* scores) {
  constexpr size_t kVectors = kPanelQueries / kLanes;
  constexpr size_t kRows = std::max<size_t>(1, (kLanes == 8 ? 12 : 16) / kVectors);
  uint64_t hits = 0;
  for (size_t first = 0; first < rows.size(); first += kRows) {
    const float* block[kRows];
    Vector sums[kRows][kVectors];
    W2V_UNROLL for (size_t j = 0; j < kRows; ++j) {
      block[j] = rows[std::min(first + j, rows.size() - 1)];
      W2V_UNROLL for (Vector& sum : sums[j]) sum = hn::Zero(kFloats);
    }
    for (size_t k = 0; k < panel.columns.size(); ++k) {
      W2V_UNROLL for (size_t j = 0; j < kRows; ++j) {
        const Vector u = hn::Set(kFloats, block[j][k]);
        W2V_UNROLL for (size_t v = 0; v < kVectors; ++v) {
          sums[j][v] =
              hn::MulAdd(u, hn::Load(kFloats, &panel.columns[k].values[v * kLanes]), sums[j][v]);
        }
      }
    }
    W2V_UNROLL for (size_t j = 0; j < kRows; ++j) {
      const size_t row = std::min(first + j, rows.size() - 1);
      W2V_UNROLL for (size_t v = 0; v < kVectors; ++v) {
        const Vector score = hn::Set(kFloats, scales[row]) * sums[j][v];
        hn::Store(score, kFloats, &scores[row].values[v * kLanes]);
        const auto above = score > hn::Load(kFloats, &panel.thresholds.values[v * kLanes]);
        hits |= static_cast<uint64_t>(!hn::AllFalse(kFloats, above)) << row;
      }
    }
  }
  return hits;
}

inline void ByteDots(const ByteColumn* columns, std::span<const float> query, float* dots) {
  constexpr size_t kVectors = std::min<size_t>(8, ByteColumn::kRows / kLanes);
  constexpr size_t kColumnsAhead = 32;
  const hn::Rebind<int8_t, Floats> bytes;
  const hn::RebindToSigned<Floats> integers;
  for (size_t first = 0; first < ByteColumn::kRows; first += kVectors * kLanes) {
    Vector sums[kVectors];
    W2V_UNROLL for (Vector& sum : sums) sum = hn::Zero(kFloats);
    for (size_t k = 0; k < query.size(); ++k) {
      __builtin_prefetch(columns + k + kColumnsAhead);
      W2V_UNROLL for (size_t v = 0; v < kVectors; ++v) {
        const auto values =
            hn::PromoteTo(integers, hn::Load(bytes, &columns[k].values[first + v * kLanes]));
        sums[v] = hn::MulAdd(hn::Set(kFloats, query[k]), hn::ConvertTo(kFloats, values), sums[v]);
      }
    }
    W2V_UNROLL for (size_t v = 0; v < kVectors; ++v)
        hn::StoreU(sums[v], kFloats, dots + first + v * kLanes);
  }
}

}  // namespace w2v::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
