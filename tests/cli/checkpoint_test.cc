#include <cstdlib>

#include "support/command.h"
#include "w2v/checkpoint.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class CheckpointTest : public CommandTest {
 protected:
  // Sends a signal to a run on `text`. That prints more than a pipe holds, so it cannot end first.
  bool Interrupt(const std::string& signal, const std::string& flags) {
    folder_.Write("text", TopicText{2, 4, 20, 5}.Generate());
    return Run(Format(R"(
      mkfifo log; "$W2V" {} {} 2>log &
      exec 3<log; rm log
      while read -r line <&3 && [[ $line != Epoch* ]]; do echo "$line" >&2; done
      kill -{} $!; grep -v Epoch <&3 >&2; wait $! || echo $?)",
                      kLongRun, flags, signal));
  }

  static constexpr const char* kLongRun = "-threads 1 -size 4 -sample 0 -iter 2500 -validate text";
};

TEST_F(CheckpointTest, ASignalSavesTheRunAndResumingGivesTheSameBytes) {
  ASSERT_TRUE(Interrupt("INT", "-input text -output 'my v'")) << err_;
  EXPECT_EQ(out_, "130\n");
  EXPECT_THAT(err_, HasSubstr("finish it with: w2v-fast -resume 'my v.ckpt'\n"));
  EXPECT_THAT(folder_.List(), ElementsAre("in.txt", "my v.ckpt", "text"));
  ASSERT_TRUE(Run(Format(R"(
    cp 'my v.ckpt' copy; (cd /; w2v -resume "$OLDPWD/my v.ckpt")
    w2v {} -input text -output - | cmp - 'my v'
    w2v -resume copy -threads 2 -output other)",
                         kLongRun)))
      << err_;
  EXPECT_THAT(folder_.List(), ElementsAre("copy", "in.txt", "my v", "other", "text"));
}

TEST_F(CheckpointTest, AFreshRunSparesAnInterruptedOne) {
  ASSERT_TRUE(Interrupt("TERM", "-input text")) << err_;
  EXPECT_EQ(out_, "143\n");
  const std::string saved = folder_.Read("text.vec.ckpt");
  for (const std::string flags : {"", "-output v -checkpoint text.vec.ckpt"}) {
    ASSERT_TRUE(Run("train -input text -checkpoint-every 1e-9 " + flags));
    EXPECT_THAT(err_, HasSubstr("goes on with: w2v-fast -resume text.vec.ckpt"));
  }
  EXPECT_TRUE(folder_.Read("text.vec.ckpt") == saved);
  ASSERT_TRUE(Run("w2v -resume text.vec.ckpt"));
  EXPECT_THAT(folder_.List(),
              ElementsAre("in.txt", "text", "text.1.vec", "text.vec", "text.vec.1.ckpt", "v"));
}

TEST_F(CheckpointTest, ResumingRefusesWhatWouldBeAnotherRun) {
  ASSERT_TRUE(Interrupt("HUP", "-input <(cat text) -output v")) << err_;
  EXPECT_THAT(err_, HasSubstr("-resume v.ckpt -input CORPUS"));
  for (const auto& [script, error] : std::vector<std::pair<std::string, std::string>>{
           {"w2v -resume v.ckpt", "came through a pipe; give it again with -input"},
           {"w2v -resume v.ckpt -input <(tac text)", "has changed since the checkpoint"},
           {"w2v -resume v.ckpt -input <(cat text; echo rare)", "has changed"},
           {"w2v -resume v.ckpt -input text -size 9", "cannot change -size from 4 to 9"},
           {"w2v -resume v.ckpt -input text -output v.ckpt", "-output and -resume are the same"},
           {"w2v -resume <(head -c -1 v.ckpt) -input text", "damaged or cut short"}}) {
    EXPECT_FALSE(Run(script)) << script;
    EXPECT_THAT(err_, HasSubstr(error));
  }
  EXPECT_TRUE(Run(Format("gzip <text | w2v {} -input - -resume v.ckpt", kLongRun))) << err_;
}

TEST_F(CheckpointTest, ANamedCheckpointKeepsTheFinalState) {
  ASSERT_TRUE(Run(R"(
    for seed in 1 2; do train -input in.txt -output v -checkpoint c -seed $seed; done
    rm in.txt; w2v -resume c -output - | cmp - v
    cmp <(w2v similar c t0_1) <(w2v similar v t0_1))"))
      << err_;
  EXPECT_THAT(folder_.List(), ElementsAre("c", "v"));
}

TEST_F(CheckpointTest, AnOutputThatCannotBeWrittenLosesNothing) {
  folder_.Write("v", "old");
  // The limit is above the checkpoint's size and below the text's.
  EXPECT_FALSE(Run("ulimit -f 500; w2v -input in.txt -output v -size 1000 -iter 1 -threads 1"));
  EXPECT_THAT(err_, HasSubstr("File too large. The run is saved; finish it with: w2v-fast -resume "
                              "v.ckpt -output FILE"));
  EXPECT_EQ(folder_.Read("v"), "old");
  EXPECT_FALSE(Run("w2v -resume v.ckpt -output /dev/full"));
  EXPECT_THAT(err_, HasSubstr("No space left on device. The run is saved"));
  EXPECT_TRUE(
      Run("w2v -resume v.ckpt\n"
          "w2v -input in.txt -output - -size 1000 -iter 1 -threads 1 | cmp - v"));
  EXPECT_THAT(folder_.List(), ElementsAre("in.txt", "v"));
}

TEST_F(CheckpointTest, AFolderThatVanishesSendsTheRunToTheScratchFolder) {
  EXPECT_FALSE(
      Run("mkdir out; mkfifo p; (exec 3>p; rmdir out; cat in.txt >&3) &\n"
          "train -input p -output out/v -temp-dir ."));
  EXPECT_THAT(err_, HasSubstr("finish it with: w2v-fast -resume ./v.ckpt -output FILE"));
  EXPECT_TRUE(Run("w2v -resume ./v.ckpt -output v; train -input in.txt -output - | cmp - v"));
}

TEST_F(CheckpointTest, TrainingOutlivesAFailedCheckpoint) {
  for (const int threads : {1, 2}) {
    EXPECT_TRUE(
        Run(Format("ulimit -f 300; w2v -input in.txt -output v.bin -size 1000 -iter 3 "
                   "-checkpoint-every 1e-9 -validate in.txt -threads {}",
                   threads)))
        << err_;
    EXPECT_THAT(err_, HasSubstr("cannot write v.bin.ckpt: File too large; training goes on"));
    EXPECT_THAT(folder_.List(), ElementsAre("in.txt", "v.bin"));
  }
}

// W2V_KILLS sets the number of rounds.
TEST_F(CheckpointTest, AKillAtAnyMomentLeavesAWholeCheckpointOrNone) {
  folder_.Write("in.txt", TopicText{40, 100, 1000, 8}.Generate());
  const std::string flags =
      "-input in.txt -threads 1 -size 64 -min-count 1 -iter 20 -debug 0 -checkpoint-every 1e-9 "
      "-temp-dir run -output run/v";
  ASSERT_TRUE(Run(Format("mkdir run; TIMEFORMAT=%R; time w2v {}; mv run/v whole", flags)));
  const double seconds = std::stod(err_);
  const char* const kills = std::getenv("W2V_KILLS");
  Random random(1);
  int resumed = 0;
  const int rounds = kills != nullptr ? std::stoi(kills) : 10;
  for (int round = 0; round < rounds; ++round) {
    // The first kill waits for a checkpoint, and the others come at any time.
    const std::string wait = round == 0 ? "until [[ -e run/v.ckpt ]]; do kill -0 $!; done"
                                        : Format("sleep {:.4f}", 1.1 * seconds * random.Unit());
    // One round in three also has a limit on the size of files, which fails some writes.
    const int blocks = round % 3 == 2 ? 500 + static_cast<int>(random.Below(2000)) : 100000;
    ASSERT_TRUE(Run(Format(R"(
      (ulimit -f {}; exec "$W2V" {}) & {}; kill -9 $! || true; wait $! || true
      if [[ -e run/v ]]; then cmp run/v whole; fi
      if [[ -e run/v.ckpt ]]; then echo resumed; w2v -resume run/v.ckpt -checkpoint-every 0; cmp run/v whole; fi
      # A file has a hidden name for an instant, once it is whole.
      for file in run/.*.tmp; do [[ ! -e $file ]] || w2v similar "$file" t0_1 >&2; done
      rm -f run/v run/.*.tmp; rmdir run; mkdir run)",
                           blocks, flags, wait)))
        << err_;
    resumed += out_.empty() ? 0 : 1;
  }
  EXPECT_GT(resumed, 0);
}

TEST_F(CheckpointTest, InitKeepsOldRowsAddsNewWordsAndCanFreeze) {
  ASSERT_TRUE(Run(R"(
    train -input in.txt -output old -checkpoint old.ckpt -window 3
    grep -v t4 in.txt | sed 's/t1_1 /t1_new /' >new.txt)"));
  const Embeddings old = Get(LoadVectors(folder_ / "old"));
  for (const std::string flags :
       {"-init old", "-init old.ckpt", "-init old.ckpt -freeze 1", "-init old -freeze 1 -cbow 1",
        "-init old.ckpt -freeze 1 -loss nce", "-init old -freeze 1 -loss hs -threads 2",
        "-init old -freeze 1 -loss multilabel"}) {
    ASSERT_TRUE(Run("w2v -input new.txt -output v -sample 0 " + flags)) << err_;
    const bool from_checkpoint = flags.contains("ckpt");
    EXPECT_THAT(err_, HasSubstr(from_checkpoint ? "size 8, window 3" : "size 8, window 5"));
    EXPECT_EQ(!err_.contains("the output vectors start afresh"),
              from_checkpoint && !flags.ends_with("nce"));
    Embeddings now = Get(LoadVectors(folder_ / "v"));
    ASSERT_EQ(now.vocabulary.size(), 51);
    EXPECT_EQ(now.vocabulary.word(50), "t1_new");
    for (WordId id = 0; id < 50; ++id) {
      const std::string& word = old.vocabulary.word(id);
      ASSERT_EQ(now.vocabulary.word(id), word);
      EXPECT_EQ(std::ranges::equal(now.vectors[id], old.vectors[id]),
                word.starts_with("t4") || flags.contains("freeze"))
          << flags << word;
    }
    EXPECT_EQ(TopicPurity(std::move(now)), 1) << flags;
  }
  EXPECT_FALSE(Run("w2v -input new.txt -init old -size 9"));
  EXPECT_THAT(err_, HasSubstr("the earlier vectors have size 8"));
  EXPECT_THAT(err_, Not(HasSubstr("words/s")));
}

TEST_F(CheckpointTest, AVersionOneFileStillResumes) {
  ASSERT_TRUE(Run(Format(R"(
    cp '{}/tests/data/version1.ckpt' c; w2v similar c a -top 1
    for i in $(seq 100); do echo a b a b; echo c d c d; done | w2v -resume c -input - -output v)",
                         W2V_SOURCE)))
      << err_;
  EXPECT_EQ(out_, "a\n   0.789  b\n");
  EXPECT_THAT(err_, HasSubstr("Start:   c, at 22.3%"));
  EXPECT_THAT(err_, HasSubstr("ns and hs, negative 2, adam, alpha 0.02, iter 1000"));
  EXPECT_EQ(Get(LoadVectors(folder_ / "v")).vocabulary.word(3), "d");
}

TEST_F(CheckpointTest, AVersionOneRunReadsEveryFileAsPlainText) {
  EXPECT_TRUE(Run(Format(R"(
    cp '{}/tests/data/version1.ckpt' c
    for i in $(seq 100); do echo a b a b; echo c d c d; done | tr ' ' '\t' >baskets.tsv
    w2v -resume c -input baskets.tsv -output v)",
                         W2V_SOURCE)))
      << err_;
}

TEST_F(CheckpointTest, InitCutsAndJoinsNewTextAsTheModelDid) {
  ASSERT_TRUE(Run(R"sh(
    (cat in.txt; for i in $(seq 20); do echo "Isaac Newton, t0_$((i % 9 + 1))"; done) >old.txt
    train -input old.txt -tokenize words -phrases 1 -output old.model
    printf 'ISAAC NEWTON! t1_1\n%.0s' {1..3} >new.txt; echo rare words >>new.txt
    train -init old.model -input new.txt -save-vocab words -output v)sh"))
      << err_;
  EXPECT_THAT(folder_.Read("words"), HasSubstr("\nisaac_newton 23\n"));
  EXPECT_THAT(err_, HasSubstr("2 new words are left out: under -min-count 5 in the new text"));
}

TEST_F(CheckpointTest, AModelsNameKeepsTheWholeModel) {
  for (const std::string name : {"m.model", "m.ckpt", "m.model.zst"}) {
    ASSERT_TRUE(
        Run(Format("train -input in.txt -cbow 1 -output {0}; train -init {0} -input in.txt -output "
                   "v -temp-dir .",
                   name)))
        << err_;
    EXPECT_THAT(err_.substr(err_.find("Start:")),
                testing::AllOf(HasSubstr("the rate starts afresh"), HasSubstr("CBOW")));
  }
  for (const std::string flag : {"-init", "-resume"}) {
    EXPECT_FALSE(Run("w2v -input in.txt -temp-dir missing " + flag + " m.model.zst"));
    EXPECT_THAT(err_, HasSubstr("scratch file in missing"));
  }
}

TEST_F(CheckpointTest, OnlyACheckpointMayReplaceTheInitFile) {
  ASSERT_TRUE(
      Run("train -input in.txt -output v -checkpoint c -log-dir log; train -input in.txt -init c "
          "-checkpoint c -output w"))
      << err_;
  for (const std::string flags :
       {"-init c -output c", "-init v -checkpoint v", "-init log/w2v-vectors.tsv -log-dir log"}) {
    EXPECT_FALSE(Run("train -input in.txt " + flags));
    EXPECT_THAT(err_, HasSubstr("and -init are the same file")) << flags;
  }
}

// These files were written with -tokenize words, from a text that is cut into other words today.
class VersionOneTest : public CommandTest {
 protected:
  void SetUp() override {
    ASSERT_TRUE(Run(R"sh(
      cp ')sh" W2V_SOURCE R"sh(/tests/data/'version1-*.ckpt .
      for i in $(seq 100); do echo "Don’t go, New York. Don't stop"; echo a b c d; done >text
      (printf 'x,y,%.0s' $(seq 50000); echo) >>text)sh"));
  }

  std::vector<WordCount> WordsOf(const std::string& name) const {
    return {std::from_range, Get(Checkpoint::Load(folder_ / name)).vocabulary().entries()};
  }
};

TEST_F(VersionOneTest, ARunKeepsItsOwnWayOfCuttingText) {
  ASSERT_TRUE(Run(R"sh(
    cp version1-phrases.ckpt c; w2v -resume c -input text -threads 1 -output m.model
    echo "new york don’t go" >new; w2v -init m.model -input new -output n.model
    w2v -init version1-phrases.ckpt -input new -output o.model)sh"))
      << err_;
  EXPECT_THAT(err_, HasSubstr("Start:   c, at 12.0%"));
  EXPECT_EQ(WordsOf("m.model"), WordsOf("version1-phrases.ckpt"));
  for (const char* name : {"n.model", "o.model"}) {
    EXPECT_THAT(WordsOf(name), testing::IsSupersetOf(std::vector<WordCount>{
                                   {"don’t_go", 101}, {"new_york", 101}, {"don't_stop", 100}}));
  }
}

TEST_F(VersionOneTest, FrozenWordsAndTheirNgramsStayFrozen) {
  const Embeddings before = Get(LoadVectors(folder_ / "version1-frozen.ckpt"));
  ASSERT_TRUE(
      Run("for i in $(seq 50); do echo a fresh b; done >>text\n"
          "w2v -resume version1-frozen.ckpt -input text -output m.model"))
      << err_;
  const Embeddings after = Get(LoadVectors(folder_ / "m.model"));
  ASSERT_EQ(after.vocabulary.size(), 11);
  for (const auto& [word, count] : after.vocabulary.entries())
    EXPECT_EQ(Get(after.Vector(word)) == Get(before.Vector(word)), word != "fresh") << word;
}

}  // namespace
}  // namespace w2v::test
