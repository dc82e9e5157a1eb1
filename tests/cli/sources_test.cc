#include "support/command.h"

namespace w2v::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using SourceCommandTest = CommandTest;

TEST_F(SourceCommandTest, AGraphHasNode2vecsDefaultsAndRepeats) {
  ASSERT_TRUE(Run(R"(awk '{ print $1, $2, NR % 3 + 1 }' in.txt >edges
      w2v -graph edges -q 0.5 -deterministic 1 -threads 3 -output a.npy -checkpoint model
      tac edges | w2v -graph - -q 0.5 -deterministic 1 -threads 3 -output b.npy
      cmp a.npy b.npy
      w2v -graph edges -init model -output more.vec; w2v similar more.vec t1_1 -top 1)"))
      << err_;
  EXPECT_THAT(err_, HasSubstr("source 1, target 2, weight 3"));
  EXPECT_THAT(err_, HasSubstr("skip-gram, size 128, window 10"));
  EXPECT_THAT(out_, HasSubstr("t1_"));
  EXPECT_FALSE(Run("w2v -input in.txt -p 2"));
  EXPECT_THAT(err_, HasSubstr("are for -graph"));
}

TEST_F(SourceCommandTest, WalksAreWrittenWithTabsIfAKeyHasASpace) {
  ASSERT_TRUE(Run(R"(printf 'a b\nb c\n' | w2v walks -graph - -directed -walks 1 | sort
      printf 'a a,b\n' | w2v walks -graph - -walks 1 -walk-length 3 | sort)"))
      << err_;
  EXPECT_EQ(out_, "a b c\nb c\nc\na a\tb\ta a\nb\ta a\tb\n");
}

TEST_F(SourceCommandTest, DocumentsAreAlwaysWrittenAndWordsOnlyIfTrained) {
  ASSERT_TRUE(Run("train -input in.txt -documents dbow -iter 1")) << err_;
  EXPECT_THAT(folder_.List(),
              ElementsAre("in.txt", "in.txt.documents.npy", "in.txt.documents.words.txt"));
  ASSERT_TRUE(Run(
      R"(train -input in.txt -documents dbow -iter 1 -output w.vec -document-output d.vec -checkpoint m
      w2v convert m again.vec -vectors documents; cmp d.vec again.vec
      printf 'id,text\nx,t1_1 t1_2\ny,\n' >new.csv
      w2v infer m -input new.csv -id-column id -output i.vec; head -qn 1 w.vec d.vec i.vec)"))
      << err_;
  EXPECT_EQ(out_, "50 8\n1000 8\n2 8\n");
  EXPECT_THAT(err_, HasSubstr("such as 'y', have no word"));
  EXPECT_FALSE(Run("train -input in.txt -documents dbow -train-words 0 -output w.vec"));
  EXPECT_THAT(err_, HasSubstr("which this run does not train"));
  EXPECT_FALSE(Run("train -input in.txt -documents dm -document-output in.txt"));
  EXPECT_THAT(err_, HasSubstr("are the same file"));
}

TEST_F(SourceCommandTest, DocumentsRepeatInLockstep) {
  EXPECT_TRUE(Run(R"(for model in dbow dm; do
        for run in a b; do
          w2v -input in.txt -documents $model -iter 2 -size 8 -deterministic 1 -threads 3 -document-output $run.vec
        done
        cmp a.vec b.vec
      done)"))
      << err_;
}

}  // namespace
}  // namespace w2v::test
