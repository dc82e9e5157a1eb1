#include "corpus/tokenizer.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace w2v {
namespace {

// Python's str.split, which many loaders use, also splits at the four separator controls.
constexpr std::array<bool, 256> kSeparates = [] {
  std::array<bool, 256> separates{};
  for (const unsigned char byte : std::string_view(" \t\n\v\f\r\x1C\x1D\x1E\x1F")) {
    separates[byte] = true;
  }
  return separates;
}();

constexpr auto kIsSeparator = [](unsigned char byte) { return kSeparates[byte]; };

}  // namespace

const std::vector<std::string_view>& Tokenizer::Split(std::string_view text, size_t begin,
                                                      size_t end) {
  const char* first = text.data() + begin;
  const char* const last = text.data() + end;
  if (begin > 0 && !kIsSeparator(first[-1])) first = std::find_if(first, last, kIsSeparator);

  // Starts and ends of words, in turn. A branch here would be mispredicted once for each word.
  edges_.resize(end - begin + 1);
  const char** const edges = edges_.data();
  size_t count = 0;
  bool in_gap = true;
  for (const char* byte = first; byte < last; ++byte) {
    const bool separates = kIsSeparator(*byte);
    edges[count] = byte;
    count += static_cast<size_t>(separates != in_gap);
    in_gap = separates;
  }
  if (!in_gap) edges[count++] = std::find_if(last, text.end(), kIsSeparator);

  tokens_.clear();
  const auto add_line_end = [&](const char* gap, const char* gap_end) {
    for (; gap < gap_end; ++gap) {
      if (!IsLineEnd(*gap)) continue;
      tokens_.emplace_back(gap, 1);
      return;
    }
  };
  const char* gap = first;
  for (size_t edge = 0; edge < count; edge += 2) {
    add_line_end(gap, edges[edge]);
    tokens_.emplace_back(edges[edge], edges[edge + 1]);
    gap = edges[edge + 1];
  }
  add_line_end(gap, last);
  return tokens_;
}

}  // namespace w2v
