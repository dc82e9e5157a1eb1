#include <numeric>

#include "support/support.h"
#include "train/chunk_order.h"
#include "train/job.h"
#include "train/start.h"
#include "w2v/train.h"

namespace w2v::test {
namespace {

using testing::HasSubstr;

class ResumeTest : public testing::TestWithParam<Method> {};

TEST_P(ResumeTest, StoppingAnywhereChangesNoByte) {
  Options options = PlainOptions();
  std::tie(options.loss, options.optimizer, options.cbow) = GetParam();
  options.iter = 3;
  options.shuffle = options.cbow;
  if (options.loss == Loss::kHierarchicalSoftmax) options.bucket = 100;
  if (options.loss != Loss::kMultiLabel) options.sample = 0.02;
  const Corpus corpus = Get(ReadText(TopicText{4, 10, 300, 10}.Generate()));
  const std::vector<float> unbroken = Flatten(Get(Train(corpus, options)).vectors);

  const Folder folder;
  OutputFile file = Get(OutputFile::Open(folder / "c"));
  Checkpoint state = Get(Trainer::Start(corpus, options)).state();
  for (int stop = 0; stop < 4; ++stop) {
    const auto job = Get(Job::Create({corpus, state.OptionsToResume(), 1, state}));
    const auto worker = job->MakeWorker({});
    const uint64_t last_chunk = job->coordinator.place().chunks + 6;
    while (worker->Step()) {
      if (job->coordinator.place().chunks == last_chunk) job->coordinator.EndLeg();
    }
    state.contents().place = job->coordinator.place();
    ASSERT_EQ(state.Save(file), absl::OkStatus());
    state = Get(Checkpoint::Load(file.path()));
  }
  ASSERT_FALSE(state.finished());
  Progress last;
  const auto record = [&](const Progress& progress) {
    last = progress;
    return absl::OkStatus();
  };
  ASSERT_EQ(Get(Trainer::Resume(corpus, state.OptionsToResume(), state)).Run({record}),
            absl::OkStatus());
  EXPECT_EQ(last.fraction, 1);
  EXPECT_TRUE(Flatten(Get(state.Vectors()).vectors) == unbroken);
}

INSTANTIATE_TEST_SUITE_P(Every, ResumeTest, testing::ValuesIn(EveryMethod()), NameOfMethod);

TEST(Checkpoint, AChangeToAnyByteIsRefused) {
  Options options = PlainOptions();
  options.size = 2;
  const Folder folder;
  OutputFile file = Get(OutputFile::Open(folder / "c"));
  ASSERT_EQ(Get(Trainer::Start(Get(ReadText("a b")), options)).state().Save(file),
            absl::OkStatus());
  const std::string whole = folder.Read("c");
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 0x10;
    ASSERT_FALSE(Checkpoint::Load(folder.Write("c", damaged)).ok()) << at;
    ASSERT_FALSE(Checkpoint::Load(folder.Write("c", whole.substr(0, at))).ok()) << at;
  }
}

TEST(Checkpoint, ADivergedModelNeverReplacesAGoodOne) {
  const Folder folder;
  OutputFile file = Get(OutputFile::Open(folder.Write("c", "good")));
  const Checkpoint state = Get(NewState(Get(ReadText("a b")), PlainOptions()));
  state.contents().model.outputs[1][3] = INFINITY;
  EXPECT_THAT(ErrorOf(state.Save(file)), HasSubstr("not finite"));
  EXPECT_EQ(folder.Read("c"), "good");
}

TEST(Validate, MeasuresHeldOutTextAndChangesNothing) {
  const Folder folder;
  const std::string text = TopicText().Generate();
  const Corpus corpus = Get(ReadText(text));
  std::string mixed;  // Its lines join words of different topics.
  for (int token = 0; token < 2000; ++token) mixed += "t" + std::to_string(token % 10) + "_1 ";
  for (const auto& [loss, cbow] : {std::pair{Loss::kNegativeSampling, false},
                                   {Loss::kNce, true},
                                   {Loss::kHierarchicalSoftmax, false}}) {
    Options options = PlainOptions();
    options.loss = loss;
    options.cbow = cbow;
    const std::vector<float> plain = Flatten(Get(Train(corpus, options)).vectors);
    const auto losses_on = [&](const std::string& held_out) {
      options.validate = folder.Write("held-out", held_out);
      std::vector<double> losses;
      const auto record = [&](const Progress& progress) {
        if (progress.ends_epoch) losses.push_back(progress.validation_loss.value());
        return absl::OkStatus();
      };
      EXPECT_TRUE(Flatten(Get(Train(corpus, options, record)).vectors) == plain);
      return losses;
    };
    const std::vector<double> similar = losses_on(text.substr(0, 9000));
    ASSERT_EQ(similar.size(), 5);
    EXPECT_LT(similar.back(), similar.front());
    EXPECT_GT(losses_on(mixed).back(), 1.5 * similar.back());
  }
}

TEST(Shuffle, EachEpochHasEveryChunkOnceInAnOrderOfItsOwn) {
  EXPECT_THAT((ChunkOrder{{}, 3}.Of(8, 0)), testing::ElementsAre(0, 3, 6, 1, 4, 7, 2, 5));
  for (const size_t chunks : {50, 300001}) {
    std::vector<size_t> order = (ChunkOrder{1, 7}.Of(chunks, 0));
    EXPECT_TRUE(order == (ChunkOrder{1, 7}.Of(chunks, 0)));
    EXPECT_FALSE(order == (ChunkOrder{1, 7}.Of(chunks, 1)));
    EXPECT_FALSE(order == (ChunkOrder{2, 7}.Of(chunks, 0)));
    std::vector<size_t> all(chunks);
    std::ranges::iota(all, 0);
    std::ranges::sort(order);
    EXPECT_TRUE(order == all);
  }
}

}  // namespace
}  // namespace w2v::test
