#include "objective/multi_label.h"

#include <algorithm>
#include <cmath>

namespace w2v {
namespace {

// Measuring a group's loss costs about as much as training it, so only a sample is measured.
constexpr size_t kGroupsPerMeasurement = 64;

// By an entry's bits: weight 1 for label 1, and -1 for label 0.
constexpr auto kWeights = [] {
  std::array<GroupValues, 1 << kGroup> weights{};
  for (size_t ones = 0; ones < weights.size(); ++ones) {
    for (size_t i = 0; i < kGroup; ++i) weights[ones][i] = (ones >> i & 1) != 0 ? 1 : -1;
  }
  return weights;
}();

}  // namespace

MultiLabel::MultiLabel(const LabelMatrix& labels, const ModelView& model, const Config& config,
                       Absent absent)
    : labels_(labels),
      word_rows_(model[kInputs]),
      label_rows_(model[kOutputs]),
      layout_(model.layout()),
      absent_(std::move(absent)),
      zeros_per_one_(static_cast<float>(config.recipe.negative)),
      penalty_(
          static_cast<float>(config.recipe.l2 * std::sqrt(static_cast<double>(labels.ones()) /
                                                          static_cast<double>(labels.words())))),
      label_rate_share_(static_cast<float>(config.tuning.label_rate_share)),
      words_(Matrix::Zeros(labels.batches().front().members, layout_.width()).value()),
      word_steps_(Matrix::Zeros(words_.rows(), words_.columns()).value()),
      label_steps_(Matrix::Zeros(kGroup, words_.columns()).value()) {
  for (size_t i = 0; i < kGroup; ++i) tile_.input_steps[i] = label_steps_[i].data();
  absent_.words.resize(labels.words());
  absent_.labels.resize(labels.labels());
}

void MultiLabel::StartBiases(const LabelMatrix& labels, Model& model) {
  const auto start = [&](const std::vector<uint32_t>& ones, Matrix& rows, Side side) {
    for (size_t row = 0; row < ones.size(); ++row) {
      const double share = (ones[row] + 1.0) / std::sqrt(static_cast<double>(labels.ones()));
      rows[row][model.layout.BiasColumn(side)] = static_cast<float>(std::log(share));
    }
  };
  start(labels.ones_of_word(), model[kInputs], Side::kInput);
  start(labels.ones_of_label(), model[kOutputs], Side::kOutput);
}

void MultiLabel::StartBatch(size_t batch, float scale, float rate) {
  batch_ = batch;
  scale_ = scale;
  rate_ = rate;
  group_ = entry_ = 0;
  last_one_.assign(labels_.batches()[batch].members, 0);
  for (size_t member = 0; member < last_one_.size(); ++member) {
    const size_t word = labels_.WordOf(batch, member);
    std::copy_n(word_rows_.Row(word), words_.columns(), words_[member].data());
    if (absent_.words[word]) last_one_[member] = kAbsent;
  }
}

bool MultiLabel::TrainGroup(Random& random, LossTotal& measured) {
  const size_t first = group_ * kGroup;
  if (first >= labels_.labels()) {
    for (size_t member = 0; member < last_one_.size(); ++member) {
      if (last_one_[member] == kAbsent) continue;
      const size_t word = labels_.WordOf(batch_, member);
      float* const row = word_rows_.Row(word);
      Move(Side::kInput, row, word_steps_[member].data(), penalty_, rate_);
      // Its bias may still learn.
      if (word_rows_.frozen(word)) std::copy_n(words_[member].data(), layout_.size, row);
    }
    return false;
  }

  const size_t count = std::min(kGroup, labels_.labels() - first);
  for (size_t i = 0; i < kGroup; ++i) {
    tile_.inputs[i] = label_rows_.Row(first + std::min(i, count - 1));
    present_[i] = i < count && !absent_.labels[first + i] ? 1 : 0;
  }
  if (present_ == GroupValues{}) {
    ++group_;
    return true;
  }
  const bool few_groups = labels_.labels() < kGroup * kGroupsPerMeasurement * kGroupsPerMeasurement;
  measured_ = few_groups || group_ % kGroupsPerMeasurement == kGroupsPerMeasurement / 2
                  ? &measured.loss
                  : nullptr;
  if (measured_ != nullptr) measured.weight += static_cast<double>(count * last_one_.size());
  AddOnes();
  AddZeros(random);
  Flush();
  for (size_t i = 0; i < count; ++i) {
    if (present_[i] == 0) continue;
    Move(Side::kOutput, label_rows_.Row(first + i), label_steps_[i].data(),
         penalty_ / static_cast<float>(labels_.batches().size()), rate_ * label_rate_share_);
  }
  ++group_;
  return true;
}

void MultiLabel::AddOnes() {
  const std::vector<LabelMatrix::Entry>& entries = labels_.batches()[batch_].entries;
  for (; entry_ < entries.size() && entries[entry_].group == group_; ++entry_) {
    const LabelMatrix::Entry entry = entries[entry_];
    last_one_[entry.member] = entry.group + 1;
    Add(entry.member, kWeights[entry.ones]);
  }
}

void MultiLabel::AddZeros(Random& random) {
  // A cell's chance of a one is about this times the ones of its word.
  const size_t first_label = group_ * kGroup + (std::ranges::find(present_, 1) - present_.begin());
  const float density = static_cast<float>(labels_.ones_of_label()[first_label] + 1) /
                        static_cast<float>(labels_.ones());
  for (const auto& [begin, end, mean_ones] : labels_.batches()[batch_].tiers) {
    const float chance = zeros_per_one_ * density * (mean_ones + 1);
    const auto stride =
        zeros_per_one_ == 0 ? 1U : static_cast<uint32_t>(std::clamp(1 / chance, 1.0F, 1e6F));
    GroupValues weights{};
    weights.fill(-static_cast<float>(stride));
    for (size_t member = begin + random.Below(stride); member < end; member += stride) {
      if (last_one_[member] <= group_) Add(member, weights);
    }
  }
}

inline void MultiLabel::Add(size_t member, const GroupValues& weights) {
  GroupValues masked = weights;
  for (size_t i = 0; i < kGroup; ++i) masked[i] *= present_[i];
  const size_t j = tile_.output_count++;
  tile_.outputs[j] = words_[member].data();
  tile_.output_steps[j] = word_steps_[member].data();
  tile_.weights[j] = masked;
  if (tile_.output_count == Tile::kMaxOutputs) Flush();
}

void MultiLabel::Move(Side side, float* row, float* step, float penalty, float rate) {
  for (size_t k = 0; k < layout_.size; ++k) step[k] -= penalty * row[k];
  layout_.Apply(kernels_, side, row, step, scale_, rate);
}

void MultiLabel::Flush() {
  if (measured_ != nullptr) *measured_ += kernels_.loss(tile_, words_.columns());
  kernels_.accumulate(tile_, words_.columns());
  tile_.output_count = 0;
}

}  // namespace w2v
