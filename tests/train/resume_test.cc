#include <numeric>

#include "base/binary.h"
#include "base/stable_hash.h"
#include "support/executors.h"
#include "train/chunk_order.h"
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

  Checkpoint state = Get(Trainer::Start(corpus, options)).state();
  for (const double share : {0.15, 1.0 / 3, 0.5, 0.7}) {
    state = TrainUntil(share, corpus, state);
    ASSERT_NEAR(state.fraction(), share, 0.05);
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

TEST(Resume, WithOtherThreadsTrainsEachTokenOnce) {
  // Each word occurs once, so one that is skipped keeps its first vector.
  constexpr size_t kTokens = 20000;
  std::string text;
  for (size_t token = 0; token < kTokens; ++token)
    text += std::to_string(token) + (token % 10 == 9 ? "\n" : " ");
  const Corpus corpus = Get(ReadText(text));
  for (const auto& [before, after] : {std::pair{2, 1}, {1, 4}, {5, 3}}) {
    Options options = PlainOptions();
    options.iter = 1;
    options.initial = InitialValues::kTutorial;
    options.deterministic = true;
    options.threads = before;
    const Embeddings first = Get(Get(Trainer::Start(corpus, options)).state().Vectors());
    const Checkpoint state = TrainUntil(0.5, corpus, Get(Trainer::Start(corpus, options)).state());
    options.threads = after;
    ASSERT_EQ(Get(Trainer::Resume(corpus, options, state)).Run({}), absl::OkStatus());
    EXPECT_EQ(StateOf(state).cursor.trained_items, kTokens);
    const Embeddings last = Get(state.Vectors());
    for (size_t word = 0; word < kTokens; ++word)
      ASSERT_FALSE(std::ranges::equal(first.vectors[word], last.vectors[word])) << word;
  }
}

TEST(Checkpoint, KeepsTablesAndPassesOverSectionsThatItDoesNotKnow) {
  const Folder folder;
  OutputFile file = Get(OutputFile::Open(folder / "c"));
  Checkpoint state = Get(Trainer::Start(Get(ReadText("a b")), PlainOptions())).state();
  Model& model = StateOf(state).model;
  Table& added =
      model.tables.emplace_back("documents", Side::kInput, Vocabulary({{"x", 3}, {"y", 1}}),
                                Get(Matrix::Zeros(2, model.layout.floats())));
  added.frozen = {false, true};
  added.rows[1][19] = 7;
  ASSERT_EQ(state.Save(file), absl::OkStatus());
  std::string bytes = folder.Read("c");
  bytes.resize(bytes.size() - sizeof(uint64_t));
  bytes += BytesOf<uint64_t>(5) + "later" + BytesOf<uint64_t>(2) + "??";
  const Checkpoint loaded =
      Get(Checkpoint::Load(folder.Write("c", bytes + BytesOf(StableHash::Of(bytes)))));

  const Table& table = StateOf(loaded).model.tables.back();
  EXPECT_EQ(table.name, "documents");
  EXPECT_EQ(std::get<Vocabulary>(table.keys).word(1), "y");
  EXPECT_EQ(table.frozen, added.frozen);
  EXPECT_EQ(Flatten(table.rows), Flatten(added.rows));
}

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
  Checkpoint state = Get(Trainer::Start(Get(ReadText("a b")), PlainOptions())).state();
  StateOf(state).model[kOutputs][1][3] = INFINITY;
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
