#include "objective/architecture.h"

#include <algorithm>
#include <array>

namespace w2v {
namespace {

// Rows are fetched this many words before they are needed, about the time that memory takes.
constexpr size_t kLookAhead = 2 * kGroup;

// A group of words. Past the end of the passage any word will do, since it gets no weight.
std::array<WordId, kGroup> WordsFrom(const Passage& passage, size_t position) {
  std::array<WordId, kGroup> words{};
  for (WordId& word : words) word = passage.words[std::min(position++, passage.words.size() - 1)];
  return words;
}

// A group of words to fetch the rows of, or what is left of the passage.
std::span<const WordId> Upcoming(const Passage& passage, size_t position) {
  const auto rest = std::span(passage.words).subspan(std::min(position, passage.words.size()));
  return rest.first(std::min(kGroup, rest.size()));
}

}  // namespace

float SkipGram::Train(const Passage& passage, size_t position, Random& random,
                      const Losses& losses) {
  Band band = window_.Around(passage, position, random);
  if (band.total_weight == 0) return 0;
  window_.Cap(passage, position, band);
  if (subwords_) {
    subwords_->Open(passage, position, position + kGroup);
    for (size_t i = 0; i < kGroup; ++i) {
      tile_.inputs[i] = subwords_->Mean(position + i);
      tile_.input_steps[i] = subwords_->Steps(position + i);
    }
  } else {
    for (size_t i = 0; const WordId word : WordsFrom(passage, position)) {
      float* row = inputs_.Row(word);
      tile_.inputs[i] = row;
      tile_.input_rates[i] = RateOf(word);
      tile_.input_steps[i++] = StepsOf(inputs_, word, row);
    }
    for (const WordId word : Upcoming(passage, position + kLookAhead))
      tile_.AddUpcoming(inputs_.Peek(word));
  }
  const auto upcoming = Upcoming(passage, band.end + kLookAhead - kGroup);
  for (const auto& loss : losses) loss->Train(tile_, {band.words, band.weights, upcoming});
  return band.total_weight;
}

float Cbow::Train(const Passage& passage, size_t position, Random& random, const Losses& losses) {
  Band band = window_.Around(passage, position, random);
  if (band.total_weight == 0 && !has_documents()) return 0;
  if (subwords_) subwords_->Open(passage, band.end - band.words.size(), band.end);
  GroupValues counts{};
  DrawWindows(band, random, counts);
  if (has_documents()) AddDocuments(passage, position, counts);
  GroupValues scales{};
  for (size_t i = 0; i < kGroup; ++i) scales[i] = 1 / std::max(counts[i], 1.0F);
  for (GroupValues& of_row : shares_) {
    GroupValues shares = of_row;
    for (size_t i = 0; i < kGroup; ++i) shares[i] *= scales[i];
    of_row = shares;
  }
  std::fill_n(scratch_[0].data(), scratch_.rows() * scratch_.stride(), 0.0F);

  GroupRows means{};
  ConstGroupRows steps{};
  std::array<GroupValues, kGroup> own_centre{};
  float predictions = 0;
  // The band's weights are chances here, so repeats lower the weight of the predictions instead.
  window_.Cap(passage, position, band);
  for (size_t i = 0; i < kGroup; ++i) {
    tile_.inputs[i] = means[i] = scratch_[i].data();
    steps[i] = tile_.input_steps[i] = scratch_[kGroup + i].data();
    predictions += own_centre[i][i] = band.scale * std::min(counts[i], 1.0F);
  }
  for (const WordId word : Upcoming(passage, band.end + kLookAhead - kGroup))
    tile_.AddUpcoming(inputs_.Peek(word));
  const auto centres = WordsFrom(passage, position);
  const auto upcoming = Upcoming(passage, position + kLookAhead);

  updater_.kernels().gather(means, context_, updater_.width(), shares_.data());
  for (const auto& loss : losses) loss->Train(tile_, {centres, own_centre.data(), upcoming});
  if (updater_.learning()) Spread(band, steps);
  return predictions;
}

// As in word2vec.c, each row of the window gets the mean's whole step, not its share of it.
void Cbow::Spread(const Band& band, const ConstGroupRows& steps) {
  const size_t words = context_.size() - context_documents_.size();
  for (size_t j = 0; j < words && updater_.moves_words(); ++j) {
    const size_t place = context_places_[j];
    const WordId word = band.words[place];
    const float rate = RateOf(word);
    for (float& share : members_[j]) share *= rate;
    context_[j] = subwords_ ? subwords_->Steps(band.end - band.words.size() + place)
                            : StepsOf(inputs_, word, context_[j]);
  }
  for (size_t j = words; const WordId document : context_documents_) {
    context_[j] = StepsOf(documents(), document, context_[j]);
    ++j;
  }
  const size_t first = updater_.moves_words() ? 0 : words;
  updater_.kernels().scatter(steps, std::span(context_).subspan(first), updater_.width(),
                             members_.data() + first);
}

void Cbow::AddDocuments(const Passage& passage, size_t position, GroupValues& counts) {
  context_documents_.clear();
  const size_t end = std::min(position + kGroup, passage.end);
  for (size_t place = position; place < end;) {
    const size_t first = place;
    GroupValues members{};
    for (; place < end && passage.lines[place] == passage.lines[first]; ++place)
      members[place - position] = 1;
    for (const WordId document : passage.DocumentsAt(first)) {
      context_documents_.push_back(document);
      context_.push_back(documents().Row(document));
      members_.push_back(members);
      shares_.push_back(members);
      for (size_t i = 0; i < kGroup; ++i) counts[i] += members[i];
    }
  }
}

void Cbow::DrawWindows(const Band& band, Random& random, GroupValues& counts) {
  // One uniform number stands for a radius: it takes in the words whose chance it lifts to 1.
  constexpr float kUnderOne = 0.999999F;
  GroupValues lifts{};
  for (float& lift : lifts) lift = kUnderOne * random.Unit();
  context_.resize(band.words.size());
  context_places_.resize(band.words.size());
  members_.resize(band.words.size());
  GroupValues sums{};
  size_t used = 0;
  for (size_t j = 0; j < band.words.size(); ++j) {
    GroupValues members = band.weights[j];
    for (size_t i = 0; i < kGroup; ++i) {
      members[i] = static_cast<float>(static_cast<int>(members[i] + lifts[i]));
      sums[i] += members[i];
    }
    context_places_[used] = j;
    context_[used] = inputs_.Row(band.words[j]);
    members_[used] = members;
    used += static_cast<size_t>((members[0] + members[1]) + (members[2] + members[3]) > 0);
  }
  counts = sums;
  context_.resize(used);
  members_.resize(used);
  shares_ = members_;
  if (subwords_) {
    // As in fastText, the mean is of all the rows, so a word counts for as many as it has.
    counts = {};
    for (size_t j = 0; j < used; ++j) {
      context_[j] = subwords_->Mean(band.end - band.words.size() + context_places_[j]);
      const float parts = subwords_->Parts(band.words[context_places_[j]]);
      for (size_t i = 0; i < kGroup; ++i) counts[i] += shares_[j][i] *= parts;
    }
  }
}

}  // namespace w2v
