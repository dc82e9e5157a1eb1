#include "base/unicode.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/format.h"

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

template <class Unfit>
std::string Escape(std::string_view text, std::string_view prefix, const Unfit& unfit) {
  std::string escaped;
  ForEachCharacter(text, [&](UChar32 character, std::string_view bytes) {
    if (!unfit(character)) {
      escaped += bytes;
      return;
    }
    for (const unsigned char byte : bytes) escaped += Format("{}{:02X}", prefix, byte);
  });
  return escaped;
}

// Python's str.split, which many loaders use, also splits at the four separator controls.
bool IsSpace(UChar32 character) {
  constexpr UChar32 kByteOrderMark = 0xFEFF;
  if (character > ' ' && character < 0x85) return false;
  return character == kByteOrderMark || (character >= 0x1C && character <= 0x1F) ||
         (character > 0 && u_isUWhiteSpace(character) != 0);
}

}  // namespace

std::vector<std::string_view> SplitAtSpaces(std::string_view text) {
  std::vector<std::string_view> parts;
  const char* start = text.begin();
  ForEachCharacter(text, [&](UChar32 character, std::string_view bytes) {
    if (!IsSpace(character)) return;
    if (start < bytes.begin()) parts.emplace_back(start, bytes.begin());
    start = bytes.end();
  });
  if (start < text.end()) parts.emplace_back(start, text.end());
  return parts;
}

size_t FindSpace(std::string_view text) {
  for (size_t start = 0, end = 0; start < text.size(); start = end) {
    UChar32 character = 0;
    U8_NEXT(text, end, text.size(), character);
    if (IsSpace(character)) return start;
  }
  return std::string_view::npos;
}

size_t EndOfLastSpace(std::string_view text) {
  for (size_t start = text.size(); start-- > 0;) {
    size_t end = start;
    UChar32 character = 0;
    U8_NEXT(text, end, text.size(), character);
    if (IsSpace(character)) return end;
  }
  return 0;
}

bool IsValidText(std::string_view text) {
  bool valid = true;
  ForEachCharacter(text,
                   [&](UChar32 character, std::string_view /*bytes*/) { valid &= character > 0; });
  return valid;
}

std::string EscapeInvalid(std::string_view text, std::string_view prefix) {
  if (IsValidText(text)) return std::string(text);
  return Escape(text, prefix, [](UChar32 character) { return character <= 0; });
}

std::string FoldCase(std::string_view word) {
  if (std::ranges::all_of(word, [](unsigned char byte) { return absl::ascii_isascii(byte); })) {
    return absl::AsciiStrToLower({word.data(), word.size()});
  }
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
  return Escape(text, "\\x",
                [](UChar32 character) { return character < 0 || u_isISOControl(character) != 0; });
}

}  // namespace w2v
