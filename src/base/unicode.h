#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace w2v {

// The parts between Unicode spaces, separator controls and byte-order marks.
std::vector<std::string_view> SplitAtSpaces(std::string_view text);
// Where the first such character starts, or npos.
size_t FindSpace(std::string_view text);
// Where the last one ends, or 0.
size_t EndOfLastSpace(std::string_view text);

// Valid UTF-8 with no NUL, which any loader can read.
bool IsValidText(std::string_view text);
// Spells the bytes that are not as `prefix` and two hexadecimal digits.
std::string EscapeInvalid(std::string_view text, std::string_view prefix = "\\x");

// Unicode case folding, with accents composed (NFC). Invalid bytes stay as they are.
std::string FoldCase(std::string_view word);

// Spells characters that only look different as their plain twins: curly apostrophes, full-width
// letters and the like. Drops invisible ones, such as the soft hyphen.
std::string FoldTwins(std::string_view text);

// Whether most of the text is in a script that has no spaces between its words.
bool IsUnspacedScript(std::string_view text);

// For a terminal: spells control characters and invalid UTF-8 as \xHH.
std::string Printable(std::string_view text);

}  // namespace w2v
