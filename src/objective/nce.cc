#include "objective/nce.h"

#include <cmath>
#include <utility>

#include "base/status.h"

namespace w2v {

float LogChanceInDraws(float log_chance, float draws, float log_draws) {
  const float p = std::exp(log_chance);
  if (p > 0.02F || draws * p > 1) return std::log(-std::expm1(draws * std::log1p(-p)));
  // The same as a series, at a fifth of the cost: with x = -draws * ln(1 - p), it is
  // ln x + ln((1 - e^-x) / x).
  const float x = draws * p * (1 + p * (1.0F / 2 + p * (1.0F / 3)));
  const float log_x = log_draws + log_chance + p * (1.0F / 2 + p * (5.0F / 24));
  return log_x - x / 2 + x * x * (1.0F / 24 - x * x * (1.0F / 2880));
}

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
  for (next_draws_ = 0; next_.size() < noise_words_; ++next_draws_) {
    const WordId word = noise_.Draw(random_);
    if (!taken_[word]) next_.push_back(word);
    taken_[word] = true;
  }
  for (const WordId word : next_) taken_[word] = false;
  fetched_ = 0;
}

void Nce::UseNoise(std::span<const WordId> words, uint64_t draws) {
  draws_ = draws;
  log_draws_ = std::log(static_cast<float>(draws));
  current_.resize(words.size());
  for (size_t k = 0; k < words.size(); ++k) {
    float* row = outputs_.Row(words[k]);
    current_[k] = {row, updater_.StepsOf(row, Side::kOutput), Offset(words[k])};
  }
}

float Nce::Offset(WordId word) const {
  const float log_chance = noise_.LogChance(word);
  // As in TensorFlow, Q is draws * P if no draw was a repeat.
  if (draws_ == current_.size()) return -(log_draws_ + log_chance);
  return -LogChanceInDraws(log_chance, static_cast<float>(draws_), log_draws_);
}

void Nce::Train(Tile& tile, const Targets& targets) {
  constexpr size_t kFetchesPerGroup = 6;
  GroupValues against{};
  for (size_t first = 0; first < targets.words.size(); first += Tile::kMaxOutputs) {
    if (first > 0) updater_.Train(tile);
    const Targets slice = targets.Slice(first, Tile::kMaxOutputs);
    const GroupValues totals = SetTargets(slice, outputs_, tile);
    for (size_t i = 0; i < kGroup; ++i) against[i] -= totals[i];
    for (size_t j = 0; j < slice.words.size(); ++j) tile.offsets[j].fill(Offset(slice.words[j]));
  }
  for (size_t k = 0; k < kFetchesPerGroup && fetched_ < next_.size(); ++k) {
    tile.AddUpcoming(outputs_.Peek(next_[fetched_++]));
  }
  size_t target_count = tile.output_count;
  for (const auto [row, steps, offset] : current_) {
    if (tile.output_count == Tile::kMaxOutputs)
      updater_.Train(tile, std::exchange(target_count, 0));
    const size_t j = tile.output_count++;
    tile.outputs[j] = row;
    tile.output_steps[j] = steps;
    tile.weights[j] = against;
    tile.offsets[j].fill(offset);
  }
  updater_.Train(tile, target_count);
}

template <>
absl::StatusOr<std::unique_ptr<PredictionLoss>> MakeLoss<Loss::kNce>(const LossParts& parts) {
  const auto wanted = static_cast<size_t>(parts.config.recipe.negative);
  const size_t possible = parts.noise->MostDistinct(wanted);
  if (possible < wanted && parts.config.given.negative) {
    return Invalid(
        "-loss nce draws different noise words, and this vocabulary yields only {}; lower "
        "-negative",
        possible);
  }
  return std::make_unique<Nce>(parts.model[kOutputs], *parts.noise, possible, parts.updater);
}

}  // namespace w2v
