#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace w2v {

// word2vec.c's name for a line break. A text that spells it out has one there.
inline constexpr std::string_view kLineBreakWord = "</s>";

// Splits a text at ASCII white space, a range of bytes at a time.
class Tokenizer {
 public:
  // The tokens that start in bytes [begin, end) of `text`, whole. The LF or CR that first ends a
  // line is a token too, so that any division of a text into ranges gives the same lines.
  const std::vector<std::string_view>& Split(std::string_view text, size_t begin, size_t end);

 private:
  std::vector<const char*> edges_;
  std::vector<std::string_view> tokens_;
};

}  // namespace w2v
