#include <cmath>

#include "base/format.h"
#include "support/executors.h"
#include "support/reference.h"
#include "w2v/search.h"

namespace w2v::test {
namespace {

// Lines that take four fifths of their words from one of ten topics of twenty words.
std::vector<std::vector<std::string>> TopicalLines(int count, size_t length) {
  Random random(1);
  std::vector<std::vector<std::string>> lines(count);
  for (auto& line : lines) {
    for (const uint32_t topic = random.Below(10); line.size() < length;)
      line.push_back(
          Format("t{}_{}", random.Below(5) > 0 ? topic : random.Below(10), random.Below(20)));
  }
  return lines;
}

// As a log of clicks does, it has some tokens many times in a row.
std::string Stuttering() {
  Random random(2);
  std::string text;
  for (const auto& line : TopicalLines(1500, 10)) {
    for (const std::string& word : line) {
      for (int left = std::array{1, 1, 2, 5, 20}[random.Below(5)]; left > 0; --left)
        text += word + " ";
    }
    text += "\n";
  }
  return text;
}

double LongestVector(const Matrix& vectors) {
  double longest = 0;
  for (size_t row = 0; row < vectors.rows(); ++row)
    longest = std::max(longest, Dot(vectors[row].data(), vectors[row].data(), vectors.columns()));
  return std::sqrt(longest);
}

class RepeatsTest : public testing::TestWithParam<Method> {
 protected:
  RepeatsTest() { std::tie(options_.loss, options_.optimizer, options_.cbow) = GetParam(); }

  Options options_ = PlainOptions();
};

TEST_P(RepeatsTest, RunsOfOneTokenDoNotHideTheTopics) {
  // CBOW's window often holds only the word that it predicts, so it learns less here. With Huffman
  // softmax that is most marked, in word2vec.c too. Chance is 0.1.
  const double cbow_floor = options_.loss == Loss::kHierarchicalSoftmax ? 0.3 : 0.7;
  EXPECT_GE(TopicPurity(Get(Train(Get(ReadText(Stuttering())), options_))),
            options_.cbow ? cbow_floor : 0.95);
}

TEST_P(RepeatsTest, PaddingDoesNotBlowUpTheVectors) {
  std::string text;
  for (const auto& line : TopicalLines(1000, 10))
    text += Join(line, " ") + " " + Join(std::vector<std::string>(100, "PAD"), " ") + "\n";
  options_.window = 10;
  if (options_.loss == Loss::kNegativeSampling) options_.negative = 20;
  const Embeddings trained = Get(Train(Get(ReadText(text)), options_));
  EXPECT_LT(LongestVector(trained.vectors), 15);
}

INSTANTIATE_TEST_SUITE_P(Every, RepeatsTest, testing::ValuesIn(EveryMethod()), NameOfMethod);

TEST(Repeats, ABatchOfPlainDescentDoesNotOvershoot) {
  Options options = PlainOptions();
  options.batch_size = 128;
  for (const Loss loss : {Loss::kNegativeSampling, Loss::kHierarchicalSoftmax}) {
    options.loss = loss;
    EXPECT_GE(TopicPurity(Get(Train(Get(ReadText(Stuttering())), options))), 0.95);
  }
}

TEST(SortedText, ALongRunOfCbowKeepsItsTopics) {
  std::vector<std::vector<std::string>> lines = TopicalLines(2000, 20);
  std::ranges::sort(lines);
  std::string text;
  for (const auto& line : lines) text += Join(line, " ") + "\n";
  Options options = PlainOptions();
  options.cbow = true;
  options.iter = 100;
  const Corpus corpus = Get(ReadText(text));
  for (const size_t workers : {1, 2}) {
    Training training =
        Get(Training::Start({corpus, ConfigOf(options), std::make_unique<InTurns>(workers)}));
    ASSERT_EQ(training.Run({}), absl::OkStatus());
    EXPECT_GE(TopicPurity(Get(training.state().Vectors())), 0.95) << workers;
  }
}

TEST(DefaultSample, DoesNotStarveASmallVocabulary) {
  const auto share_kept = [](const TopicText& text, std::optional<double> sample) {
    Options options = PlainOptions();
    options.sample = sample;
    Progress last;
    Get(Train(Get(ReadText(text.Generate())), options, [&](const Progress& progress) {
      last = progress;
      return absl::OkStatus();
    }));
    return static_cast<double>(last.trained_tokens) / static_cast<double>(last.tokens);
  };
  for (const uint32_t words : {2, 6, 20}) {
    EXPECT_GT(share_kept({4, words, 500, 10}, std::nullopt), 0.6) << words;
    EXPECT_LT(share_kept({4, words, 500, 10}, 1e-3), 0.4) << words;
  }
  // With as many words as ordinary text has, it is word2vec.c's.
  const TopicText ordinary{2, 1000, 2000, 10};
  EXPECT_EQ(share_kept(ordinary, std::nullopt), share_kept(ordinary, 1e-3));
}

}  // namespace
}  // namespace w2v::test
