#include "objective/nce.h"

#include <cmath>

namespace w2v {

void Nce::StartChunk(const Random& random) {
  random_ = random;
  DrawNext();
}

void Nce::StartBatch() {
  UseNoise(next_, next_draws_);
  DrawNext();
}

void Nce::DrawNext() {
  next_.clear();
  seen_.clear();
  for (next_draws_ = 0; next_.size() < noise_words_; ++next_draws_) {
    const WordId word = noise_.Draw(random_.Next());
    if (seen_.insert(word).second) next_.push_back(word);
  }
  for (const WordId word : next_) PrefetchRow(outputs_.Row(word), updater_.width());
}

void Nce::UseNoise(std::span<const WordId> words, uint64_t draws) {
  draws_ = draws;
  log_draws_ = std::log(static_cast<float>(draws));
  current_.resize(words.size());
  for (size_t k = 0; k < words.size(); ++k)
    current_[k] = {outputs_.Row(words[k]), Offset(words[k])};
}

// -ln Q. If no draw was a repeat Q is draws * P, and otherwise 1 - (1 - P)^draws.
float Nce::Offset(WordId word) const {
  const float log_chance = noise_.LogChance(word);
  if (draws_ == current_.size()) return -(log_draws_ + log_chance);
  return -std::log(-std::expm1(static_cast<float>(draws_) * std::log1p(-std::exp(log_chance))));
}

void Nce::Train(Tile& tile, const Targets& targets) {
  GroupValues against{};
  for (size_t first = 0; first < targets.words.size(); first += Tile::kMaxOutputs) {
    if (first > 0) updater_.Train(tile);
    const Targets slice = targets.Slice(first, Tile::kMaxOutputs);
    const GroupValues totals = SetTargets(slice, outputs_, tile);
    for (size_t i = 0; i < kGroup; ++i) against[i] -= totals[i];
    for (size_t j = 0; j < slice.words.size(); ++j) tile.offsets[j].fill(Offset(slice.words[j]));
  }
  for (const auto [row, offset] : current_) {
    if (tile.output_count == Tile::kMaxOutputs) updater_.Train(tile);
    const size_t j = tile.output_count++;
    tile.outputs[j] = row;
    tile.weights[j] = against;
    tile.offsets[j].fill(offset);
  }
  updater_.Train(tile);
}

}  // namespace w2v
