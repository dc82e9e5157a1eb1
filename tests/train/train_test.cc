#include "w2v/train.h"

#include <latch>
#include <thread>

#include "support/executors.h"
#include "w2v/search.h"

namespace w2v::test {
namespace {

using testing::HasSubstr;

struct Outcome {
  Embeddings embeddings;
  std::vector<Progress> epochs;
};

ProgressCallback Recorder(std::vector<Progress>& epochs) {
  return [&](const Progress& progress) {
    if (progress.ends_epoch) epochs.push_back(progress);
    return absl::OkStatus();
  };
}

Outcome TrainOn(const std::string& text, const Options& options) {
  std::vector<Progress> epochs;
  Embeddings embeddings = Get(Train(Get(ReadText(text, options)), options, Recorder(epochs)));
  return {std::move(embeddings), epochs};
}

// Gives each worker a thread, however few cores there are. All take a chunk before any goes on.
class OnThreads : public Hogwild {
 public:
  using Hogwild::Hogwild;

  void Work(Job& job) override {
    std::latch started(static_cast<ptrdiff_t>(job.division.workers));
    std::vector<std::jthread> threads;
    while (threads.size() < job.division.workers) {
      threads.emplace_back([&] {
        const std::unique_ptr<Worker> worker = job.MakeWorker();
        EXPECT_TRUE(worker->Step());
        started.arrive_and_wait();
        while (worker->Step()) {
        }
      });
    }
    EXPECT_EQ(threads.size(), job.config.options.threads);
  }
};

template <class Way>
Outcome TrainWith(const std::string& text, Options options, int64_t workers) {
  options.threads = workers;
  Training training = Get(Training::Start(
      {Get(ReadText(text, options)), ConfigOf(options), std::make_unique<Way>(workers)}));
  std::vector<Progress> epochs;
  EXPECT_EQ(training.Run({Recorder(epochs)}), absl::OkStatus());
  return {Get(training.state().Vectors()), epochs};
}

class TrainTest : public testing::TestWithParam<bool> {
 protected:
  TrainTest() { options_.cbow = GetParam(); }

  Options options_ = PlainOptions();
};

TEST_P(TrainTest, RecoversPlantedTopics) {
  for (const int64_t threads : {1, 32}) {
    Outcome outcome =
        TrainWith<OnThreads>(TopicText{20, 20, 4000, 10}.Generate(), options_, threads);
    EXPECT_EQ(TopicPurity(std::move(outcome.embeddings)), 1);
    EXPECT_LT(outcome.epochs.back().loss, 0.7 * outcome.epochs.front().loss);
  }
}

TEST_P(TrainTest, TrainsEachTokenOncePerEpoch) {
  options_.iter = 3;
  for (const int line_length : {2, 7, 30002}) {
    std::string text = TopicText{3, 10, 30002 / line_length, line_length}.Generate();
    text.pop_back();
    for (const int64_t threads : {1, 2, 32}) {
      const std::vector<Progress> epochs = TrainWith<OnThreads>(text, options_, threads).epochs;
      ASSERT_EQ(epochs.size(), 3);
      for (int epoch = 1; const Progress& progress : epochs) {
        EXPECT_EQ(progress.epoch, epoch);
        EXPECT_EQ(progress.trained_tokens, 30002 * epoch++);
      }
    }
  }
}

TEST_P(TrainTest, MovesTheLastWordOfALongLineButNotAWordAlone) {
  std::string text = "alone\n" + TopicText{1, 10, 1, 30001}.Generate();
  text.back() = ' ';
  const Embeddings trained = TrainOn(text + "last", options_).embeddings;
  Model start = Get(Model::Create({{kInputs, trained.vocabulary.size()}},
                                  {trained.vectors.columns()}, options_.initial, options_.seed));
  const auto moved = [&](std::string_view word) {
    const WordId id = trained.vocabulary.Find(word).value();
    return !std::ranges::equal(trained.vectors[id], start[kInputs][id].first(options_.size));
  };
  EXPECT_TRUE(moved("last"));
  EXPECT_TRUE(IsZero(Get(trained.Vector("alone"))));
}

TEST_P(TrainTest, OneThreadAndOneSeedGiveTheSameVectors) {
  options_.sample = 0.01;
  const std::string text = TopicText().Generate();
  const std::vector<float> first = Flatten(TrainOn(text, options_).embeddings.vectors);
  EXPECT_TRUE(first == Flatten(TrainOn(text, options_).embeddings.vectors));
  options_.seed = 2;
  EXPECT_FALSE(first == Flatten(TrainOn(text, options_).embeddings.vectors));
}

TEST_P(TrainTest, ManyWorkersLearnWhatOneDoes) {
  const std::string text = TopicText{5, 10, 16000, 10}.Generate();
  const double loss = TrainWith<InTurns>(text, options_, 1).epochs.back().loss;
  for (const int64_t workers : {2, 32}) {
    Outcome outcome = TrainWith<InTurns>(text, options_, workers);
    EXPECT_NEAR(outcome.epochs.back().loss, loss, 0.05 * loss) << workers;
    EXPECT_EQ(TopicPurity(std::move(outcome.embeddings)), 1) << workers;
  }
}

// Each of these puts much weight on a few rows within one tile.
TEST_P(TrainTest, StaysStableWithFewWords) {
  options_.iter = 2;
  for (const auto& [window, negative, alpha] :
       {std::tuple{5, 5, 0.05}, {12, 5, 0.025}, {5, 64, 0.025}, {5, 5, 0.25}}) {
    options_.window = window;
    options_.negative = negative;
    options_.alpha = alpha;
    const Outcome outcome = TrainOn(TopicText{2, 5, 300, 60}.Generate(), options_);
    EXPECT_THAT(Flatten(outcome.embeddings.vectors),
                testing::Each(testing::AllOf(testing::Gt(-10), testing::Lt(10))));
    // Below the loss of a model that knows only how many noise words there are.
    EXPECT_LT(outcome.epochs.back().loss,
              std::log1p(negative) + negative * std::log1p(1.0 / negative));
  }
}

TEST_P(TrainTest, TrainsASingleWord) {
  const Outcome outcome = TrainOn("a a a a a a", options_);
  EXPECT_EQ(outcome.embeddings.vectors.rows(), 1);
  EXPECT_NEAR(outcome.epochs.front().loss, std::log(2), 1e-3) << "a word is not its own noise";
}

TEST_P(TrainTest, DivergenceIsAnErrorThatPointsAtTheRate) {
  options_.alpha = 100;
  EXPECT_THAT(ErrorOf(Train(Get(ReadText(TopicText().Generate())), options_)),
              HasSubstr("lower -alpha"));
}

INSTANTIATE_TEST_SUITE_P(Both, TrainTest, testing::Bool(),
                         [](const auto& info) { return info.param ? "Cbow" : "SkipGram"; });

class MethodTest : public testing::TestWithParam<Method> {
 protected:
  MethodTest() { std::tie(options_.loss, options_.optimizer, options_.cbow) = GetParam(); }

  Options options_ = PlainOptions();
};

TEST_P(MethodTest, RecoversPlantedTopicsWithOneWorkerOrMany) {
  const std::string text = TopicText{10, 10, 8000, 10}.Generate();
  for (const int64_t workers : {1, 16}) {
    Outcome outcome = TrainWith<InTurns>(text, options_, workers);
    EXPECT_GE(TopicPurity(std::move(outcome.embeddings)), 0.99) << workers;
    // The margin loss falls from 1 to its floor early in the first epoch.
    EXPECT_LT(outcome.epochs.back().loss,
              options_.loss == Loss::kMargin ? 0.2 : outcome.epochs.front().loss);
  }
}

TEST_P(MethodTest, OneThreadRepeatsItselfOnATinyVocabulary) {
  const std::string text = TopicText{1, 2, 200, 30}.Generate();
  const std::vector<float> first = Flatten(TrainOn(text, options_).embeddings.vectors);
  EXPECT_EQ(first.size(), 2 * options_.size);
  EXPECT_EQ(first, Flatten(TrainOn(text, options_).embeddings.vectors));
}

INSTANTIATE_TEST_SUITE_P(Every, MethodTest, testing::ValuesIn(EveryMethod()), NameOfMethod);

TEST(Train, TheTreeAddsToNegativeSampling) {
  const auto first_loss = [](bool hs, int64_t negative) {
    Options options = PlainOptions();
    options.hs = hs;
    options.negative = negative;
    options.alpha = 1e-6;
    return TrainOn(TopicText().Generate(), options).epochs.front().loss;
  };
  EXPECT_NEAR(first_loss(true, 5), first_loss(true, 0) + first_loss(false, 5), 0.05);
}

TEST(Train, MaxStepsCountsBatchesOfPairs) {
  Options options = PlainOptions();
  options.loss = Loss::kNce;
  options.window = 1;
  options.num_skips = 2;
  options.max_steps = 50;
  // Batches of 128 pairs are 64 centres, even though the first centre has only one pair: the first
  // batch takes four more, and the last of its chunk four fewer.
  EXPECT_EQ(TrainOn(TopicText{1, 50, 1, 9000}.Generate(), options).epochs.back().trained_tokens,
            50 * 64);
}

TEST(Train, IdsInAnyOrderGetTheirOwnRows) {
  // Ids that are equal modulo 3 share sentences. High ids are the frequent ones; 30 never occurs.
  Random random(1);
  std::vector<std::vector<WordId>> sentences(3000);
  for (WordId index = 0; index < sentences.size(); ++index) {
    while (sentences[index].size() < 8)
      sentences[index].push_back(3 * std::max(random.Below(10), random.Below(10)) + index % 3);
  }
  const Corpus corpus = Get(Corpus::FromIds(sentences, 31));
  for (const Loss loss :
       {Loss::kNegativeSampling, Loss::kNce, Loss::kHierarchicalSoftmax, Loss::kMultiLabel}) {
    Options options = PlainOptions();
    options.loss = loss;
    const WordSpace space(Get(Train(corpus, options)));
    ASSERT_EQ(space.vocabulary().size(), 31);
    for (WordId id = 0; id < 30; ++id) {
      EXPECT_EQ(space.vocabulary().word(id), std::to_string(id));
      EXPECT_GT(space.Similarity(id, (id + 3) % 30), space.Similarity(id, (id + 1) % 30) + 0.2)
          << Name(loss);
    }
  }
  EXPECT_EQ(ErrorOf(Corpus::FromIds(std::vector<std::vector<WordId>>{{1}, {2, 5}}, 5)),
            "sentence 1 holds the id 5, but the vocabulary's size is 5");
}

TEST(Train, RefusesACorpusWithNoPairs) {
  EXPECT_THAT(ErrorOf(Train(Get(ReadText("a\nb\na\n")), PlainOptions())),
              HasSubstr("nothing to learn"));
}

TEST(Train, TheCallbackRunsOnTheCallersThreadAndCanStopTheRun) {
  const Corpus corpus = Get(ReadText(TopicText().Generate()));
  Options options = PlainOptions();
  options.iter = 1000000;
  const auto stop = [caller = std::this_thread::get_id()](const Progress& /*progress*/) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return absl::CancelledError("enough");
  };
  EXPECT_EQ(ErrorOf(Train(corpus, options, stop)), "enough");
  const auto fail = [](const Progress& /*progress*/) -> absl::Status {
    throw std::range_error("");
  };
  EXPECT_THROW(Train(corpus, options, fail).IgnoreError(), std::range_error);
}

}  // namespace
}  // namespace w2v::test
