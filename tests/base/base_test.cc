#include "base/machine.h"
#include "base/unicode.h"
#include "support/support.h"
#include "w2v/output_file.h"

namespace w2v::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

absl::Status Put(OutputFile& file, std::string_view bytes) {
  return file.Write([&](const OutputFile::Sink& sink) { return sink(bytes); });
}

TEST(OutputFile, TheOldFileStandsUntilTheNewOneIsWhole) {
  const Folder folder;
  fs::permissions(folder.Write("v", "old"), fs::perms::owner_read | fs::perms::owner_write);
  OutputFile file = Get(OutputFile::Open(folder / "v"));
  const absl::Status failure = file.Write([&](const OutputFile::Sink& sink) {
    EXPECT_TRUE(sink("half").ok());
    EXPECT_EQ(folder.Read("v"), "old");
    return absl::DataLossError("failed");
  });
  EXPECT_EQ(ErrorOf(failure), "failed");
  EXPECT_EQ(folder.Read("v"), "old");
  EXPECT_THAT(folder.List(), ElementsAre("v"));

  EXPECT_TRUE(Put(file, "new").ok());
  EXPECT_EQ(folder.Read("v"), "new");
  EXPECT_EQ(fs::status(folder / "v").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(OutputFile, FollowsLinksEvenToNothing) {
  const Folder folder;
  fs::create_symlink("second", folder / "first");
  fs::create_symlink("target", folder / "second");
  EXPECT_TRUE(SameFile(folder / "first", folder / "./target"));
  OutputFile file = Get(OutputFile::Open(folder / "first"));
  EXPECT_TRUE(Put(file, "new").ok());
  EXPECT_EQ(folder.Read("target"), "new");
  EXPECT_TRUE(fs::is_symlink(folder / "first"));
}

TEST(OutputFile, TwoRunsAtOnceGetDifferentFreshNames) {
  const Folder folder;
  folder.Write("a.vec", "old");
  OutputFile first = Get(OutputFile::OpenFresh(folder / "a.vec"));
  OutputFile second = Get(OutputFile::OpenFresh(folder / "a.vec"));
  EXPECT_TRUE(Put(first, "1").ok());
  EXPECT_TRUE(Put(second, "2").ok());
  EXPECT_EQ(second.path(), folder / "a.2.vec");
  EXPECT_EQ(folder.Read("a.vec") + folder.Read("a.1.vec") + folder.Read("a.2.vec"), "old12");
}

TEST(Cores, AQuotaRoundsUp) {
  EXPECT_EQ(CoresInQuota("250000 100000"), 3);
  EXPECT_EQ(CoresInQuota("max 100000"), std::nullopt);
  EXPECT_EQ(CoresInQuota(""), std::nullopt);
}

TEST(Unicode, FoldsCaseAndDisarmsControlCharacters) {
  EXPECT_EQ(FoldCase("STRAßE U\u0308nï \xE9"), "strasse ünï \xE9");
  EXPECT_EQ(Printable("é\x1B[2J\u009B\xE9"), R"(é\x1B[2J\xC2\x9B\xE9)");
}

}  // namespace
}  // namespace w2v::test
