#include "corpus/alignment.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"

namespace w2v {
namespace {

// For the line that has `index` others before it, not counting blank ones, and starts at `first`.
std::string DescribeLine(const AlignedText& file, size_t index, size_t first) {
  if (first == file.tokens.size()) return Format("{} has ended", file.name);
  LineReader lines(file.text);
  for (size_t line = 0; line <= index; ++line) lines.Next();
  const auto rest = file.tokens.subspan(first + 1);
  const auto length = 1 + (std::ranges::find_if(rest, &Token::starts_line) - rest.begin());
  return Format("line {} of {} has {}", lines.number(), file.name, length);
}

}  // namespace

absl::Status CheckAligned(const AlignedText& words, const AlignedText& labels) {
  size_t line = 0;
  size_t line_start = 0;
  for (size_t place = 1; place <= std::min(words.tokens.size(), labels.tokens.size()); ++place) {
    const bool words_end = place == words.tokens.size();
    const bool labels_end = place == labels.tokens.size();
    const bool words_break = words_end || words.tokens[place].starts_line();
    const bool labels_break = labels_end || labels.tokens[place].starts_line();
    if (words_break && labels_break) {
      ++line;
      line_start = place;
    }
    if (words_break != labels_break || words_end != labels_end) {
      return Invalid("the labels do not match the corpus's tokens: {}, but {}",
                     DescribeLine(words, line, line_start), DescribeLine(labels, line, line_start));
    }
  }
  return absl::OkStatus();
}

}  // namespace w2v
