#include "support/command.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST_F(CommandTest, NamesTheOutputAfterTheInputAndNeverOverwritesIt) {
  ASSERT_TRUE(
      Run("train -input in.txt; mkdir sub; cp in.txt sub; train -train sub/in.txt -binary 1"))
      << err_;
  const std::string first = folder_.Read("in.txt.vec");
  EXPECT_THAT(first, StartsWith("50 8\nt"));
  ASSERT_TRUE(Run("train -input in.txt -seed 2 -debug 0"));
  EXPECT_THAT(err_, StartsWith("Wrote 50 vectors to in.txt.1.vec"));
  EXPECT_EQ(folder_.Read("in.txt.vec"), first);
  EXPECT_THAT(folder_.List(),
              ElementsAre("in.txt", "in.txt.1.vec", "in.txt.bin", "in.txt.vec", "sub"));
}

TEST_F(CommandTest, BinaryFollowsTheFlagThenTheName) {
  ASSERT_TRUE(
      Run("for flags in 'a.bin' 'a.vec -binary 1' 'b.bin -binary 0' 'b.vec'; do\n"
          "  train -input in.txt -output $flags; done"));
  EXPECT_EQ(folder_.Read("a.bin"), folder_.Read("a.vec"));
  EXPECT_EQ(folder_.Read("b.bin"), folder_.Read("b.vec"));
  EXPECT_LT(folder_.Read("a.bin").size(), folder_.Read("b.vec").size() / 2);
}

TEST_F(CommandTest, EveryRouteAndSpellingGivesTheSameBytes) {
  ASSERT_TRUE(Run("train -input in.txt -output v -save-vocab words"));
  for (const std::string script :
       {"train --input in.txt --output=- --iter=5", "train -input in.txt -output /dev/stdout",
        "train -input - -output - <in.txt", "cat in.txt | train -input - -output - | cat",
        "train -input <(cat in.txt) -output -", "train -input in.txt -read-vocab words -output -",
        R"(sed 's/ /  /; s/$/\r\n/' in.txt | train -input - -output -)",
        "mkfifo p; cat p & train -input in.txt -output p; wait; test -p p"}) {
    EXPECT_TRUE(Run(script)) << err_;
    EXPECT_TRUE(out_ == folder_.Read("v")) << script;
  }
  ASSERT_TRUE(Run("echo old >log; train -input in.txt -output /dev/stdout >>log"));
  EXPECT_TRUE(folder_.Read("log") == "old\n" + folder_.Read("v"));
}

TEST_F(CommandTest, Word2vecsSpellingOfTheTreeIsTheSameLoss) {
  ASSERT_TRUE(Run(
      "train -input in.txt -output a -hs 1 -negative 0; train -input in.txt -output b -loss hs"));
  EXPECT_TRUE(folder_.Read("a") == folder_.Read("b"));
}

TEST_F(CommandTest, LogDirGetsEventsAndVectors) {
  ASSERT_TRUE(
      Run("train -input in.txt -output v -log-dir logs/run; cd logs/run\n"
          "grep -q words_per_second events.out.tfevents.*; paste w2v-vectors.words.tsv "
          "w2v-vectors.tsv | "
          "tr '\\t' ' '"));
  EXPECT_EQ("50 8\n" + out_, folder_.Read("v"));
}

TEST_F(CommandTest, TagsGroupWordsByTheirPartInTheSentence) {
  // Word t<k>_<n> can only be the k-th of its line, and is tagged k.
  ASSERT_TRUE(Run(R"(
    awk 'BEGIN { for (i = 0; i < 3000; i++) for (k = 0; k < 4; k++) printf "t%d_%d%s", k, rand() * 9, k < 3 ? " " : "\n" }' >text
    sed 's/_[0-9]//g' text >tags
    train -input text -labels tags -loss multilabel -window 1 -output v)"))
      << err_;
  EXPECT_EQ(TopicPurity(Get(LoadVectors(folder_ / "v"))), 1);
}

TEST_F(CommandTest, SaveVocabAloneOnlyCounts) {
  ASSERT_TRUE(Run("printf 'a a a a a a b b b b b c' | w2v -train - -save-vocab words"));
  EXPECT_EQ(folder_.Read("words"), "</s> 0\na 6\nb 5\n");
  EXPECT_THAT(folder_.List(), ElementsAre("in.txt", "words"));
}

TEST_F(CommandTest, MistakesFailBeforeTrainingAndLeaveNothing) {
  const std::string corpus = folder_.Read("in.txt");
  for (const auto& [flags, error] : std::vector<std::pair<std::string, std::string>>{
           {"-input in.txt -thraeds 2", "unknown flag -thraeds; did you mean -threads?"},
           {"-input in.txt --min_count=2", "did you mean -min-count?"},
           {"-input in.txt -epoch 2", "did you mean -iter?"},
           {"-input in.txt -qqqqqq 2", "-help lists the flags"},
           {"-input in.txt -window 0", "-window takes a whole number from 1 to 10000, not '0'"},
           {"-input in.txt -size 10x", "not '10x'"},
           {"-input in.txt -alpha inf", "not 'inf'"},
           {"-input in.txt -cbow 2", "-cbow takes 0 or 1"},
           {"-input in.txt -negative 0", "-negative"},
           {"-input in.txt -loss softmax",
            "-loss takes ns, nce, hs, multilabel or margin, not 'softmax'"},
           {"-input in.txt -margin 3", "-margin is for -loss margin"},
           {"-input in.txt -loss margin -negative 0", "-negative must be at least 1"},
           {"-input in.txt -loss hs -negative 5", "use -hs 1 with -negative"},
           {"-input in.txt -loss nce -hs 1", "-hs 1 adds to negative sampling only"},
           {"-input in.txt -loss nce -num-sampled 64", "yields only 50; lower -negative"},
           {"-input in.txt -loss multilabel -cbow 1", "no window for -cbow 1"},
           {"-input in.txt -loss multilabel -optimizer sgd", "needs adam or adagrad"},
           {"-input in.txt -loss multilabel -prune count -prune-threshold 1e9",
            "lower -prune-threshold"},
           {"-input in.txt -prune pmi", "are for -loss multilabel"},
           {"-input in.txt -window 2 -num-skips 5", "cannot be above twice -window"},
           {"-input in.txt -log-dir in.txt/x", "cannot create the folder in.txt/x"},
           {"-input in.txt -output", "-output needs a value"},
           {"-input in.txt -output -size 5", "-output needs a value"},
           {"-input in.txt -size 5 -size 6", "-size is given twice"},
           {"in.txt", "name the corpus with -input"},
           {"-size 5", "no corpus"},
           {"-input missing", "cannot read missing: No such file"},
           {"-input in.txt missing", "cannot read missing: No such file"},
           {"-input .", "would be inside the folder ."},
           {"-input in.txt -encoding klingon", "unknown -encoding 'klingon'"},
           {"-input in.txt -validate missing", "cannot read missing"},
           {"-input in.txt -minn 5 -maxn 4", "-minn cannot be above -maxn"},
           {"-input in.txt -freeze 1", "-freeze 1 needs -init"},
           {"-input in.txt -init in.txt", "is not a number"},
           {"-resume in.txt", "in.txt is not a checkpoint"},
           {"-input in.txt -checkpoint in.txt", "-checkpoint and -input are the same file"},
           {"-input in.txt -checkpoint missing/c", "cannot write missing/c"},
           {"-input in.txt -checkpoint /dev/null", "must be a regular file"},
           {"-input /dev/null", "has no words"},
           {"-input in.txt -min-count 99999", "lower -min-count"},
           {"-input in.txt -temp-dir missing", "scratch file in missing"},
           {"-input in.txt -output missing/v", "cannot write missing/v: No such file"},
           {"-input in.txt -output .", "cannot write .: Is a directory"},
           {"-input in.txt -output " + std::string(300, 'x'), "File name too long"},
           {"-input in.txt -output ./in.txt", "-output and -input are the same file"},
           {"-input - -output in.txt <in.txt", "-output and -input are the same file"},
           {"-input in.txt -output - >>in.txt", "-output and -input are the same file"},
           {"-input in.txt -save-vocab in.txt", "-save-vocab and -input are the same file"},
           {"-input in.txt -output v -save-vocab ./v", "-output and -save-vocab are the same file"},
           {"-input in.txt -loss hs -vectors sum", "no output vector for each word"},
           {"-input in.txt -classes 51", "-classes is above the number of words, 50"},
           {"-input in.txt -format npy -output -", "two files, so it cannot go to -"},
           {"convert in.txt ./in.txt", "the output and the input are the same file"},
           {"analogy missing a b", "an analogy needs three words"},
           {"similar -top 1", "name a vector file"}}) {
    EXPECT_FALSE(Run("w2v " + flags)) << flags;
    EXPECT_THAT(err_, HasSubstr(error));
    EXPECT_THAT(err_, Not(HasSubstr("words/s")));
    ASSERT_THAT(folder_.List(), ElementsAre("in.txt")) << flags;
    ASSERT_TRUE(folder_.Read("in.txt") == corpus) << flags;
  }
}

TEST_F(CommandTest, AFailedRunSparesTheOlderFile) {
  folder_.Write("v", "old");
  EXPECT_FALSE(Run("train -input in.txt -output v -alpha 100"));
  EXPECT_THAT(err_, HasSubstr("lower -alpha"));
  EXPECT_FALSE(Run("ulimit -f 100; w2v -input in.txt -output v -size 1000 -iter 1"));
  EXPECT_THAT(err_, HasSubstr("cannot write v: File too large. The run could not be saved"));
  EXPECT_EQ(folder_.Read("v"), "old");
  EXPECT_THAT(folder_.List(), ElementsAre("in.txt", "v"));
}

TEST_F(CommandTest, ReportsOnStandardErrorAsDebugAsks) {
  ASSERT_TRUE(Run("train -input in.txt -output v"));
  EXPECT_EQ(out_, "");
  EXPECT_THAT(err_, HasSubstr("10,000 tokens of 50 words\nModel:   skip-gram, size 8"));
  EXPECT_THAT(err_,
              ContainsRegex("100%  epoch 5/5 .* words/s  loss [0-9.]+  rate [0-9.]+  0:00 left\n"));
  EXPECT_THAT(err_, Not(HasSubstr("\r")));
  ASSERT_TRUE(Run("train -input in.txt -output v -debug 1"));
  EXPECT_THAT(err_, testing::AllOf(HasSubstr("Wrote"), Not(HasSubstr("words/s"))));
  ASSERT_TRUE(Run("train -input in.txt -output v -debug 0"));
  EXPECT_EQ(err_, "");
}

TEST_F(CommandTest, DrawsABarOnATerminal) {
  ASSERT_TRUE(Run(Format("script -qec \"'{}' -input in.txt -output v\" /dev/null", W2V_COMMAND)))
      << err_;
  EXPECT_THAT(out_, ContainsRegex("\r\\[=+\\] 100%  epoch 5/5"));
}

TEST_F(CommandTest, WarnsOfBadBytesAndOfTooLittleText) {
  ASSERT_TRUE(
      Run(R"(printf 'a b caf\xe9' | w2v -input - -min-count 1 -debug 0 -sample 1e-3 -output v)"));
  EXPECT_THAT(err_, HasSubstr("invalid UTF-8 or NUL bytes, the first at byte 4 of -"));
  EXPECT_THAT(err_, HasSubstr("-encoding NAME"));
  EXPECT_THAT(err_, HasSubstr("-sample 0.001 left only"));
}

TEST_F(CommandTest, VersionNamesTheInstructionSet) {
  ASSERT_TRUE(Run("w2v --version"));
  EXPECT_THAT(out_, ContainsRegex("^w2v-fast [0-9.]+ \\(.+\\)"));
  EXPECT_FALSE(Run("W2V_SIMD=MMX w2v -version"));
  EXPECT_THAT(err_, HasSubstr("'MMX' is not available"));
}

TEST_F(CommandTest, TheReferencePageHoldsTheCurrentHelp) {
  ASSERT_TRUE(Run(Format("cat '{}/docs/commands.md'", W2V_SOURCE)));
  const std::string page = out_;
  for (const std::string command :
       {"w2v", "w2v -help", "w2v similar -help", "w2v analogy -h", "w2v eval --help",
        "w2v convert -help", "w2v cluster -help", "w2v plot -help", "w2v phrases -help"}) {
    ASSERT_TRUE(Run(command));
    EXPECT_THAT(out_, HasSubstr("usage:"));
    EXPECT_THAT(page, HasSubstr("```\n" + out_ + "```")) << "tools/update-docs rewrites the page";
  }
}

}  // namespace
}  // namespace w2v::test
