#include "w2v/corpus.h"

#include <map>
#include <sstream>

#include "base/format.h"
#include "corpus/vocabulary_file.h"
#include "support/support.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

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
  for (const size_t length : {1, 7, 8, 9, 14, 15, 16, 17, 99, 5000, 65536, 3}) {
    for (const char last : {'a', 'b'}) text += " " + std::string(length - 1, 'x') + last;
  }
  const Corpus corpus = Get(ReadText(text + " " + text));
  EXPECT_EQ(corpus.vocabulary().size(), 26);
  EXPECT_EQ(Decode(corpus), text + " " + text);
}

TEST(Corpus, EscapesInvalidBytesAndSaysWhere) {
  const Corpus corpus = Get(ReadText("a caf\xE9 caf\xE8 a\0 \xED\xA0\x80 caf\xE9"s));
  EXPECT_EQ(Decode(corpus), R"(a caf\xE9 caf\xE8 a\x00 \xED\xA0\x80 caf\xE9)");
  EXPECT_EQ(corpus.oddities().escaped.count, 5);
  EXPECT_EQ(corpus.oddities().escaped.first_offset, 2);
}

TEST(Corpus, AnEscapeNeverMergesWithAWordThatSpellsItOut) {
  EXPECT_EQ(Decode(Get(ReadText("x\xE9 x\\xE9 x\xE9"))), R"(x\\xE9 x\xE9 x\\xE9)");
}

TEST(Corpus, SkipsAndCountsOverlongTokens) {
  for (const size_t length : {kMaxWordBytes + 1, 2 * kMaxWordBytes, 40 * kMaxWordBytes}) {
    const std::string token(length, 'x');
    const Corpus corpus = Get(ReadText(Format("a {0}\u3000b {0}\nc {0}", token)));
    EXPECT_EQ(Decode(corpus), "a b | c");
    EXPECT_EQ(corpus.oddities().overlong.count, 3);
    EXPECT_EQ(corpus.oddities().overlong.first_offset, 2);
    EXPECT_THAT(ErrorOf(ReadText(token)), HasSubstr("tokens of over 65536 bytes were skipped"));
  }
}

TEST(Corpus, ALongLineNeedsNoAsciiSpace) {
  std::string text;
  while (text.size() < 1000000) text += "ab\u00A0";
  EXPECT_THAT(Words(Get(ReadText(text))), ElementsAre(WordCount{"ab", 250000}));
}

TEST(Corpus, GivenTokensStayWhole) {
  const Sentences sentences = [](const SentenceSink& sink) {
    const std::vector<std::string_view> tokens = {"New York", "", "a\tb", "c"};
    return sink(tokens).ok() ? sink(std::span(tokens).last(2)) : absl::InternalError("");
  };
  const Corpus corpus = Get(Corpus::Read(PlainOptions(), {.sentences = sentences}));
  EXPECT_EQ(Decode(corpus), "New York a\tb c | a\tb c");
  EXPECT_EQ(corpus.tokens(), 5);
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

TEST(Corpus, ATextWithNoSpacesIsToldHowToFindItsWords) {
  const std::string text = "我们今天在学校学习。\n老师喜欢北京的大学。\n";
  EXPECT_THAT(ErrorOf(ReadText(text, Options())), HasSubstr("-tokenize words finds them"));
  Options options = PlainOptions();
  options.tokenize = Tokenize::kWords;
  EXPECT_THAT(Decode(Get(ReadText(text, options))), HasSubstr("今天 在 学校 学习 | 老师 喜欢"));
}

TEST(Corpus, DecodesByTheMarkOrByName) {
  const auto read = [](const std::string& bytes, const char* encoding) {
    Options options = PlainOptions();
    options.encoding = encoding;
    return Decode(Get(ReadText(bytes, options)));
  };
  EXPECT_EQ(read("\xFF\xFE\xE9\0\r\0\n\0b\0"s, ""), "é | b");
  EXPECT_EQ(read("\xFE\xFF\0\xE9\0 \0b"s, "latin1"), "é b");
  EXPECT_EQ(read("\xE9\0 \0b\0"s, "utf-16le"), "é b");
  EXPECT_EQ(read("\xE9 b", "latin1"), "é b");
  EXPECT_EQ(read("\xEF\xBB\xBFé b", "latin1"), "é b");
  EXPECT_EQ(read("\x92\x50\x8C\xEA \xFD \xFE", "shift_jis"), R"(単語 \xFD \xFE)");
  EXPECT_EQ(read("\xFF\xFEx\0 \0\x41\xD8 \0y"s, ""), R"(x \xFFA\xD8 \xFFy)");
  EXPECT_EQ(read("+/v8 b", ""), "+/v8 b");
}

TEST(Corpus, KeepsEveryOldWordWithinMaxVocab) {
  Options options = PlainOptions();
  options.min_count = 2;
  options.max_vocab = 4;
  const Folder folder;
  options.inputs = {folder.Write("in", "x x x x y y y z z a a a a a rare new")};
  const Vocabulary old({{"absent"}, {"rare"}, {"a"}});
  EXPECT_THAT(Words(Get(Corpus::Read(options, {.old_words = old}))),
              ElementsAre(WordCount{"a", 5}, WordCount{"x", 4}, WordCount{"rare", 1},
                          WordCount{"absent", 0}));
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

TEST(SaveVocabulary, StartsWithTheLineBreakAsWord2vecNeeds) {
  const Folder folder;
  const std::vector<WordCount> words = {{"\uFEFFthe", 9}, {"new york", 3}, {"route 66", 2}};
  for (const char* name : {"v", "v.gz"}) {
    OutputFile file = Get(OutputFile::Open(folder / name));
    ASSERT_EQ(SaveVocabulary(Vocabulary(words), file, 4), absl::OkStatus());
    EXPECT_EQ(Get(ReadVocabularyFile(folder / name, "")), words);
  }
  EXPECT_EQ(folder.Read("v"), "</s> 4\n\uFEFFthe 9\nnew york 3\nroute 66 2\n");
  EXPECT_TRUE(folder.Read("v.gz").starts_with("\x1F\x8B"));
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
