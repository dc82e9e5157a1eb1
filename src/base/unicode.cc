#include "base/unicode.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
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

bool IsApostrophe(UChar32 character) {
  return std::u32string_view(U"´ʼ‘’‛′").contains(static_cast<char32_t>(character));
}

bool IsInvisible(UChar32 character) {
  // U+200B parts words, and the two joiners after it change the spelling in some scripts.
  return (character < 0x200B || character > 0x200D) &&
         u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

// Other compatibility forms change the meaning, as x² would, or ordinary Thai and Korean.
bool IsAnotherShape(UChar32 character) {
  constexpr std::array kShapes = {U_DT_FONT,   U_DT_WIDE,  U_DT_NARROW,  U_DT_INITIAL,
                                  U_DT_MEDIAL, U_DT_FINAL, U_DT_ISOLATED};
  return std::ranges::contains(kShapes, u_getIntPropertyValue(character, UCHAR_DECOMPOSITION_TYPE));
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

std::string FoldTwins(std::string_view text) {
  std::string folded;
  ForEachCharacter(text, [&](UChar32 character, std::string_view bytes) {
    if (character < 0x80 ||
        !(IsApostrophe(character) || IsInvisible(character) || IsAnotherShape(character))) {
      folded += bytes;
    } else if (IsApostrophe(character)) {
      folded += '\'';
    } else if (!IsInvisible(character)) {
      UErrorCode error = U_ZERO_ERROR;
      icu::Normalizer2::getNFKCInstance(error)
          ->normalize(icu::UnicodeString(character), error)
          .toUTF8String(folded);
    }
  });
  return folded;
}

bool IsUnspacedScript(std::string_view text) {
  constexpr std::array kScripts = {USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_THAI,
                                   USCRIPT_LAO, USCRIPT_KHMER,    USCRIPT_MYANMAR};
  size_t unspaced = 0;
  ForEachCharacter(text, [&](UChar32 character, std::string_view bytes) {
    if (character >= 0x800 &&
        std::ranges::contains(kScripts, u_getIntPropertyValue(character, UCHAR_SCRIPT)))
      unspaced += bytes.size();
  });
  return 2 * unspaced > text.size();
}

std::string Printable(std::string_view text) {
  return Escape(text, "\\x",
                [](UChar32 character) { return character < 0 || u_isISOControl(character) != 0; });
}

}  // namespace w2v
