#include <charconv>
#include <cmath>

#include "base/documents.h"
#include "base/format.h"
#include "base/linux.h"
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

CgroupLimits LimitsIn(const std::vector<std::pair<std::string, std::string>>& files) {
  const Folder root;
  for (const auto& [name, text] : files) {
    fs::create_directories(fs::path(root / name).parent_path());
    root.Write(name, text);
  }
  return ReadCgroupLimits(root / "");
}

TEST(Cgroups, TheTightestLimitOnThePathCountsInVersion2) {
  const CgroupLimits limits = LimitsIn({{"proc/self/cgroup", "0::/jobs/job:7/step\n"},
                                        {"sys/fs/cgroup/jobs/memory.max", "9000\n"},
                                        {"sys/fs/cgroup/jobs/cpu.max", "250000 100000\n"},
                                        {"sys/fs/cgroup/jobs/job:7/memory.max", "5000\n"},
                                        {"sys/fs/cgroup/jobs/job:7/step/memory.max", "max\n"},
                                        {"sys/fs/cgroup/jobs/job:7/step/cpu.max", "max 100000\n"},
                                        {"sys/fs/cgroup/jobs/other/memory.max", "1\n"}});
  EXPECT_EQ(limits.bytes, 5000);
  EXPECT_EQ(limits.cores, 3);
}

TEST(Cgroups, EachControllerHasItsOwnPathInVersion1) {
  const CgroupLimits limits =
      LimitsIn({{"proc/self/cgroup", "5:memory:/a/b\n4:cpu,cpuacct:/c/d\n1:name=systemd:/e\n"},
                {"sys/fs/cgroup/memory/a/memory.limit_in_bytes", "4096\n"},
                {"sys/fs/cgroup/memory/a/b/memory.limit_in_bytes", "9223372036854771712\n"},
                {"sys/fs/cgroup/cpu,cpuacct/c/cpu.cfs_quota_us", "100000\n"},
                {"sys/fs/cgroup/cpu,cpuacct/c/cpu.cfs_period_us", "50000\n"},
                {"sys/fs/cgroup/cpu,cpuacct/c/d/cpu.cfs_quota_us", "-1\n"},
                {"sys/fs/cgroup/cpu,cpuacct/c/d/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(limits.bytes, 4096);
  EXPECT_EQ(limits.cores, 2);
}

TEST(Cgroups, AContainerSeesItsOwnGroupAtTheTop) {
  const CgroupLimits limits =
      LimitsIn({{"proc/self/cgroup", "0::/host/path\n"}, {"sys/fs/cgroup/memory.max", "7\n"}});
  EXPECT_EQ(limits.bytes, 7);
  EXPECT_EQ(limits.cores, std::nullopt);
  EXPECT_EQ(LimitsIn({}).bytes, std::nullopt);
}

TEST(ReadWhole, AsksForNoSharedMapping) {
  const Folder folder;
  const SharedBytes file = Get(ReadWhole(folder.Write("mapped", "text")));
  EXPECT_EQ(file.bytes, "text");
  EXPECT_THAT(folder.Read("/proc/self/maps"), testing::ContainsRegex(" r--p [^\n]*/mapped\n"));
}

TEST(ReadWhole, ReadsAFileThatCannotBeMapped) {
  const std::string path = "/sys/devices/system/cpu/online";
  const absl::StatusOr<File> file = File::OpenToRead(path);
  if (!file.ok() || file->Map().ok()) GTEST_SKIP() << "this system has no such file";
  EXPECT_EQ(Get(ReadWhole(path)).bytes, Folder().Read(path));
}

TEST(Unicode, FoldsCaseAndDisarmsControlCharacters) {
  EXPECT_EQ(FoldCase("STRAßE U\u0308nï \xE9"), "strasse ünï \xE9");
  EXPECT_EQ(Printable("é\x1B[2J\u009B\xE9"), R"(é\x1B[2J\xC2\x9B\xE9)");
}

TEST(Shortest, UsesAnExponentOnlyForVerySmallAndLargeNumbers) {
  EXPECT_EQ(Shortest(0.0001), "0.0001");
  EXPECT_EQ(Shortest(0.000025), "2.5e-05");
  EXPECT_EQ(Shortest(-1e6), "-1000000");
  EXPECT_EQ(Shortest(1e16), "1e+16");
  EXPECT_EQ(Shortest(0), "0");
}

TEST(Shortest, AFloatHasTheStandardLibrarysDigits) {
  std::vector<float> numbers = {0, 1e-4F, 0.1F, 0.3F, 7.9999995F, 100};
  for (int power = -13; power < 5; ++power) numbers.push_back(std::ldexp(1.0F, power));
  Random random(1);
  while (numbers.size() < 100000) numbers.push_back(-std::exp2(17 * random.Unit() - 13));
  std::array<char, kMaxFloatBytes> ours{};
  std::array<char, kMaxFloatBytes> standard{};
  for (const float number : numbers) {
    const char* end =
        std::to_chars(standard.begin(), standard.end(), number, std::chars_format::fixed).ptr;
    ASSERT_EQ(std::string_view(ours.data(), PutShortest(number, ours.data())),
              std::string_view(standard.data(), end));
  }
  EXPECT_EQ(std::string_view(ours.data(), PutShortest(-9.9e-5F, ours.data())), "-9.9e-05");
}

}  // namespace
}  // namespace w2v::test
