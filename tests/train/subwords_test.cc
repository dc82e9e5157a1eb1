#include "model/state.h"
#include "objective/subword_rows.h"
#include "support/support.h"
#include "w2v/formats.h"
#include "w2v/search.h"
#include "w2v/train.h"

namespace w2v::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

TEST(Ngrams, HashAsFastTextDoes) {
  EXPECT_THAT(BucketsOf("a", {3, 6, UINT32_MAX}), ElementsAre(2359087600));
  EXPECT_THAT(BucketsOf("é", {3, 6, UINT32_MAX}), ElementsAre(1002806231));
  EXPECT_EQ(BucketsOf("größe", {3, 6, 100}).size(), 5 + 4 + 3 + 2);
  EXPECT_EQ(BucketsOf("aa", {1, 2, 100}).size(), 2 + 3) << "a marker alone is no n-gram";
  EXPECT_THAT(BucketsOf("</s>", {3, 6, 100}), ElementsAre());
}

TEST(SubwordRows, GiveEachRowTheWholeStepOfItsMean) {
  const Vocabulary words({{"aaaa", 1}, {"b", 1}});
  const NgramRule rule{3, 3, 1000};
  const NgramLists lists(words, NgramIndex(rule, BucketsInUse(words, std::vector{2.0, 1.0}, rule)));
  const RowLayout layout{19};
  Model model =
      Get(Model::Create({{kInputs, 2}, {kNgrams, 4}}, layout, InitialValues::kTutorial, 1));
  const Replica own(model.table(kInputs), layout);
  const Replica ngrams(model.table(kNgrams), layout);
  Updater updater(layout, false);
  SubwordRows rows(own, ngrams, lists, 2, updater);

  // "aaa" comes twice, and so is row 0; "<aa" and "aa>" are 1 and 2.
  const float twice = model[kNgrams][0][18];
  const float mean =
      (model[kInputs][0][18] + 2 * twice + model[kNgrams][1][18] + model[kNgrams][2][18]) / 5;
  rows.Open({.words = {1, 0}, .lines = {}}, 0, 2);
  EXPECT_NEAR(rows.Mean(1)[18], mean, 1e-6);
  rows.Steps(1)[18] = 0.25;
  rows.CloseAll();
  EXPECT_NEAR(model[kNgrams][0][18], twice + 0.5, 1e-6);
}

TEST(SubwordRows, KeepAMeanThatTakesItsStepsAndLoseNone) {
  const Vocabulary words({{"ab", 1}});
  const NgramRule rule{3, 3, 1000};
  const NgramLists lists(words, NgramIndex(rule, BucketsInUse(words, std::vector{1.0}, rule)));
  const RowLayout layout{3};
  Model model = Get(Model::Create({{kInputs, 1}, {kNgrams, 2}}, layout));
  const Replica own(model.table(kInputs), layout);
  const Replica ngrams(model.table(kNgrams), layout);
  Updater updater(layout, false);
  SubwordRows rows(own, ngrams, lists, 1, updater);
  const float before = model[kNgrams][1][0];
  const Passage passage{.words = std::vector<WordId>(40), .lines = {}};
  for (size_t place = 0; place < 40; ++place) {
    rows.Open(passage, place, place + 1);
    EXPECT_NEAR(rows.Mean(place)[0], place, 0.5);
    rows.Steps(place)[0] = 1;
  }
  rows.CloseAll();
  EXPECT_NEAR(model[kNgrams][1][0], before + 40, 1e-4);
}

class SubwordTest : public testing::TestWithParam<bool> {
 protected:
  SubwordTest() {
    options_.cbow = GetParam();
    options_.bucket = 5000;
    options_.inputs = {folder_.Write("in", TopicText{5, 10, 2000, 10}.Generate())};
  }

  static Checkpoint Finish(absl::StatusOr<Trainer> trainer) {
    EXPECT_EQ(Get(trainer).Run({}), absl::OkStatus());
    return trainer->state();
  }

  Folder folder_;
  Options options_ = PlainOptions();
};

TEST_P(SubwordTest, AnUnknownWordJoinsItsTopicWithEveryLoss) {
  for (const Loss loss : {Loss::kNegativeSampling, Loss::kNce, Loss::kHierarchicalSoftmax}) {
    options_.loss = loss;
    options_.threads = loss == Loss::kNce ? 1 : 0;
    const WordSpace space(Get(Train(Get(Corpus::Read(options_)), options_)));
    EXPECT_EQ(TopicPurity(space.embeddings().Share()), 1);
    for (const auto [word, cosine] : Get(space.Similar("t3_new", 10))) {
      EXPECT_THAT(space.vocabulary().word(word), testing::StartsWith("t3_"));
    }
    EXPECT_FALSE(space.embeddings().Has(""));
  }
}

TEST_P(SubwordTest, BothKindsOfModelFileKeepEveryVector) {
  const Checkpoint model = Finish(Trainer::Start(Get(Corpus::Read(options_)), options_));
  OutputFile ours = Get(OutputFile::Open(folder_ / "c"));
  OutputFile fasttext = Get(OutputFile::Open(folder_ / "f"));
  ASSERT_EQ(model.Save(ours), absl::OkStatus());
  ASSERT_EQ(SaveFastText(model, fasttext), absl::OkStatus());
  const Embeddings trained = Get(model.Vectors());
  for (const std::string& path : {ours.path(), fasttext.path()}) {
    const Embeddings loaded = Get(LoadVectors(path));
    EXPECT_EQ(Flatten(loaded.vectors), Flatten(trained.vectors));
    EXPECT_EQ(Get(loaded.Vector("t3_né")), Get(trained.Vector("t3_né")));
  }
  const std::string bytes = folder_.Read("f");
  EXPECT_THAT(ErrorOf(LoadVectors(folder_.Write("f", bytes.substr(0, bytes.size() - 1)))),
              HasSubstr("promises 50 rows, but has 49"));
}

TEST_P(SubwordTest, FrozenWordsKeepTheirVectorsWhicheverModelHasSubwords) {
  Options plain = options_;
  plain.bucket.reset();
  for (auto [before, after] :
       {std::pair{options_, options_}, {plain, options_}, {options_, plain}}) {
    const Checkpoint old = Finish(Trainer::Start(Get(Corpus::Read(before)), before));
    after.freeze = true;
    after.inputs = {folder_.Write("new", TopicText{6, 12, 500, 10}.Generate())};
    const Corpus corpus = Get(Corpus::Read(after, old.ReadingToContinue()));
    const Embeddings now = Get(Finish(Trainer::Continue(corpus, after, old)).Vectors());
    EXPECT_GT(now.vocabulary.size(), 60);
    EXPECT_THAT(Flatten(now.vectors.Share(50, 20)),
                Pointwise(FloatNear(1e-5), Flatten(Get(old.Vectors()).vectors)));
  }
}

INSTANTIATE_TEST_SUITE_P(Both, SubwordTest, testing::Bool(),
                         [](const auto& info) { return info.param ? "Cbow" : "SkipGram"; });

}  // namespace
}  // namespace w2v::test
