#include "objective/subword_rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace w2v {

SubwordRows::SubwordRows(const Replica& words, const Replica& ngrams, const NgramLists& lists,
                         size_t span, Updater& updater, const Tuning& tuning)
    : own_rows_(words),
      ngrams_(ngrams),
      lists_(lists),
      updater_(updater),
      mask_(std::bit_ceil(span) - 1),
      slots_(Matrix::Zeros(2 * (mask_ + 1), updater.width()).value()),
      words_(mask_ + 1),
      // A kept mean takes its steps whole, so all its rows must do the same.
      most_uses_(updater.batched() || words.has_frozen() || ngrams.has_frozen()
                     ? 1
                     : tuning.most_uses_of_mean),
      kept_(most_uses_ > 1 ? std::bit_ceil<size_t>(tuning.kept_means) : 1),
      kept_rows_(Matrix::Zeros(2 * kept_.size(), updater.width()).value()) {}

void SubwordRows::Open(const Passage& passage, size_t begin, size_t end) {
  for (; begin_ < std::min(begin, end_); ++begin_) Close(begin_);
  if (begin_ == end_) begin_ = end_ = begin;
  const auto word_at = [&](size_t place) {
    return passage.words[std::min(place, passage.words.size() - 1)];
  };
  for (; end_ < end; ++end_) {
    __builtin_prefetch(lists_[word_at(end_ + 2 * kGroup)].data());
    const WordId upcoming = word_at(end_ + kGroup);
    PrefetchRow(kept_rows_[2 * SlotOf(upcoming)].data(), 2 * kept_rows_.stride());
    if (!IsKept(upcoming)) {
      PrefetchRow(own_rows_.Peek(upcoming), updater_.width());
      for (const uint32_t row : lists_[upcoming]) PrefetchRow(ngrams_.Peek(row), updater_.width());
    }
    Compose(word_at(end_), end_);
  }
}

void SubwordRows::CloseAll() {
  for (; begin_ < end_; ++begin_) Close(begin_);
  for (const size_t slot : used_slots_) Release(slot);
  used_slots_.clear();
}

void SubwordRows::Compose(WordId word, size_t place) {
  words_[place & mask_] = word;
  std::fill_n(Steps(place), slots_.stride(), 0.0F);
  const size_t slot = SlotOf(word);
  float* const mean = kept_rows_[2 * slot].data();
  if (!IsKept(word)) {
    Release(slot);
    rows_.assign(1, own_rows_.Row(word));
    for (const uint32_t row : lists_[word]) rows_.push_back(ngrams_.Row(row));
    updater_.kernels().mean(rows_, updater_.width(), mean);
    kept_[slot] = {.word = word, .valid = most_uses_ > 1};
    used_slots_.push_back(slot);
  }
  std::copy_n(mean, slots_.stride(), Mean(place));
}

void SubwordRows::Close(size_t place) {
  if (!updater_.moves_words()) return;
  const WordId word = words_[place & mask_];
  if (!IsKept(word)) return GiveSteps(word, Steps(place));
  const size_t slot = SlotOf(word);
  const std::array rows = {kept_rows_[2 * slot].data(), kept_rows_[2 * slot + 1].data()};
  // A word's first steps go straight to its rows, which are still in the cache. Most rare words
  // get no others.
  const bool first = kept_[slot].uses++ == 0;
  if (first) GiveSteps(word, Steps(place));
  updater_.kernels().add_to_each(Steps(place), std::span(rows).first(first ? 1 : 2),
                                 updater_.width());
  if (kept_[slot].uses == most_uses_) Release(slot);
}

void SubwordRows::Release(size_t slot) {
  const Kept kept = std::exchange(kept_[slot], {});
  if (kept.uses < 2) return;
  float* const steps = kept_rows_[2 * slot + 1].data();
  GiveSteps(kept.word, steps);
  std::fill_n(steps, kept_rows_.stride(), 0.0F);
}

void SubwordRows::GiveSteps(WordId word, const float* steps) {
  rows_.clear();
  const auto add = [&](const Replica& table, size_t row) {
    if (!table.frozen(row)) rows_.push_back(updater_.StepsOf(table.Row(row), Side::kInput));
  };
  add(own_rows_, word);
  for (const uint32_t row : lists_[word]) add(ngrams_, row);
  updater_.kernels().add_to_each(steps, rows_, updater_.width());
}

}  // namespace w2v
