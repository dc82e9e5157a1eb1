#include "objective/subword_rows.h"

#include <algorithm>
#include <bit>

namespace w2v {

SubwordRows::SubwordRows(const Source& source, size_t span, Updater& updater)
    : source_(source),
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
    __builtin_prefetch(source_.lists[word_at(end_ + 2 * kGroup)].data());
    const WordId upcoming = word_at(end_ + kGroup);
    PrefetchRow(source_.words.Peek(upcoming), updater_.width());
    for (const uint32_t row : source_.lists[upcoming])
      PrefetchRow(source_.ngrams.Peek(row), updater_.width());
    Compose(word_at(end_), end_);
  }
}

void SubwordRows::CloseAll() {
  for (; begin_ < end_; ++begin_) Close(begin_);
}

void SubwordRows::Compose(WordId word, size_t place) {
  words_[place & mask_] = word;
  rows_.assign(1, source_.words.Row(word));
  for (const uint32_t row : source_.lists[word]) rows_.push_back(source_.ngrams.Row(row));
  updater_.kernels().mean(rows_, updater_.width(), Mean(place));
  std::fill_n(Steps(place), slots_.stride(), 0.0F);
}

void SubwordRows::Close(size_t place) {
  if (!updater_.learning()) return;
  rows_.clear();
  const auto add = [&](const Replica& matrix, const std::vector<bool>* frozen, size_t row) {
    if (frozen == nullptr || !(*frozen)[row])
      rows_.push_back(updater_.StepsOf(matrix.Row(row), Side::kInput));
  };
  const WordId word = words_[place & mask_];
  add(source_.words, source_.frozen_words, word);
  for (const uint32_t row : source_.lists[word]) add(source_.ngrams, source_.frozen_ngrams, row);
  updater_.kernels().add_to_each(Steps(place), rows_, updater_.width());
}

}  // namespace w2v
