#include "base/unicode.h"

#include <algorithm>

#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace w2v {
namespace {

// Calls `visit(code point, its bytes)`. The code point is negative for invalid bytes.
template <class Visit>
void ForEachCharacter(std::string_view text, const Visit& visit) {
  for (size_t next = 0; next < text.size();) {
    const size_t start = next;
    UChar32 character = 0;
    U8_NEXT(text, next, text.size(), character);
    visit(character, text.substr(start, next - start));
  }
}

void AppendEscaped(std::string_view bytes, std::string& text) {
  for (const unsigned char byte : bytes) text += fmt::format("\\x{:02X}", byte);
}

}  // namespace

CleanWords Clean(std::string_view token) {
  constexpr UChar32 kByteOrderMark = 0xFEFF;
  CleanWords clean{.words = {""}};
  ForEachCharacter(token, [&](UChar32 character, std::string_view bytes) {
    if (character <= 0) {
      AppendEscaped(bytes, clean.words.back());
      clean.escaped = true;
    } else if (character == kByteOrderMark || u_isUWhiteSpace(character) != 0) {
      clean.words.emplace_back();
    } else {
      clean.words.back() += bytes;
    }
  });
  std::erase(clean.words, "");
  return clean;
}

std::string FoldCase(std::string_view word) {
  std::string folded;
  std::string composed;
  icu::StringByteSink<std::string> folded_sink(&folded);
  icu::StringByteSink<std::string> composed_sink(&composed);
  UErrorCode error = U_ZERO_ERROR;
  icu::CaseMap::utf8Fold(U_FOLD_CASE_DEFAULT, word, folded_sink, nullptr, error);
  icu::Normalizer2::getNFCInstance(error)->normalizeUTF8(0, folded, composed_sink, nullptr, error);
  return composed;
}

std::string Printable(std::string_view text) {
  std::string printable;
  ForEachCharacter(text, [&](UChar32 character, std::string_view bytes) {
    if (character < 0 || u_isISOControl(character) != 0) {
      AppendEscaped(bytes, printable);
    } else {
      printable += bytes;
    }
  });
  return printable;
}

}  // namespace w2v
