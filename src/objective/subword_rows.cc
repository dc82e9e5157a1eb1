#include "objective/subword_rows.h"

#include <algorithm>
#include <bit>

namespace w2v {

SubwordRows::SubwordRows(const Replica& words, const Replica& ngrams, const NgramLists& lists,
                         size_t span, Updater& updater)
    : own_rows_(words),
      ngrams_(ngrams),
      lists_(lists),
      updater_(updater),
      mask_(std::bit_ceil(span) - 1),
      slots_(Matrix::Zeros(2 * (mask_ + 1), updater.width()).value()),
      words_(mask_ + 1) {}

void SubwordRows::Open(const Passage& passage, size_t begin, size_t end) {
  for (; begin_ < std::min(begin, end_); ++begin_) Close(begin_);
  if (begin_ == end_) begin_ = end_ = begin;
  const auto word_at = [&](size_t place) {
    return passage.words[std::min(place, passage.words.size() - 1)];
  };
  for (; end_ < end; ++end_) {
    __builtin_prefetch(lists_[word_at(end_ + 2 * kGroup)].data());
    const WordId upcoming = word_at(end_ + kGroup);
    PrefetchRow(own_rows_.Peek(upcoming), updater_.width());
    for (const uint32_t row : lists_[upcoming]) PrefetchRow(ngrams_.Peek(row), updater_.width());
    Compose(word_at(end_), end_);
  }
}

void SubwordRows::CloseAll() {
  for (; begin_ < end_; ++begin_) Close(begin_);
}

void SubwordRows::Compose(WordId word, size_t place) {
  words_[place & mask_] = word;
  rows_.assign(1, own_rows_.Row(word));
  for (const uint32_t row : lists_[word]) rows_.push_back(ngrams_.Row(row));
  updater_.kernels().mean(rows_, updater_.width(), Mean(place));
  std::fill_n(Steps(place), slots_.stride(), 0.0F);
}

void SubwordRows::Close(size_t place) {
  if (!updater_.learning()) return;
  rows_.clear();
  const auto add = [&](const Replica& table, size_t row) {
    if (!table.frozen(row)) rows_.push_back(updater_.StepsOf(table.Row(row), Side::kInput));
  };
  const WordId word = words_[place & mask_];
  add(own_rows_, word);
  for (const uint32_t row : lists_[word]) add(ngrams_, row);
  updater_.kernels().add_to_each(Steps(place), rows_, updater_.width());
}

}  // namespace w2v
