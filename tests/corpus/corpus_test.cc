#include "w2v/corpus.h"

#include <map>
#include <sstream>

#include "corpus/contents.h"
#include "corpus/tokenizer.h"
#include "support/support.h"

namespace w2v::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<WordCount> Words(const Corpus& corpus) {
  return {corpus.vocabulary().entries().begin(), corpus.vocabulary().entries().end()};
}

// The encoded text spelled out again, with " | " between lines.
std::string Decode(const Corpus& corpus) {
  std::string text;
  for (const Token token : corpus.contents().text.tokens()) {
    if (!text.empty()) text += token.starts_line() ? " | " : " ";
    text += corpus.vocabulary().word(token.word());
  }
  return text;
}

TEST(Corpus, OrdersByCountThenBytesAndCountsAnUnterminatedWord) {
  EXPECT_THAT(
      Words(Get(ReadText("c b b a z z z a"))),
      ElementsAre(WordCount{"z", 3}, WordCount{"a", 2}, WordCount{"b", 2}, WordCount{"c", 1}));
}

TEST(Corpus, WaysOfSavingATextChangeNothing) {
  for (const std::string text : {"a b\nc d\n", "a b\r\nc d\r\n", "a b\rc d",
                                 "\xEF\xBB\xBF"
                                 "a b\n\xEF\xBB\xBF"
                                 "c d",
                                 "\n\n a\t\tb \n \n\fc\vd\n\n", "a\u00A0b\nc\u2009\u3000d \u00A0",
                                 "a b </s> c\x1F"
                                 "d"}) {
    const Corpus corpus = Get(ReadText(text));
    EXPECT_EQ(Decode(corpus), "a b | c d") << text;
    EXPECT_EQ(corpus.vocabulary().size(), 4);
    EXPECT_EQ(corpus.tokens(), 4);
  }
}

TEST(Corpus, WordsOfEveryLengthStayWholeAndApart) {
  std::string text = "größe 単語";
  for (const size_t length : {1, 7, 8, 9, 14, 15, 16, 17, 99, 5000, 200000, 3}) {
    for (const char last : {'a', 'b'}) text += " " + std::string(length - 1, 'x') + last;
  }
  const Corpus corpus = Get(ReadText(text + " " + text));
  EXPECT_EQ(corpus.vocabulary().size(), 26);
  EXPECT_EQ(Decode(corpus), text + " " + text);
}

TEST(Corpus, EscapesInvalidBytesAndSaysWhere) {
  const Corpus corpus = Get(ReadText("a caf\xE9 caf\xE8 a\0 \xED\xA0\x80 caf\xE9"s));
  EXPECT_EQ(Decode(corpus), R"(a caf\xE9 caf\xE8 a\x00 \xED\xA0\x80 caf\xE9)");
  EXPECT_EQ(corpus.escaped().count, 5);
  EXPECT_EQ(corpus.escaped().first_offset, 2);
}

TEST(Corpus, LimitsDropRareWordsFromTheText) {
  Options options = PlainOptions();
  options.min_count = 2;
  EXPECT_EQ(Decode(Get(ReadText("a x b a\ny\nb c c a", options))), "a b a | b c c a");
  options.max_vocab = 2;
  const Corpus corpus = Get(ReadText("a x b a\ny\nb c c a", options));
  EXPECT_THAT(Words(corpus), ElementsAre(WordCount{"a", 3}, WordCount{"b", 2}));
  EXPECT_EQ(corpus.tokens(), 5);
}

TEST(Corpus, ALineBreakOutlastsLongStretchesWithNoKnownWord) {
  Options options = PlainOptions();
  options.min_count = 2;
  const std::string gap(300000, ' ');
  EXPECT_EQ(
      Decode(Get(ReadText("a" + gap + "a\nx" + gap + "y b" + gap + "z" + gap + "b", options))),
      "a a | b b");
}

TEST(Corpus, ThreadsAgreeWithAPlainCount) {
  const std::string text = TopicText{50, 200, 20000, 9}.Generate();
  std::map<std::string, uint64_t> expected;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) ++expected[word];

  Options options = PlainOptions();
  options.threads = 0;
  const Corpus corpus = Get(ReadText(text, options));
  std::map<std::string, uint64_t> counted;
  for (const auto& [word, count] : Words(corpus)) counted[word] = count;
  EXPECT_TRUE(counted == expected);
  const Corpus serial = Get(ReadText(text));
  EXPECT_TRUE(Words(corpus) == Words(serial));
  EXPECT_TRUE(Decode(corpus) == Decode(serial));
}

TEST(Corpus, TellsAnEmptyTextFromAHighMinCount) {
  EXPECT_THAT(ErrorOf(ReadText("")), HasSubstr("has no words"));
  EXPECT_THAT(ErrorOf(ReadText(" \r\n\n")), HasSubstr("has no words"));
  EXPECT_THAT(ErrorOf(ReadText("one\ntwo two\n", Options())),
              HasSubstr("(the highest count is 2); lower -min-count"));
}

TEST(Corpus, RefusesWhatIsNotPlainText) {
  EXPECT_THAT(ErrorOf(ReadText("\xFF\xFE"
                               "a\0 \0b\0"s)),
              HasSubstr("UTF-16"));
  EXPECT_THAT(ErrorOf(ReadText("\x1F\x8B\x08 junk")), HasSubstr("compressed"));
  EXPECT_THAT(ErrorOf(ReadText("PK\x03\x04 junk")), HasSubstr("zip"));
}

TEST(Tokenizer, AnyDivisionGivesTheSameTokens) {
  Random random(5);
  Tokenizer tokenizer;
  const auto spell = [&](std::string_view text, size_t step) {
    std::string spelled;
    for (size_t begin = 0; begin < text.size(); begin += step) {
      for (const auto token : tokenizer.Split(text, begin, std::min(begin + step, text.size()))) {
        const bool line_end = token == "\n" || token == "\r";
        if (!line_end || !spelled.ends_with('|'))
          spelled += line_end ? "|" : std::string(token) + ",";
      }
    }
    return spelled;
  };
  EXPECT_EQ(spell("ab  c \r\n d", 100), "ab,c,|d,");
  for (int trial = 0; trial < 500; ++trial) {
    std::string text;
    for (uint32_t left = random.Below(60); left > 0; --left)
      text += "aab\xC3  \n\r\t"[random.Below(9)];
    ASSERT_EQ(spell(text, 1 + random.Below(8)), spell(text, 100)) << text;
  }
}

absl::StatusOr<Corpus> ReadWithVocabulary(std::string_view text, std::string_view listed) {
  const Folder folder;
  Options options = PlainOptions();
  options.read_vocab = folder.Write("vocab.txt", listed);
  options.min_count = 2;
  return ReadText(text, options);
}

TEST(ReadVocab, TakesWordsAndWideCountsFromTheFile) {
  const Corpus corpus = Get(ReadWithVocabulary(
      "a b c rare\nb",
      "\xEF\xBB\xBF</s> 9\r\nz 2\r\n\r\na\t2\r\nb 10000000000\r\nrare 1\r\nx\u00A0y 7"));
  EXPECT_THAT(Words(corpus),
              ElementsAre(WordCount{"b", 10000000000}, WordCount{"z", 2}, WordCount{"a", 2}));
  EXPECT_EQ(Decode(corpus), "a b | b");
}

TEST(ReadVocab, NamesWhatIsWrong) {
  EXPECT_THAT(ErrorOf(ReadWithVocabulary("a a", "a 5\n\nb\n")),
              HasSubstr("line 3: expected a word"));
  EXPECT_THAT(ErrorOf(ReadWithVocabulary("a a", "a -5\n")), HasSubstr("line 1: expected a word"));
  EXPECT_THAT(ErrorOf(ReadWithVocabulary("a a", "a 5\na 6")), HasSubstr("'a' is listed twice"));
  EXPECT_THAT(ErrorOf(ReadWithVocabulary("a a", "b 5")), HasSubstr("no word of"));
  EXPECT_THAT(ErrorOf(ReadWithVocabulary("", "b 5")), HasSubstr("no word of"));
}

}  // namespace
}  // namespace w2v::test
