#include "corpus/tokenizer.h"

#include <unicode/brkiter.h>

#include "base/unicode.h"
#include "corpus/pieces.h"
#include "support/support.h"

namespace w2v::test {
namespace {

std::string Prose(std::string_view text) {
  Options options = PlainOptions();
  options.tokenize = Tokenize::kWords;
  return Decode(Get(ReadText(text, options)));
}

TEST(Tokenizer, FindsAndFoldsTheWordsOfProse) {
  EXPECT_EQ(Prose("\"Don't,\" she said -- (twice); it's 3.14, e.g. 1,000 well-known_X!\nNext."),
            "don't she said twice it's 3.14 e.g 1,000 well known_x | next");
  EXPECT_EQ(Prose("„GRÖSSE“ Gro\u0308ße—«Привет», ΟΔΟΣ… नमस्ते। 😀"),
            "grösse grösse привет οδοσ नमस्ते");
  EXPECT_EQ(Prose("Caf\xE9, caf\xE8."), R"(caf\xE9 caf\xE8)");
}

std::string RandomText(const std::vector<std::string>& parts, size_t count, Random& random) {
  std::string text;
  for (; count > 0; --count) text += parts[random.Below(parts.size())];
  return text;
}

// ICU on the whole text, with none of our shortcuts.
std::string WordsByIcu(const std::string& text) {
  UErrorCode error = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), error));
  const auto wide = icu::UnicodeString::fromUTF8(text);
  breaks->setText(wide);
  std::string words;
  for (int32_t begin = 0, end = 0; (end = breaks->next()) != UBRK_DONE; begin = end) {
    if (breaks->getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
    std::string word;
    words += (words.empty() ? "" : " ") +
             FoldCase(wide.tempSubStringBetween(begin, end).toUTF8String(word));
  }
  return words;
}

TEST(Tokenizer, TheShortcutsAgreeWithIcu) {
  std::vector<std::string> parts = {"é", "Ж", "א", "’", "\u00A0", "—"};
  for (char byte = ' '; byte <= '~'; ++byte) parts.emplace_back(1, byte);
  parts.insert(parts.end(), 10, " ");
  Random random(3);
  const std::string text = RandomText(parts, 50000, random);
  EXPECT_TRUE(Prose(text) == WordsByIcu(FoldTwins(text)));
}

TEST(Tokenizer, TypographicTwinsAreOneWord) {
  EXPECT_EQ(Prose("don't don’t donʼt don´t ‘don’t’"), "don't don't don't don't don't");
  EXPECT_EQ(Prose("ﬁne fi\u00ADne ｆｉｎｅ 𝐟𝐢𝐧𝐞 fi\u2060ne \u200Efine"),
            "fine fine fine fine fine fine");
  EXPECT_EQ(Prose("well‐known well‑known well-known"), "well known well known well known");
}

TEST(Tokenizer, ALigatureOfTwoWordsGivesTwoBesideAnInvalidByte) {
  EXPECT_THAT(Prose("\uFDFB"), testing::HasSubstr(" "));
  Options options = PlainOptions();
  options.tokenize = Tokenize::kWords;
  EXPECT_EQ(Get(ReadText("\uFDFB\xE9", options)).tokens(), 2);
}

TEST(Tokenizer, ALongRunWithNoSpaceKeepsItsWords) {
  for (const std::string separator : {",", ";", "/", "—", "。", "、"}) {
    Random random(4);
    const std::string text =
        RandomText({"ab" + separator, "größe" + separator, "don't" + separator},
                   3 * Piece::kMaxBytes / 5, random);
    EXPECT_TRUE(Prose(text) == WordsByIcu(text)) << separator;
  }
  EXPECT_EQ(Prose("a," + std::string(3 * Piece::kMaxBytes, 'x') + ",b"), "a b");
}

// The words of the pieces, with "|" for line breaks and "!" for a token that was skipped.
std::string Spell(const Document& document) {
  Tokenizer tokenizer(Tokenize::kSpaces, false);
  std::string spelled;
  const auto add = [&](const std::string& word) {
    const bool line_end = word == "\n" || word == "\r";
    if (line_end && spelled.ends_with('|')) return;
    spelled += line_end ? "|" : word.size() > kMaxWordBytes ? "!," : word + ",";
  };
  EXPECT_EQ(CutDocument(document,
                        [&](const Piece& piece) {
                          if (piece.overlong) spelled += "!,";
                          for (const auto token : tokenizer.Split(piece.text.bytes)) {
                            if (token == "\n" || token == "\r") add(std::string(token));
                            for (const std::string& word : tokenizer.WordsOf(token)) add(word);
                          }
                          return absl::OkStatus();
                        }),
            absl::OkStatus());
  return spelled;
}

TEST(Tokenizer, AnyChunkingGivesTheSameTokens) {
  Random random(5);
  const std::vector<std::string> parts = {"a", "a", "é", "\xC3", " ", "\u3000", "\n", "\r", "\t"};
  for (int trial = 0; trial < 12; ++trial) {
    std::string text;
    while (text.size() < 8 * Piece::kMaxBytes) {
      text += RandomText(parts, random.Below(3000), random);
      text += std::string(random.Below(3 * Piece::kMaxBytes), 'x');
    }
    std::string expected;
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      for (const std::string_view word : SplitAtSpaces(line)) {
        expected.append(word.size() > kMaxWordBytes ? "!" : word).append(",");
      }
      if (line.size() < rest.size() && !expected.ends_with('|')) expected += '|';
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
    // Leading spaces move every cut.
    const SharedBytes shifted = SharedBytes::Of(std::string(random.Below(200000), ' ') + text);
    ByteStream stream(shifted.bytes);
    EXPECT_TRUE(Spell({"", stream, &shifted}) == expected) << trial;
    EXPECT_TRUE(Spell({"", stream, nullptr}) == expected) << trial;
  }
}

}  // namespace
}  // namespace w2v::test
