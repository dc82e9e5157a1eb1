#include "corpus/segmenter.h"

#include <stdexcept>

#include <unicode/utext.h>

#include "base/unicode.h"

namespace w2v {

Segmenter::Segmenter() {
  UErrorCode error = U_ZERO_ERROR;
  breaks_.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), error));
  if (U_FAILURE(error) != 0) throw std::runtime_error("ICU has no word rules");
}

void Segmenter::SetText(std::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  UText source = UTEXT_INITIALIZER;
  // The iterator makes its own view of the bytes.
  breaks_->setText(utext_openUTF8(&source, text.data(), static_cast<int64_t>(text.size()), &error),
                   error);
  utext_close(&source);
}

void Segmenter::AddWords(std::string_view text, std::vector<std::string>& words) {
  SetText(text);
  for (int32_t begin = 0, end = 0; (end = breaks_->next()) != UBRK_DONE; begin = end) {
    if (breaks_->getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
    words.push_back(FoldCase(text.substr(begin, end - begin)));
  }
}

size_t Segmenter::FirstBoundary(std::string_view text) {
  SetText(text);
  return text.empty() ? 0 : breaks_->next();
}

size_t Segmenter::LastBoundary(std::string_view text) {
  constexpr int kMostWordsBack = 256;
  SetText(text);
  const int32_t last = breaks_->preceding(static_cast<int32_t>(text.size() - kMargin));
  for (int32_t at = last, back = 0; at > 0 && back < kMostWordsBack;
       at = breaks_->previous(), ++back) {
    if (breaks_->getRuleStatus() < UBRK_WORD_NONE_LIMIT) return at;
  }
  return last;
}

}  // namespace w2v
