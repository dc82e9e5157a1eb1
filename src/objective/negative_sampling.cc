#include "objective/negative_sampling.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace w2v {
namespace {

// The kernel takes rows in pairs, so an odd one costs as much as two.
constexpr size_t kBlockRows = 2;
// A noise row is fetched this many groups before its first.
constexpr size_t kNoiseLookAhead = 2;

}  // namespace

// Tuning gives the reasons for these limits.
NegativeSampling::Sharing::Sharing(const Config& config) {
  const Tuning& tuning = config.tuning;
  const Recipe& recipe = config.recipe;
  apart = recipe.cbow && recipe.epochs > tuning.most_cbow_epochs_with_shared_noise;
  if (apart) return;
  life = static_cast<uint32_t>(recipe.ngrams ? tuning.noise_life_with_subwords : tuning.noise_life);
  if (config.options.documents) life = static_cast<uint32_t>(tuning.noise_life_with_documents);
  double weight = recipe.ngrams ? tuning.most_noise_weight_with_subwords : tuning.most_noise_weight;
  if (!recipe.batched) weight = std::clamp(tuning.most_noise_step / recipe.first_rate, 1.0, weight);
  most_weight = static_cast<float>(weight);
}

NegativeSampling::NegativeSampling(const LossParts& parts)
    : outputs_(parts.model[kOutputs]),
      noise_(*parts.noise),
      negative_(static_cast<float>(parts.config.recipe.negative)),
      sharing_(parts.config),
      tuning_(parts.config.tuning),
      updater_(parts.updater) {}

void NegativeSampling::StartChunk(const Random& random) {
  random_ = random;
  next_ = routed_ = end_ = next_input_ = 0;
}

void NegativeSampling::Train(Tile& tile, const Targets& targets) {
  // Making a slice of the whole would take a hundredth of the run.
  if (targets.words.size() <= Tile::kMaxOutputs) return TrainSlice(tile, targets);
  for (size_t first = 0; first < targets.words.size(); first += Tile::kMaxOutputs) {
    TrainSlice(tile, targets.Slice(first, Tile::kMaxOutputs));
  }
}

void NegativeSampling::TrainSlice(Tile& tile, const Targets& targets) {
  const GroupValues totals = SetTargets(targets, outputs_, tile);
  ++stamp_;
  for (const WordId word : targets.words) may_be_target_[word % may_be_target_.size()] = stamp_;
  const float heaviest = std::ranges::max(totals);
  if (heaviest == 0) {
    tile.output_count = tile.upcoming_count = 0;
    return;
  }
  if (targets.words.size() != shape_.targets || heaviest != shape_.heaviest)
    shape_ = ShapeFor(targets.words.size(), heaviest);
  const auto [target_count, _, tiles, columns, count, fresh, share] = shape_;

  // Noise words that earlier tiles have just trained would flatter the loss.
  if (updater_.measuring()) next_ = std::min(next_ + count, end_);
  const size_t ahead = count + kNoiseLookAhead * fresh;
  DrawAhead(ahead);
  for (routed_ = std::max(routed_, next_); routed_ < next_ + count; ++routed_)
    drawn_rows_[routed_] = outputs_.Row(drawn_[routed_]);

  size_t upcoming = next_ + ahead - fresh;
  Chunking::Range noise{next_, next_};
  for (size_t index = 0; index < tiles; ++index) {
    // Each tile takes its share of the targets. If one had them all, the inputs would swing there
    // and back.
    if (tiles > 1) {
      const size_t first = target_count * index / tiles;
      const size_t length = target_count * (index + 1) / tiles - first;
      SetTargets({targets.words.subspan(first, length), targets.weights + first}, outputs_, tile);
    }
    noise = {noise.end, noise.end + columns - tile.output_count};
    AddNoise(tile, noise, targets, totals, share);
    while (upcoming < next_ + ahead && tile.upcoming_count < columns) {
      tile.AddUpcoming(outputs_.Peek(drawn_[upcoming++]));
    }
    updater_.Train(tile);
  }
  next_ += fresh;
}

NegativeSampling::Shape NegativeSampling::ShapeFor(size_t targets, float heaviest) const {
  const float wanted =
      negative_ * std::max(static_cast<float>(tuning_.fewest_noise_words_per_negative),
                           heaviest / sharing_.most_weight * (sharing_.apart ? kGroup : 1));
  // Not quite a ceiling, or the rounding errors in `heaviest` could add a block.
  const size_t noise =
      std::max<int64_t>(tuning_.fewest_noise_words, static_cast<int>(wanted + 0.9F));
  const size_t blocks =
      DivideUp(std::max<size_t>(tuning_.fewest_tile_rows, targets + noise), kBlockRows);
  const size_t most_blocks =
      std::min<size_t>(tuning_.most_tile_rows, Tile::kMaxOutputs) / kBlockRows;
  const size_t tiles = blocks <= most_blocks ? 1 : DivideUp(blocks, most_blocks);
  const size_t columns = (tiles == 1 ? blocks : DivideUp(blocks, tiles)) * kBlockRows;
  const size_t count = tiles * columns - targets;
  return {targets,
          heaviest,
          tiles,
          columns,
          count,
          std::max<uint32_t>(1, static_cast<uint32_t>(count) / sharing_.life),
          negative_ / static_cast<float>(count)};
}

inline void NegativeSampling::AddNoise(Tile& tile, Chunking::Range noise, const Targets& targets,
                                       const GroupValues& totals, float share) {
  GroupValues weights{};
  for (size_t i = 0; i < kGroup; ++i) weights[i] = -totals[i] * share;

  size_t column = tile.output_count;
  for (size_t k = noise.begin; k < noise.end; ++k, ++column) {
    tile.outputs[column] = drawn_rows_[k];
    tile.weights[column] = weights;
    if (may_be_target_[drawn_[k] % may_be_target_.size()] != stamp_) continue;
    // As in word2vec.c, a word is not noise for a prediction of itself.
    for (size_t j = 0; j < targets.words.size(); ++j) {
      if (targets.words[j] != drawn_[k]) continue;
      for (size_t i = 0; i < kGroup; ++i) tile.weights[column][i] += targets.weights[j][i] * share;
    }
  }
  // A word that holds much of the noise, as padding does, fills many columns and would overshoot.
  const auto most = static_cast<float>(tuning_.most_weight_on_noise_row);
  const float total =
      -std::reduce(weights.begin(), weights.end()) * static_cast<float>(noise.end - noise.begin);
  if (total * noise_.highest_chance() > most) [[unlikely]] {
    for (size_t k = noise.begin, j = tile.output_count; k < noise.end; ++k, ++j) {
      const float scale = most / (total * std::exp(noise_.LogChance(drawn_[k])));
      for (float& weight : tile.weights[j]) weight *= std::min(1.0F, scale);
    }
  }
  for (size_t j = tile.output_count; sharing_.apart && j < column; ++j) {
    const size_t input = next_input_++ % kGroup;
    const float weight = kGroup * tile.weights[j][input];
    tile.weights[j] = {};
    tile.weights[j][input] = weight;
  }
  tile.output_count = column;
}

inline void NegativeSampling::DrawAhead(size_t needed) {
  constexpr size_t kSpare = 256;
  if (next_ + needed > drawn_.size()) {
    std::ranges::shift_left(drawn_, static_cast<ptrdiff_t>(next_));
    end_ -= next_;
    next_ = routed_ = 0;
    drawn_.resize(std::max(drawn_.size(), needed + kSpare));
    drawn_rows_.resize(drawn_.size());
  }
  while (end_ < next_ + needed) drawn_[end_++] = noise_.Draw(random_);
}

template <>
absl::StatusOr<std::unique_ptr<PredictionLoss>> MakeLoss<Loss::kNegativeSampling>(
    const LossParts& parts) {
  return std::make_unique<NegativeSampling>(parts);
}

}  // namespace w2v
