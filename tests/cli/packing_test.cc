// Holds each archive and compression format to its own tool.

#include <ranges>

#include "base/documents.h"
#include "base/status.h"
#include "support/command.h"

namespace w2v::test {
namespace {

using testing::HasSubstr;

class PackingTest : public CommandTest {
 protected:
  // The text is in.txt, and again in the files a, empty and b.
  void SetUp() override {
    ASSERT_TRUE(Run(
        "head -n 300 in.txt >a; : >empty; tail -n +301 in.txt >b; touch -d 2020-01-01 a empty b"));
  }

  absl::StatusOr<std::string> Unpacked(const std::string& name, bool as_version_1 = false) const {
    std::string text;
    const auto append = [&](const Document& document) {
      return document.stream.ForEachBlock([&](std::string_view block) {
        text += block;
        return absl::OkStatus();
      });
    };
    W2V_RETURN_IF_ERROR(ForEachDocument(
        folder_ / name, {.unpacking = {.expects_text = true, .as_version_1 = as_version_1}},
        append));
    return text;
  }
};

struct Packing {
  std::string file;
  std::string pack;    // Writes $x.
  std::string unpack;  // Prints the text of the file that follows.
};

// NOLINTNEXTLINE(misc-multiple-inheritance): this is how GoogleTest gives a fixture parameters.
class EachPacking : public PackingTest, public testing::WithParamInterface<Packing> {};

// Flips a bit, zeroes a block or cuts the file short, most often near its ends, where headers and
// indexes are.
std::string Damaged(std::string bytes, Random& random) {
  const size_t near = random.Below(200);
  const size_t anywhere = random.Below(bytes.size());
  const size_t at = std::array{near, bytes.size() - 1 - near, anywhere}[random.Below(3)];
  const uint32_t kind = random.Below(3);
  if (kind == 0) bytes[at] = static_cast<char>(bytes[at] ^ (1 << random.Below(8)));
  if (kind == 1) std::ranges::fill(std::span(bytes).subspan(at) | std::views::take(4096), 0);
  if (kind == 2) bytes.resize(at);
  return bytes;
}

TEST_P(EachPacking, GivesWhatItsToolDoesOrAnError) {
  const auto& [file, pack, unpack] = GetParam();
  const std::string text = folder_.Read("in.txt");
  ASSERT_TRUE(Run(Format("x={}; {}", file, pack))) << err_;
  ASSERT_TRUE(Get(Unpacked(file)) == text);
  EXPECT_TRUE(Run(Format("cat {} | w2v phrases -read-phrases empty -input - | cmp - in.txt", file)))
      << err_;

  const std::string whole = folder_.Read(file);
  Random random(1);
  int refused = 0;
  for (int trial = 0; trial < 60; ++trial) {
    folder_.Write(file, Damaged(whole, random));
    const absl::StatusOr<std::string> ours = Unpacked(file);
    if (!ours.ok()) {
      ++refused;
      EXPECT_THAT(ErrorOf(ours), HasSubstr(file));
    } else if (*ours != text) {
      // The format has no checksum for this part.
      EXPECT_TRUE(Run(Format("{} {}", unpack, file)) && out_ == *ours) << trial << err_;
    }
  }
  EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(
    , EachPacking,
    testing::ValuesIn(std::vector<Packing>{
        {"joined.gz", "gzip -nc a empty b >$x", "gzip -dc"},
        {"padded.gz", "gzip -nc in.txt >$x; head -c 150 /dev/zero >>$x", "gzip -dc"},
        {"joined.bz2", "bzip2 -c a empty b >$x", "bzip2 -dc"},
        {"padded.xz", "(xz -0c a empty; head -c 8 /dev/zero; xz -0c b) >$x", "xz -dc"},
        {"one.lzma", "xz -0c --format=lzma in.txt >$x", "xz -dc"},
        {"joined.zst", "zstd -qc a empty b >$x", "zstd -dc"},
        {"long.zst", "cat in.txt | zstd -q --long=31 --single-thread >$x", "zstd -dc --long=31"},
        {"skippable.zst", R"((printf 'P*M\x18\2\0\0\0hi'; zstd -qc in.txt) >$x)", "zstd -dc"},
        {"joined.lz4", "lz4 -mc a empty b >$x", "lz4 -dc"},
        {"legacy.lz4", "(lz4 -lc a; lz4 -lc empty; lz4 -lc b) >$x", "lz4 -dc"},
        {"mixed.lz4", "(lz4 -c empty; lz4 -lc a; lz4 -c empty; lz4 -c b) >$x", "lz4 -dc"},
        {"plain.zip", "zip -qX $x a empty b", "unzip -p"},
        {"stored.zip", "zip -qX0 $x a empty b", "unzip -p"},
        {"streamed.zip", "zip -qX - a empty b | cat >$x", "unzip -p"},
        {"large.zip", "zip -qX -fz $x a empty b", "unzip -p"},
        {"plain.7z", "7z a -mtm=off $x a empty b", "7z x -so"},
        {"plain.tar", "tar -b 1 -cf $x a empty b", "tar -xOf"},
        {"joined.tar", "(tar -b 1 -c a; tar -b 1 -c empty b) >$x", "tar -ixOf"},
        {"plain.tgz", "tar --mtime=@0 -czf $x a empty b", "tar -xOf"},
        {"joined.tar.zst", "for f in a b; do tar --mtime=@0 --zstd -c $f; done >$x", "tar -ixOf"},
    }),
    [](const testing::TestParamInfo<Packing>& info) {
      std::string name = info.param.file;
      std::ranges::replace(name, '.', '_');
      return name;
    });

TEST_F(PackingTest, ALegacyLz4FileMayHaveManyBlocks) {
  ASSERT_TRUE(Run("for n in {1..200}; do cat in.txt; done >long; lz4 -lc long >long.lz4"));
  ASSERT_GT(folder_.Read("long").size(), 8 << 20);
  EXPECT_TRUE(Get(Unpacked("long.lz4")) == folder_.Read("long"));
}

TEST_F(PackingTest, LinksCountAsInTheUnpackedFolder) {
  ASSERT_TRUE(Run(R"(
    mkdir -p d/sub d/.store; cp a d/sub/a; gzip <b >d/.store/b
    ln d/sub/a d/hard; ln -s sub/a d/soft; ln -s soft d/chain; ln -s sub d/folder; ln -s .store/b d/b
    tar -czf d.tgz d; zip -qry d.zip d; 7z a d.7z d; tar -cf nested.tar d.tgz
    train -input d -save-vocab expected)"))
      << err_;
  for (const std::string name : {"d.tgz", "d.zip", "d.7z", "nested.tar"}) {
    EXPECT_TRUE(Run(Format("train -input {} -save-vocab - | cmp - expected", name)))
        << name << err_;
  }
  EXPECT_FALSE(Run("cat d.tgz | train -input -"));
  EXPECT_THAT(err_, HasSubstr("a pipe cannot be read twice"));
}

TEST_F(PackingTest, ARunOfCheckpointVersion1GetsThePartThatItStartedOn) {
  ASSERT_TRUE(
      Run("(tar -c a; tar -c b) >joined.tar; ln -s a link; tar -cf linked.tar a link\n"
          "lz4 -mc a empty b >x.lz4; (lz4 -lc a; lz4 -lc empty; lz4 -lc b) >legacy.lz4"));
  for (const char* name : {"joined.tar", "linked.tar", "x.lz4", "legacy.lz4"})
    EXPECT_TRUE(Get(Unpacked(name, true)) == folder_.Read("a")) << name;
}

TEST_F(PackingTest, NamesWhatItCannotRead) {
  for (const auto& [script, error] : std::vector<std::array<std::string, 2>>{
           {": >x.gz", "x.gz: it is empty"},
           {"bzip2 <a >y; head -c 6 y >x.bz2", "x.bz2: it is cut short"},
           {"(gzip <a; cat b) >x.gz", "x.gz: it is damaged"},
           {"zip -q 1.zip a; zip -q 2.zip b; cat 1.zip 2.zip >x.zip", "several zip files joined"},
           {"zip -q -P secret x.zip a", "unpack it first"},
           {"7z a -tzip -mm=deflate64 x.zip a", "unpack it first"},
           {R"(printf 'Rar!\x1A\x07\1\0' >x.rar)", "it is a RAR file; unpack it first"},
           {"gzip <a | tail -c +11 >x.br", "it is a Brotli file; unpack it first"},
           {"ln -s gone link; tar -cf x.tar a link", "link is a link to gone"},
           {"ln -s . loop; tar -cf x.tar a loop", "its links form a loop"}}) {
    EXPECT_FALSE(Run(Format("rm -f x.*; {}; train -input a x.*", script))) << script;
    EXPECT_THAT(err_, HasSubstr(error));
  }
}

TEST_F(PackingTest, TextIsNeverTakenForAnArchive) {
  for (const std::string& start : std::vector<std::string>{
           "PK001 PK002", "PK00PK", "BZh9 b", "LZIP b", "7z b", "] b", "Rar! b", "MSCF b",
           "070707 b", "!<arch>\n", "begin 644 x\n", std::string(257, 'x') + "ustar  b"}) {
    const std::string text = start + folder_.Read("a");
    for (const char* name : {"text", "text.gz"}) {
      folder_.Write(name, text);
      EXPECT_TRUE(Get(Unpacked(name)) == text) << start;
    }
  }
}

}  // namespace
}  // namespace w2v::test
