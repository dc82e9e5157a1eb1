#include "w2v/tensorboard.h"

#include "support/support.h"

namespace w2v::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

TEST(TensorBoardLog, WritesEventsAndTheProjectorsFiles) {
  const Folder folder;
  TensorBoardLog log = Get(TensorBoardLog::Open(folder / ""));
  const std::string name = folder.List().at(0);
  EXPECT_THAT(name, HasSubstr("tfevents"));
  // The length of the version record and its checksum, as in every file that TensorFlow writes.
  EXPECT_THAT(folder.Read(name), testing::StartsWith("\x18\0\0\0\0\0\0\0\xA3\x7F\x4B\x22"s));

  Progress progress{.fraction = 0.5, .tokens = 300, .recent_loss = 2, .rate = 0.5, .seconds = 1};
  ASSERT_TRUE(log.Add(progress).ok());
  const std::string events = folder.Read(name);
  for (const std::string& field : {"\x10\xAC\x02"s, "loss\x15\0\0\0\x40"s, "rate\x15\0\0\0\x3F"s}) {
    EXPECT_THAT(events, HasSubstr(field));
  }
  progress.fraction += 1e-5;
  ASSERT_TRUE(log.Add(progress).ok());
  EXPECT_EQ(folder.Read(name), events) << "too soon for another point";

  ASSERT_TRUE(log.SaveVectors(MakeEmbeddings({{"a", {1, -0.5}}, {"b", {-2, 0}}})).ok());
  EXPECT_EQ(folder.Read("w2v-vectors.tsv"), "1\t-0.5\n-2\t0\n");
  EXPECT_EQ(folder.Read("w2v-vectors.words.tsv"), "a\nb\n");
  EXPECT_THAT(folder.Read("projector_config.pbtxt"), HasSubstr("tensor_path: \"w2v-vectors.tsv\""));
}

}  // namespace
}  // namespace w2v::test
