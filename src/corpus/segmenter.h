#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <unicode/brkiter.h>

namespace w2v {

// Unicode's word boundaries (UAX 29), in UTF-8.
class Segmenter {
 public:
  // A boundary this near the end of a text may not be one if the text goes on.
  static constexpr size_t kMargin = 64;

  Segmenter();

  // Case-folded, and without punctuation or symbols.
  void AddWords(std::string_view text, std::vector<std::string>& words);

  size_t FirstBoundary(std::string_view text);
  // A late boundary before the margin, or 0. One after punctuation is best, since a dictionary
  // parts Chinese by what lies on both sides.
  size_t LastBoundary(std::string_view text);

 private:
  void SetText(std::string_view text);

  std::unique_ptr<icu::BreakIterator> breaks_;
};

}  // namespace w2v
