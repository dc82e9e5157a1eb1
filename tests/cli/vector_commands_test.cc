#include "support/command.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class VectorCommandTest : public CommandTest {
 protected:
  VectorCommandTest() { folder_.Write("v", "a 1 0\nb 1 1\nc 0 1\nd -1 1\n"); }
};

TEST_F(VectorCommandTest, SimilarAnswersWhatItCanAndPrintsWordsAsText) {
  folder_.Write("v", "3 2\nup 0 1\n\x1B[2J 3 4\n-down 0 -1\n");
  EXPECT_TRUE(Run("w2v similar v -top 1 -- up -down"));
  EXPECT_EQ(out_, "up\n   0.800  \\x1B[2J\n-down\n  -0.800  \\x1B[2J\n");
  EXPECT_FALSE(Run("w2v similar v UP up"));
  EXPECT_THAT(out_, StartsWith("up\n"));
  EXPECT_THAT(err_, HasSubstr("'UP' has no vector; did you mean 'up'?"));
}

TEST_F(VectorCommandTest, QueriesComeFromStandardInputAndGiveJson) {
  EXPECT_FALSE(Run(R"(printf '\xEF\xBB\xBFa b c\r\n\na b\na b "\n' | w2v analogy -json v)"));
  EXPECT_EQ(out_, R"({"query":["a","b","c"],"neighbours":[{"word":"d","similarity":0.816497}]}
{"query":["a","b"],"error":"an analogy needs three words, not 'a b'"}
{"query":["a","b","\""],"error":"'\"' has no vector; did you mean 'a' or 'b' or 'c'?"}
)");
  EXPECT_TRUE(Run(R"(printf 'zzz\na\n' | script -qec "'$W2V' similar v -top 1" /dev/null)"));
  EXPECT_THAT(out_, HasSubstr("word> a\r\n   0.707  b\r\nword> "));
}

TEST_F(VectorCommandTest, EvalPrintsSectionsAndCoverageSideBySide) {
  folder_.Write("w", "3 2\na 1 0\nc 1 1\nb 0 1\n");
  folder_.Write("pairs", "a b 9\na c 5\na d 1\na x 3\n");
  folder_.Write("analogies", ": one\na b c d\n: two\nb c d c\nx x x x\n");
  EXPECT_TRUE(Run("w2v eval v w pairs"));
  EXPECT_THAT(out_, ContainsRegex("100.0 +3 of 4 +-100.0 +2 of 4  pairs \\(spearman\\)"));
  EXPECT_TRUE(Run("w2v eval v <analogies"));
  EXPECT_THAT(
      out_,
      ContainsRegex("50.0 +2 of 3  - \\(accuracy\\)\n100.0 +1 of 1    one\n +0.0 +1 of 2    two"));
  EXPECT_TRUE(Run("w2v eval v analogies -json"));
  EXPECT_THAT(out_,
              StartsWith(R"({"vectors":"v","set":"analogies","measure":"accuracy","score":50.0,)"
                         R"("covered":2,"items":3,"sections":[{"name":"one","score":100.0,)"));
  EXPECT_FALSE(Run("w2v eval v analogies -restrict-vocab 3"));
  EXPECT_THAT(err_, HasSubstr("too few words of analogies"));
}

TEST_F(VectorCommandTest, TheFormatFollowsItsFlagThenBinaryThenTheName) {
  ASSERT_TRUE(Run(R"(
    w2v convert v a.npy; w2v convert a.npy b.npy -binary 1; w2v convert b.npy c.bin -binary 1 -format glove
    cmp v c.bin; head -n 1 b.npy; cat a.words.txt; train -input in.txt -format tsv)"))
      << err_;
  EXPECT_EQ(out_, "4 2\na\nb\nc\nd\n");
  EXPECT_THAT(folder_.List(), ElementsAre("a.npy", "a.words.txt", "b.npy", "c.bin", "in.txt",
                                          "in.txt.tsv", "in.txt.words.tsv", "v"));
}

TEST_F(VectorCommandTest, NothingReplacesTheWordsThatAMatrixNeeds) {
  ASSERT_TRUE(
      Run("w2v convert v m.npy; w2v convert m.npy m.npy.gz; w2v convert v m.tsv\n"
          "w2v convert v bare.npy; rm bare.words.txt; ln -s m.npy link.npy"))
      << err_;
  const std::vector<std::string> files = folder_.List();
  for (const std::string command :
       {"w2v convert m.npy m.npy.zst -limit 2", "w2v convert m.tsv m.tsv.gz -limit 2",
        "w2v convert v m -format npy -limit 2", "w2v convert v m.npy -limit 2",
        "w2v convert v link.npy -limit 2", "w2v convert v bare.npy.gz",
        "w2v convert m.npy m.words.txt", "w2v cluster m.tsv -classes 2 -output m.words.tsv",
        "w2v plot m.npy -output m.words.txt", "w2v phrases -input in.txt -output m.words.txt",
        "train -input in.txt -save-vocab m.words.txt", "train -input in.txt -output m.npy.xz"}) {
    EXPECT_FALSE(Run(command)) << command;
    EXPECT_THAT(err_, ContainsRegex("words (of|are in) ")) << command;
  }
  EXPECT_EQ(folder_.List(), files);
  EXPECT_TRUE(
      Run("for m in m.npy m.npy.gz m.tsv; do w2v convert $m - -format glove | cmp - v; done"))
      << err_;
}

TEST_F(VectorCommandTest, AQueryOnItsOwnLineMayHoldASpace) {
  folder_.Write("v", "3 2\na 1 0\nnew york 0 1\nb 1 1\n");
  EXPECT_TRUE(Run(R"(printf 'new york\r\n' | w2v similar v -top 1)"));
  EXPECT_EQ(out_, "new york\n   0.707  b\n");
}

TEST_F(VectorCommandTest, EvalTellsAWideSetFromVectors) {
  for (const std::string set :
       {"word1\tword2\tPOS\tscore\tsd\na\tb\tN\t9\t1\na\tc\tN\t5\t2\na\td\tN\t1\t3\n",
        "a;b;9,5\na;c;5,5\na;d;1,5\n", "a\tb\t9.5\na\tc\t5.5\na\td\t1.5\n"}) {
    folder_.Write("set", set);
    EXPECT_TRUE(Run("w2v eval v set")) << err_;
    EXPECT_THAT(out_, ContainsRegex("100.0 +3 of 3  set")) << set;
  }
}

TEST_F(VectorCommandTest, WritesOutputVectorsOrTheSumOnRequest) {
  ASSERT_TRUE(
      Run("train -input in.txt -output sum -vectors sum -checkpoint c\n"
          "w2v convert c in; w2v convert c out -vectors output"));
  std::vector<float> sum = Flatten(Get(LoadVectors(folder_ / "in")).vectors);
  const std::vector<float> out = Flatten(Get(LoadVectors(folder_ / "out")).vectors);
  EXPECT_NE(sum, out);
  std::ranges::transform(sum, out, sum.begin(), std::plus<>());
  EXPECT_EQ(sum, Flatten(Get(LoadVectors(folder_ / "sum")).vectors));
  EXPECT_FALSE(Run("w2v convert in x -vectors output"));
}

TEST_F(VectorCommandTest, TrainingAndClusterWriteTheSameClasses) {
  ASSERT_TRUE(
      Run("train -input in.txt -classes 5; train -input in.txt -output v\n"
          "w2v cluster v -classes 5 | cmp - in.txt.classes\n"
          "sed 's/_[0-9]*//' in.txt.classes | sort -u | cut -d ' ' -f 2 | sort"))
      << err_;
  EXPECT_EQ(out_, "0\n1\n2\n3\n4\n") << "one class for each topic";
}

}  // namespace
}  // namespace w2v::test
