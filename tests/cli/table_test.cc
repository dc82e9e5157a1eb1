#include "support/command.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class TableCommandTest : public CommandTest {
 protected:
  // in.txt as a log, in which t0_2 is called "bank charges".
  TableCommandTest() {
    Run(R"(awk 'BEGIN { print "user,item,time" }
                { for (k = NF; k > 0; --k) print NR "," $k "," k }' in.txt |
           sed 's/t0_2/bank charges/' >log.csv)");
  }

  static constexpr const char* kLog =
      "train -input log.csv -column item -group-by user -order-by time ";
};

TEST_F(TableCommandTest, PackedTablesAndFoldersGiveThePlainTextsVectors) {
  ASSERT_TRUE(Run(R"(
    train -input in.txt -output v
    sed 's/.*/{"id": 1, "body": "&"}/' in.txt >in.jsonl; (echo id,text; sed 's/^/1,/' in.txt) >in.csv
    zstd -q in.jsonl; gzip -k in.csv; zip -q in.zip in.csv; iconv -t UTF-16 in.csv >wide.csv
    mkdir parts; head -n 301 in.csv | tr , '\t' >parts/a.tsv; sed -n 301,600p in.txt >parts/b
    tail -n +601 in.jsonl >parts/c; : >parts/_SUCCESS)"))
      << err_;
  for (const std::string input : {"in.csv.gz", "in.zip", "wide.csv", "parts", "in.jsonl.zst",
                                  "- -input-format csv <in.csv", "- <in.jsonl"})
    EXPECT_TRUE(Run("train -output - -input " + input + " | cmp - v")) << input << err_;
  EXPECT_THAT(err_, HasSubstr("Column:  'body'"));
}

TEST_F(TableCommandTest, ParquetIsNeverTakenForText) {
  EXPECT_FALSE(Run(R"((printf 'PAR1\x15\x04'; cat in.txt) >part-0; train -input part-0)"));
  EXPECT_THAT(err_, testing::AllOf(HasSubstr("cannot read part-0: "), HasSubstr("Parquet")));
}

TEST_F(TableCommandTest, AKeyWithASpaceGetsNpyAndWorksInQueries) {
  ASSERT_TRUE(Run(std::string(kLog) + "-save-lines lines.tsv; ls *.npy *.words.txt")) << err_;
  EXPECT_EQ(out_, "log.csv.npy\nlog.csv.words.txt\n");
  EXPECT_TRUE(Run(R"(tr ' ' '\t' <in.txt | sed 's/t0_2/bank charges/g; s/\t$//' | cmp - lines.tsv
                     train -input lines.tsv -separator tab -output again.npy
                     cmp again.npy log.csv.npy)"))
      << out_ << err_;
  for (const std::string query :
       {"similar log.csv.npy <<<'bank charges'", "similar log.csv.npy <<<$'bank charges\\tt1_1'",
        "analogy log.csv.npy <<<'t1_1 t1_2 bank charges'",
        R"(analogy log.csv.npy <<<$'t1_1\tt1_2\tbank charges\r')"}) {
    EXPECT_TRUE(Run("w2v " + query + " -top 1")) << query << err_;
    EXPECT_THAT(out_, testing::ContainsRegex("bank charges\n +[0-9.]+  t0_"));
  }
  EXPECT_FALSE(Run(std::string(kLog) + "-output v.bin"));
  EXPECT_THAT(err_, HasSubstr("'bank charges' has white space"));
  EXPECT_THAT(err_, Not(HasSubstr("epoch")));
}

TEST_F(TableCommandTest, HeldOutDataIsALogOrPlainLines) {
  EXPECT_TRUE(Run(Format(R"(sed -i 's/bank charges/t0_2/' log.csv
                            for held in log.csv in.txt; do
                              {} -output v -validate $held 2>&1 | grep held-out >$held.loss
                            done; cmp log.csv.loss in.txt.loss)",
                         kLog)))
      << err_;
}

TEST_F(TableCommandTest, ALogResumesWithNoOtherFlag) {
  // The run prints more than a pipe holds, so it cannot end before the signal.
  EXPECT_TRUE(Run(Format(R"(
    sed -i '100,$d; 2s/,.*,/,a b,/' log.csv; mkfifo progress
    flags='-iter 2500 -min-count 1 -validate log.csv'
    {0} $flags -output whole.npy 2>/dev/null
    w2v() {{ exec "$W2V" "$@"; }}; {0} $flags 2>progress &
    exec 3<progress; while read -r line <&3 && [[ $line != Epoch* ]]; do :; done
    kill $!; cat <&3 >/dev/null; wait $! || true
    "$W2V" -resume log.csv.npy.ckpt 2>/dev/null; cmp whole.npy log.csv.npy)",
                         kLog)))
      << err_;
}

TEST_F(TableCommandTest, KeysThatAreNeverTrainedAreCountedAndAreNoNeighbours) {
  ASSERT_TRUE(
      Run("for n in {1..5}; do echo alone; echo apart; done >>in.txt\n"
          "train -input in.txt -output v -checkpoint c"));
  EXPECT_THAT(err_, HasSubstr("warning: 2 of the keys, such as 'alone'"));
  ASSERT_TRUE(
      Run("w2v convert c sum -vectors sum; for f in v sum; do w2v similar $f t0_1 -top 99; done"));
  EXPECT_EQ(std::ranges::count(out_, '\n'), 2 * 50);
  EXPECT_THAT(out_, Not(HasSubstr("alone")));
  EXPECT_FALSE(Run("w2v similar v alone"));
  EXPECT_THAT(err_, HasSubstr("'alone' was never trained"));
}

TEST_F(TableCommandTest, AModelTokenizesItsQueries) {
  ASSERT_TRUE(
      Run("sed -i 's/t0_2/Straße/g; s/t0_3/New York/g' in.txt; echo new york >phrases\n"
          "train -input in.txt -tokenize words -read-phrases phrases -output m.model\n"
          "w2v similar m.model Straße -top 9; echo New York | w2v similar m.model -top 9"))
      << err_;
  EXPECT_THAT(out_, testing::MatchesRegex("Straße\n.*new_york\n.*New York\n.*strasse\n.*"));
  EXPECT_EQ(out_.find("strasse"), out_.rfind("strasse"));
}

}  // namespace
}  // namespace w2v::test
