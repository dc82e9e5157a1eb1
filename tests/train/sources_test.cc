// Training on graphs and documents.

#include <ranges>

#include <absl/strings/str_replace.h>

#include "base/format.h"
#include "support/executors.h"
#include "w2v/infer.h"
#include "w2v/search.h"

namespace w2v::test {
namespace {

using testing::HasSubstr;

constexpr size_t kTopics = 4;

// Each loss with its usual optimizer, and one other optimizer.
std::vector<Method> SomeMethods() {
  std::vector<Method> methods;
  for (const bool cbow : {false, true}) {
    for (const Loss loss : {Loss::kNegativeSampling, Loss::kHierarchicalSoftmax, Loss::kMargin})
      methods.emplace_back(loss, Optimizer::kSgd, cbow);
    methods.emplace_back(Loss::kNce, Optimizer::kAdagrad, cbow);
    methods.emplace_back(Loss::kNegativeSampling, Optimizer::kAdam, cbow);
  }
  return methods;
}

// Cliques that are joined in a ring.
std::string Communities() {
  std::string edges;
  for (size_t topic = 0; topic < kTopics; ++topic) {
    edges += Format("t{}_0 t{}_1\n", topic, (topic + 1) % kTopics);
    for (int a = 0; a < 256; ++a) edges += Format("t{0}_{1} t{0}_{2}\n", topic, a / 16, a % 16);
  }
  return edges;
}

// The share of the text's lines whose nearest other in `known` has the same topic.
double DocumentPurity(const std::string& text, const Matrix& rows, const Matrix& known) {
  std::string topics;
  for (size_t at = 0; at < text.size(); at = text.find('\n', at) + 1) topics += text[at + 1];
  double right = 0;
  for (size_t row = 0; row < topics.size(); ++row) {
    std::pair<float, size_t> best{-2, 0};
    for (size_t other = 0; other < topics.size(); ++other) {
      if (other != row) best = std::max(best, {Cosine(rows[row], known[other]), other});
    }
    right += topics[best.second] == topics[row] ? 1 : 0;
  }
  return right / static_cast<double>(topics.size());
}

class SourceTest : public testing::TestWithParam<Method> {
 protected:
  SourceTest() {
    std::tie(options_.loss, options_.optimizer, options_.cbow) = GetParam();
    options_.size = 12;
  }

  // Also checks that stopping and resuming changes no byte.
  Checkpoint Trained(const Corpus& corpus) {
    Trainer unbroken = Get(Trainer::Start(corpus, options_));
    EXPECT_EQ(unbroken.Run({}), absl::OkStatus());
    const Checkpoint stopped =
        TrainUntil(0.45, corpus, Get(Trainer::Start(corpus, options_)).state());
    const Corpus again = Get(Corpus::Read(options_, stopped.ReadingToResume()));
    EXPECT_EQ(Get(Trainer::Resume(again, stopped.OptionsToResume(), stopped)).Run({}),
              absl::OkStatus());
    for (const auto [a, b] :
         std::views::zip(StateOf(stopped).model.tables, StateOf(unbroken.state()).model.tables))
      EXPECT_TRUE(Flatten(a.rows) == Flatten(b.rows)) << a.name;
    return stopped;
  }

  Folder folder_;
  Options options_ = PlainOptions();
};

TEST_P(SourceTest, WalksFindCommunities) {
  options_.inputs = {folder_.Write("edges", Communities())};
  options_.walks = 20;
  options_.walk_length = 20;
  options_.iter = 2;
  options_.q = 2;
  EXPECT_GT(TopicPurity(Get(Trained(Get(Corpus::Read(options_))).Vectors())), 0.85);
}

TEST_P(SourceTest, DocumentsOfATopicComeTogetherAndNewOnesJoinThem) {
  // Were a word's neighbours to tell its topic, dm's documents would not need to.
  const std::string text =
      absl::StrReplaceAll(TopicText{kTopics, 10, 80, 20}.Generate(), {{" ", " x "}});
  options_.inputs = {folder_.Write("text", text + "\n")};
  options_.documents =
      std::exchange(options_.cbow, false) ? DocumentModel::kDm : DocumentModel::kDbow;
  options_.iter = 25;
  options_.window = 1;
  const Checkpoint model = Trained(Get(Corpus::Read(options_)));
  const Embeddings trained = Get(model.Vectors(WhichVectors::kDocuments));
  EXPECT_GT(DocumentPurity(text, trained.vectors, trained.vectors), 0.9);
  EXPECT_TRUE(IsZero(trained.vectors[80]));

  const std::vector<float> before = Flatten(StateOf(model).model.tables[1].rows);
  const Inference inference = Get(Inference::Create(model));
  const auto infer = [&](const std::string& documents, int threads) {
    Options options = inference.options();
    options.inputs = {folder_.Write("new", documents)};
    options.threads = threads;
    return Get(inference.Infer(Get(inference.Read(options)), options)).vectors;
  };
  const Matrix all = infer(text, 2);
  EXPECT_GT(DocumentPurity(text, all, trained.vectors), 0.85);
  const Matrix few = infer("unknown\n" + text.substr(text.rfind('\n', text.size() - 2) + 1), 1);
  EXPECT_TRUE(IsZero(few[0]));
  EXPECT_THAT(few[1], testing::ElementsAreArray(all[79]));
  EXPECT_EQ(Flatten(StateOf(model).model.tables[1].rows), before);
}

INSTANTIATE_TEST_SUITE_P(Each, SourceTest, testing::ValuesIn(SomeMethods()), NameOfMethod);

TEST(Dbow, TrainsWordsOnlyWhenAsked) {
  Options options = PlainOptions();
  options.documents = DocumentModel::kDbow;
  options.size = 12;
  const Corpus corpus = Get(ReadText(TopicText{kTopics, 10, 80, 30}.Generate(), options));
  EXPECT_EQ(Get(Train(corpus, options)).vocabulary.word(79), "79")
      << "no word vectors are given out";
  options.train_words = true;
  EXPECT_EQ(TopicPurity(Get(Train(corpus, options))), 1);
  EXPECT_THAT(ErrorOf(Train(corpus, PlainOptions())), HasSubstr("must be given both when"));
}

}  // namespace
}  // namespace w2v::test
