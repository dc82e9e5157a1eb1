#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/row_pool.h"
#include "kernel/kernels.h"
#include "model/row_layout.h"
#include "options/tuning.h"
#include "w2v/matrix.h"

namespace w2v {

// A sum of losses, and the weight of the predictions that they come from.
struct LossTotal {
  double loss = 0;
  double weight = 0;

  void operator+=(const LossTotal& more) {
    loss += more.loss;
    weight += more.weight;
  }
  double Mean() const {
    return weight > 0 ? loss / weight : std::numeric_limits<double>::quiet_NaN();
  }
};

// Turns tiles into changes of rows. Unbatched, each tile moves its rows at once. Batched, the rows
// stay as they are while each one's steps are summed, and the optimizer moves them at the end.
class Updater {
 public:
  Updater(const RowLayout& layout, bool batched, const Tuning& tuning = {})
      : layout_(layout),
        batched_(batched),
        most_step_(static_cast<float>(tuning.most_batch_step)) {}

  const Kernels& kernels() const { return kernels_; }
  size_t width() const { return layout_.width(); }

  void set_rate(float rate) { rate_ = rate; }
  // While this is not null, each tile's loss is added to it.
  void set_measured(double* loss) { measured_ = loss; }
  bool measuring() const { return measured_ != nullptr; }
  bool learning() const { return learning_; }
  // From now on, tiles are only measured.
  void StopLearning() { learning_ = false; }
  bool batched() const { return batched_; }
  // From now on, the rows of words and outputs stay as they are. Only documents learn.
  void FreezeModel() { frozen_ = true; }
  bool moves_words() const { return learning_ && !frozen_; }

  // Where a row's steps go.
  float* StepsOf(float* row, Side side) {
    if (!batched_) return row;
    Slot& slot = SlotFor(row, side);
    if (side == Side::kInput) slot.load += kInputLoad;
    return slot.sum;
  }

  // Also empties the tile's outputs and upcoming rows. Only the first `unknown` outputs need
  // their StepsOf looked up; the caller has set the others'.
  void Train(Tile& tile, size_t unknown = Tile::kMaxOutputs) {
    if (measuring()) *measured_ += kernels_.loss(tile, width());
    if (frozen_) {
      kernels_.train_inputs(tile, width(), batched_ ? 1 : rate_);
    } else if (learning_ && batched_) {
      Accumulate(tile, unknown);
    } else if (learning_) {
      kernels_.train(tile, width(), rate_);
    }
    tile.output_count = tile.upcoming_count = 0;
  }

  // `scale` multiplies the batch's loss. With SGD, a row that the batch repeats so often that it
  // would overshoot takes a shorter step.
  void EndBatch(float scale);

 private:
  // What one use of an input row adds to its load: the weight of a default window's pairs.
  static constexpr float kInputLoad = 6;

  struct Slot {
    float* row = nullptr;
    float* sum = nullptr;
    float load = 0;  // About the weight of the cells that the row is in. Only SGD uses it.
  };
  struct Entry {
    Slot* slot;
    Side side;
  };

  // The slot that holds `row`, or the empty one where it belongs.
  Slot& Find(const float* row) {
    size_t at = reinterpret_cast<uintptr_t>(row) * 0x9E3779B97F4A7C15 >> 32;
    while (true) {
      Slot& slot = slots_[at++ & (slots_.size() - 1)];
      if (slot.row == row || slot.row == nullptr) return slot;
    }
  }
  Slot& SlotFor(float* row, Side side) {
    Slot& slot = Find(row);
    return slot.row != nullptr ? slot : Add(slot, row, side);
  }
  Slot& Add(Slot& slot, float* row, Side side);
  void Grow();
  void Accumulate(Tile& tile, size_t unknown);

  RowLayout layout_;
  bool batched_;
  float most_step_;
  bool learning_ = true;
  bool frozen_ = false;
  Kernels kernels_ = BestKernels();
  float rate_ = 0;
  double* measured_ = nullptr;

  std::vector<Entry> entries_;
  // A hash table that is emptied through `entries_`. Clearing and refilling a general one for each
  // batch takes a fifth of the run.
  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  RowPool sums_{width()};  // Zero between batches.
};

}  // namespace w2v
