#include "objective/architecture.h"

#include <algorithm>
#include <array>

namespace w2v {
namespace {

// Rows are fetched this many words before they are needed, about the time that memory takes.
constexpr size_t kLookAhead = 2 * kGroup;

// Past the end of the passage, any word will do: it gets no weight.
WordId WordAt(const Passage& passage, size_t position) {
  return passage.words[std::min(position, passage.words.size() - 1)];
}

}  // namespace

void SkipGram::Train(const Passage& passage, size_t position, Random& /*random*/,
                     NegativeSampling& loss, LossTotal* measured) {
  const Band band = window_.Around(passage, position);
  const size_t band_end = band.first + band.words.size();
  tile_.upcoming_count = 0;
  for (size_t i = 0; i < kGroup; ++i) {
    tile_.inputs[i] = tile_.input_steps[i] = rows_.InputRow(WordAt(passage, position + i));
    tile_.AddUpcoming(rows_.InputRow(WordAt(passage, position + kLookAhead + i)));
    tile_.AddUpcoming(rows_.OutputRow(WordAt(passage, band_end + kLookAhead - kGroup + i)));
  }
  loss.Train(tile_, {band.words, band.weights}, measured);
}

void Cbow::Train(const Passage& passage, size_t position, Random& random, NegativeSampling& loss,
                 LossTotal* measured) {
  const Band band = window_.Around(passage, position);
  const GroupValues counts = DrawWindows(band, random);
  const size_t band_end = band.first + band.words.size();
  std::fill_n(scratch_[0].data(), kScratchRows * scratch_.stride(), 0.0F);

  GroupRows means{};
  ConstGroupRows steps{};
  std::array<WordId, kGroup> centres{};
  std::array<GroupValues, kGroup> own_centre{};
  tile_.upcoming_count = 0;
  for (size_t i = 0; i < kGroup; ++i) {
    tile_.inputs[i] = means[i] = scratch_[i].data();
    steps[i] = tile_.input_steps[i] = scratch_[kGroup + i].data();
    centres[i] = WordAt(passage, position + i);
    own_centre[i][i] = std::min(counts[i], 1.0F);
    tile_.AddUpcoming(rows_.OutputRow(WordAt(passage, position + kLookAhead + i)));
    tile_.AddUpcoming(rows_.InputRow(WordAt(passage, band_end + kLookAhead - kGroup + i)));
  }

  kernels_.gather(means, context_, rows_.size(), shares_.data());
  loss.Train(tile_, {centres, own_centre.data()}, measured);
  // As in word2vec.c, each word of the window gets the mean's whole step, not its share of it.
  kernels_.scatter(steps, context_, rows_.size(), members_.data());
}

GroupValues Cbow::DrawWindows(const Band& band, Random& random) {
  // One uniform number stands for a radius: it takes in the words whose chance it lifts to 1.
  constexpr float kUnderOne = 0.999999F;
  GroupValues lifts{};
  for (float& lift : lifts) lift = kUnderOne * random.Unit();
  context_.resize(band.words.size());
  members_.resize(band.words.size());
  GroupValues counts{};
  size_t used = 0;
  for (size_t j = 0; j < band.words.size(); ++j) {
    GroupValues members = band.weights[j];
    for (size_t i = 0; i < kGroup; ++i) {
      members[i] = static_cast<float>(static_cast<int>(members[i] + lifts[i]));
      counts[i] += members[i];
    }
    context_[used] = rows_.InputRow(band.words[j]);
    members_[used] = members;
    used += static_cast<size_t>((members[0] + members[1]) + (members[2] + members[3]) > 0);
  }
  context_.resize(used);

  GroupValues scales{};
  for (size_t i = 0; i < kGroup; ++i) scales[i] = 1 / std::max(counts[i], 1.0F);
  shares_.resize(band.words.size());
  for (size_t j = 0; j < used; ++j) {
    GroupValues shares = members_[j];
    for (size_t i = 0; i < kGroup; ++i) shares[i] *= scales[i];
    shares_[j] = shares;
  }
  return counts;
}

}  // namespace w2v
