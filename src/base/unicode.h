#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace w2v {

// Words that any loader can read.
struct CleanWords {
  std::vector<std::string> words;
  bool escaped = false;
};

// Splits at Unicode spaces and byte-order marks, and spells NUL and invalid UTF-8 as \xHH.
CleanWords Clean(std::string_view token);

// Unicode case folding, with accents composed (NFC). Invalid bytes stay as they are.
std::string FoldCase(std::string_view word);

// For a terminal: spells control characters and invalid UTF-8 as \xHH.
std::string Printable(std::string_view text);

}  // namespace w2v
