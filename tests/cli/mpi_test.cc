#include "support/command.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class MpiTest : public CommandTest {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(W2V_COMMAND "-mpi")) GTEST_SKIP() << "MPI was not found";
    folder_.Write("in.txt", TopicText{10, 10, 12000, 10}.Generate());
  }

  // `ranks N` is w2v-fast-mpi, talking only through this machine's memory.
  bool RunRanks(const std::string& script) {
    return Run(R"(
      export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ASAN_OPTIONS=detect_leaks=0
      launch() { timeout 250 mpirun --quiet --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader "$@"; }
      ranks() { launch -n "$1" "$W2V-mpi" -size 12 -sample 0 "${@:2}"; }
      )" + script);
  }

  int Messages() const {
    int count = 0;
    for (size_t at = 0; (at = err_.find("w2v-fast: ", at)) != std::string::npos; ++at) ++count;
    return count;
  }
};

TEST_F(MpiTest, RanksShareTheWalksOfAGraph) {
  ASSERT_TRUE(
      RunRanks("cut -d ' ' -f 1,2 in.txt >edges; ranks 3 -threads 1 -graph edges -p 2 -output v"))
      << err_;
  EXPECT_GT(TopicPurity(Get(LoadVectors(folder_ / "v"))), 0.95);
}

TEST_F(MpiTest, RanksAgreeOnTheVocabularyAndLearnTogether) {
  ASSERT_TRUE(Run("w2v -input in.txt -save-vocab expected"));
  for (const std::string flags :
       {"2 -threads 2", "4 -threads 1 -loss nce -validate in.txt",
        "3 -threads 1 -hs 1 -bucket 1000 -cbow 1 -checkpoint-every 1e-9"}) {
    ASSERT_TRUE(RunRanks("ranks " + flags + " -input in.txt -output v -save-vocab words")) << err_;
    EXPECT_THAT(err_, HasSubstr("120,000 tokens of 100 words"));
    EXPECT_EQ(folder_.Read("words"), folder_.Read("expected"));
    EXPECT_EQ(TopicPurity(Get(LoadVectors(folder_ / "v"))), 1) << flags;
    EXPECT_THAT(folder_.List(), ElementsAre("expected", "in.txt", "v", "words"));
  }
}

TEST_F(MpiTest, OnlyAnExchangeCanTeachTheFirstRankAnothersWords) {
  // Each file is one piece, and so one rank's.
  folder_.Write("a", TopicText{2, 10, 1000, 10}.Generate());
  ASSERT_TRUE(RunRanks("tr t u <a >b; ranks 2 -threads 1 -input a b -output v")) << err_;
  EXPECT_EQ(TopicPurity(Get(LoadVectors(folder_ / "v"))), 1);
}

TEST_F(MpiTest, AKilledRankLeavesACheckpointForAnyNumberOfRanks) {
  // Rank 0 blocks on its output, a pipe that nobody reads, so the job cannot end before the kill.
  ASSERT_TRUE(RunRanks(R"sh(
    mkfifo p; exec 3<>p; head -c 65536 /dev/zero >&3
    flags=(-input in.txt -size 12 -sample 0 -threads 1 -iter 20 -output p -checkpoint c -checkpoint-every 1e-9 -validate in.txt)
    launch -n 1 "$W2V-mpi" "${flags[@]}" : -n 1 bash -c 'echo $$ >pid; exec "$@"' - "$W2V-mpi" "${flags[@]}" &
    until [[ -e c ]]; do kill -0 $!; sleep 0.01; done
    kill -9 "$(cat pid)"; wait $! && exit 1
    cp c alone; ranks 4 -resume c -output v; w2v -resume alone -output w)sh"))
      << err_;
  for (const char* name : {"v", "w"}) EXPECT_EQ(TopicPurity(Get(LoadVectors(folder_ / name))), 1);
  EXPECT_THAT(err_, HasSubstr("Start:   c, at "));
}

TEST_F(MpiTest, AFailureOnAnyRankGivesOneMessage) {
  for (
      const auto& [script, error] : std::vector<std::pair<std::string, std::string>>{
          {"ranks 3 -input missing", "cannot read missing"},
          {"ranks 2 -input in.txt -alpha 100", "lower -alpha"},
          {"head in.txt >short; ranks 2 -input short", "too little text for 2 ranks"},
          {R"(launch -n 1 "$W2V-mpi" -input in.txt : -n 1 "$W2V-mpi" -input in.txt -temp-dir gone)",
           "rank 1: cannot create a scratch file in gone"}}) {
    EXPECT_FALSE(RunRanks(script));
    EXPECT_THAT(err_, HasSubstr(error));
    EXPECT_EQ(Messages(), 1) << err_;
  }
}

TEST_F(MpiTest, ASignalWhileTheFirstRankMeasuresSavesTheRun) {
  // Nearly all the time goes to the held-out text, which only the first rank reads.
  ASSERT_TRUE(RunRanks(R"sh(
    for i in {1..10}; do cat in.txt; done >held-out
    flags=(-input in.txt -size 12 -sample 0 -threads 1 -iter 1000 -output v -validate held-out)
    launch -n 2 bash -c 'echo $$ >>pids; exec "$@"' - "$W2V-mpi" "${flags[@]}" 2>log &
    until grep -q 'held-out loss' log; do kill -0 $!; sleep 0.01; done
    kill -TERM $(cat pids); wait $! && exit 1
    cat log >&2; w2v similar v.ckpt t0_1)sh"))
      << err_;
  EXPECT_THAT(err_, HasSubstr("finish it with: w2v-fast -resume v.ckpt"));
  EXPECT_EQ(Messages(), 1) << err_;
}

TEST_F(MpiTest, ASignalWhileTheFirstRankWritesLeavesTheWholeOutput) {
  // The output is larger than a pipe holds, so the other rank is done when its first byte is read.
  ASSERT_TRUE(RunRanks(R"sh(
    mkfifo p
    launch -n 1 "$W2V-mpi" -input in.txt -size 500 -iter 1 -threads 1 -output p : \
      -n 1 bash -c 'echo $$ >pid; exec "$@"' - "$W2V-mpi" -input in.txt -size 500 -iter 1 -threads 1 &
    { head -c 1; kill -TERM "$(cat pid)"; cat; } <p >v; wait $!)sh"))
      << err_;
  EXPECT_EQ(Get(LoadVectors(folder_ / "v")).vocabulary.size(), 100);
}

}  // namespace
}  // namespace w2v::test
