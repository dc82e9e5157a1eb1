#include "train/schedule.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "train/chunk_order.h"

namespace w2v {

Schedule::Schedule(const Chunking& work, size_t lanes, const Config& config, const Cursor& start)
    : work_(work),
      lanes_(lanes),
      epochs_(config.recipe.epochs),
      first_rate_(config.recipe.first_rate),
      last_rate_(config.recipe.last_rate),
      max_steps_(config.options.max_steps),
      position_(start.position),
      steps_(start.steps) {
  if (config.options.shuffle) shuffle_seed_ = config.options.seed;
  if (position_.work.items != work.items) {
    // The run is new, or had another share of the text.
    const auto done =
        static_cast<uint64_t>(start.fraction * static_cast<double>(epochs_ * work.chunks()));
    position_ = {static_cast<int64_t>(done / work.chunks()), done % work.chunks(), work, lanes};
  }
  OrderEpoch();
}

void Schedule::OrderEpoch() {
  if (position_.chunks_done == 0) position_ = {position_.epoch, 0, work_, lanes_};
  order_ = ChunkOrder{shuffle_seed_, position_.lanes}.Of(position_.work.chunks(), position_.epoch);
}

bool Schedule::NextIsWithin(double share) const {
  const uint64_t done = position_.epoch * order_.size() + position_.chunks_done;
  return static_cast<double>(done + 1) / static_cast<double>(epochs_ * order_.size()) <= share;
}

Assignment Schedule::Next() {
  auto& [epoch, done, work, lanes] = position_;
  const auto [begin, end] = work[done];
  const Assignment next{epoch, order_[done], work,
                        static_cast<float>(Rate(epoch * work.items + (begin + end) / 2))};
  if (++done == order_.size()) {
    position_ = {epoch + 1};
    OrderEpoch();
  }
  return next;
}

uint64_t Schedule::ItemsDoneInEpoch() const {
  uint64_t items = 0;
  for (const size_t chunk : std::span(order_).first(position_.chunks_done))
    items += position_.work[chunk].end - position_.work[chunk].begin;
  return items;
}

double Schedule::ShareOf(uint64_t items) const {
  return static_cast<double>(items) / static_cast<double>(epochs_) /
         static_cast<double>(work_.items);
}

double Schedule::Rate(uint64_t items) const {
  return std::lerp(first_rate_, last_rate_, ShareOf(items));
}

double Schedule::Fraction(uint64_t items) const {
  if (max_steps_ == 0) return ShareOf(items);
  return std::clamp(static_cast<double>(steps_) / static_cast<double>(max_steps_), ShareOf(items),
                    1.0);
}

Cursor Schedule::cursor() const {
  if (finished()) return {1, position_, steps_};
  const uint64_t items =
      position_.epoch * work_.items + position_.work[position_.chunks_done].begin;
  return {std::min(Fraction(items), std::nextafter(1.0, 0.0)), position_, steps_};
}

}  // namespace w2v
