#include <oneapi/tbb/global_control.h>

#include "support/executors.h"
#include "w2v/train.h"

namespace w2v::test {
namespace {

class DeterministicTest : public testing::TestWithParam<Method> {};

TEST_P(DeterministicTest, RepeatsOnAnyCoresAndAcrossStops) {
  Options options = PlainOptions();
  std::tie(options.loss, options.optimizer, options.cbow) = GetParam();
  options.deterministic = true;
  options.threads = options.cbow ? 5 : 16;
  if (options.optimizer == Optimizer::kAdam && options.cbow) options.bucket = 1000;
  const Corpus corpus = Get(ReadText(TopicText{5, 10, 3000, 10}.Generate()));
  Embeddings first = [&] {
    const tbb::global_control one_core(tbb::global_control::max_allowed_parallelism, 1);
    return Get(Train(corpus, options));
  }();

  const Checkpoint state = TrainUntil(0.3, corpus, Get(Trainer::Start(corpus, options)).state());
  ASSERT_NEAR(state.fraction(), 0.3, 0.02);
  ASSERT_EQ(Get(Trainer::Resume(corpus, state.OptionsToResume(), state))
                .Run({.checkpoint_every = 1e-9, .on_checkpoint = [](const Checkpoint& /*now*/) {}}),
            absl::OkStatus());
  EXPECT_TRUE(Flatten(Get(state.Vectors()).vectors) == Flatten(first.vectors));
  EXPECT_GE(TopicPurity(std::move(first)), 0.98);
}

TEST(Deterministic, ManyWorkersStayStableOnATinyVocabulary) {
  Options options = PlainOptions();
  options.deterministic = true;
  options.threads = 128;
  EXPECT_EQ(TopicPurity(Get(Train(Get(ReadText(TopicText{2, 5, 20000, 10}.Generate())), options))),
            1);
}

INSTANTIATE_TEST_SUITE_P(Every, DeterministicTest, testing::ValuesIn(EveryMethod()), NameOfMethod);

}  // namespace
}  // namespace w2v::test
