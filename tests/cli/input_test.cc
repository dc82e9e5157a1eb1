#include "support/command.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class InputTest : public CommandTest {};

TEST_F(InputTest, EveryPackingGivesTheSameVectors) {
  folder_.Write("in.txt", TopicText{5, 10, 20000, 10}.Generate());
  ASSERT_TRUE(Run(R"(
    train -iter 2 -input in.txt -output v.bin
    mkdir -p parts/sub/.git; echo junk | tee parts/sub/.git/x >parts/.DS_Störe
    head -n 7000 in.txt | head -c -1 >parts/a; tail -n +7001 in.txt | gzip >parts/sub/b.gz; : >parts/c
    gzip -k in.txt; zstd -q in.txt; xz -0k in.txt; bzip2 -k in.txt
    zip -q in.zip in.txt; LC_ALL=C.UTF-8 zip -qr parts.zip parts/.DS* parts/a parts/sub
    tar --sort=name -czf parts.tgz ./parts; tar --sort=name --zstd -cf parts.tar.zst parts
    (head -n 7000 in.txt | gzip; cat parts/sub/b.gz) >joined.gz
    sed 's/$/\r/' in.txt | iconv -t UTF-16 >utf16; gzip -k utf16)"))
      << err_;
  for (const std::string input :
       {"in.txt.gz", "in.txt.zst", "in.txt.xz", "in.txt.bz2", "in.zip", "parts.zip", "parts.tgz",
        "parts.tar.zst", "joined.gz", "utf16", "utf16.gz", "parts", "parts/a parts/sub",
        "parts/a -train parts/sub/b.gz", "- <in.txt.gz", "<(cat in.zip)",
        "<(iconv -t IBM037 in.txt) -encoding ibm037"}) {
    EXPECT_TRUE(Run("train -iter 2 -binary 1 -output - -input " + input + " | cmp - v.bin"))
        << input << err_;
  }
  ASSERT_TRUE(
      Run("mkfifo p; cat in.txt >p & train -iter 2 -binary 1 -input p; cmp p.bin v.bin\n"
          "train -iter 1 -input parts.tar.zst; train -iter 1 -input parts/; ls *.vec"));
  EXPECT_EQ(out_, "parts.1.vec\nparts.vec\n");
}

TEST_F(InputTest, ManyPathsGiveWhatTheirFolderDoes) {
  std::filesystem::create_directory(folder_ / "many");
  for (int file = 0; file < 20000; ++file)
    folder_.Write(Format("many/{:05}", file), Format("a{} b", file % 7));
  EXPECT_TRUE(
      Run("train -iter 1 -input many -output v; train -iter 1 -input many/* -output w\n"
          "cmp v w"))
      << err_;
}

TEST_F(InputTest, NoOutputReplacesAFileThatIsRead) {
  ASSERT_TRUE(
      Run("mkdir parts; ln -s ../in.txt parts/link; cp in.txt copy; cp in.txt m.words.txt"));
  for (const std::string flags :
       {"-input parts -output in.txt", "-input parts -save-vocab in.txt",
        "-input copy -validate parts -checkpoint in.txt", "-input m.words.txt -output m.npy"}) {
    EXPECT_FALSE(Run("train " + flags)) << flags;
    EXPECT_THAT(err_, HasSubstr("are the same file")) << flags;
  }
  EXPECT_TRUE(Run("cmp in.txt copy; cmp m.words.txt copy"));
}

TEST_F(InputTest, AFileOfAnotherKindIsRefusedBeforeItIsUnpacked) {
  // The limit on a file's size leaves no room to unpack it.
  ASSERT_TRUE(
      Run("for n in {1..50}; do echo some plain words here; cat in.txt; done | zstd >p.zst\n"
          "train -input in.txt -output v"));
  for (const std::string command :
       {"w2v similar p.zst a", "w2v eval v p.zst", "train -input in.txt -init p.zst",
        "train -input in.txt -read-phrases p.zst"}) {
    EXPECT_FALSE(Run("ulimit -f 1024; " + command));
    EXPECT_THAT(err_, HasSubstr("p.zst, line ")) << command;
  }
}

TEST_F(InputTest, EveryReaderUnpacksIntoTheTempDir) {
  ASSERT_TRUE(
      Run("train -input in.txt -output v -checkpoint c; gzip -k v c\n"
          "printf 't0_1 t0_2 9\\nt0_1 t1_1 1\\n' | gzip >set.gz"));
  for (const std::string command :
       {"w2v similar v.gz t0_1", "w2v analogy v.gz t0_1 t0_2 t1_1", "w2v eval v set.gz",
        "w2v convert v.gz w", "w2v cluster v.gz -classes 2", "w2v plot v.gz -points 10",
        "train -input in.txt -init v.gz", "w2v -resume c.gz"}) {
    EXPECT_FALSE(Run(command + " -temp-dir missing"));
    EXPECT_THAT(err_, HasSubstr("a scratch file in missing")) << command;
    EXPECT_TRUE(Run(command + " -temp-dir .")) << command << err_;
  }
}

TEST_F(InputTest, OtherReadersUnpackAndDecodeToo) {
  ASSERT_TRUE(Run(R"(
    train -input in.txt -output v -save-vocab words; w2v similar v t0_1 >expected
    gzip -k v; w2v similar v.gz t0_1 | cmp - expected
    train -input in.txt -read-vocab <(iconv -t UTF-16 words) -output - | cmp - v
    zip -q both.zip v words)"))
      << err_;
  EXPECT_FALSE(Run("w2v similar both.zip t0_1"));
  EXPECT_THAT(err_, HasSubstr("holds several files (both.zip:v, both.zip:words)"));
}

TEST_F(InputTest, AFullScratchFolderIsNamedAndLeftEmpty) {
  EXPECT_FALSE(Run("mkdir scratch; ulimit -f 8; train -input in.txt -temp-dir scratch"));
  EXPECT_THAT(err_, HasSubstr("cannot write a scratch file in scratch (-temp-dir moves it)"));
  EXPECT_TRUE(Run("rmdir scratch"));
}

TEST_F(InputTest, ACorpusCutShortWhileMappedIsAnError) {
  // One thread scans nothing before it has read the pipe, by when it has mapped the file.
  EXPECT_FALSE(Run("mkfifo p; (exec 3>p; : >in.txt) & train -input in.txt p -output v"));
  EXPECT_THAT(err_, HasSubstr("an input was cut short while it was being read"));
  EXPECT_THAT(folder_.List(), ElementsAre("in.txt", "p"));
}

TEST_F(InputTest, TheMemoryThatAModelNeedsIsCheckedFirst) {
  EXPECT_FALSE(
      Run("seq 1500000 | paste -s | w2v -input - -min-count 1 -size 65536 -optimizer adam"));
  EXPECT_THAT(err_, HasSubstr("1500000 words at -size 65536 need 2250183 MB"));
}

TEST_F(InputTest, ItemsInPairsTrainUnderAnyWindow) {
  folder_.Write("pairs", TopicText{2, 5, 20000, 2}.Generate());
  for (const std::string flags : {"-window 1", "-window 1000", "-window 1000 -cbow 1"}) {
    ASSERT_TRUE(Run("w2v -input pairs -output v -size 16 " + flags)) << err_;
    EXPECT_EQ(TopicPurity(Get(LoadVectors(folder_ / "v"))), 1) << flags;
  }
}

}  // namespace
}  // namespace w2v::test
