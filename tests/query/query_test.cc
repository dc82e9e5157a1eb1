#include <cmath>

#include "support/reference.h"
#include "support/support.h"
#include "w2v/evaluate.h"
#include "w2v/search.h"

namespace w2v::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(WordSpace, NearestAgreesWithSortingEverything) {
  Random random(1);
  const WordSpace space(
      {Vocabulary(std::vector<WordCount>(333)), RandomMatrix(333, 21, random, 1)});
  const Matrix queries = RandomMatrix(70, 21, random, 1);
  const auto rankings = space.Nearest(queries, 5, 301);
  for (size_t query = 0; query < queries.rows(); ++query) {
    std::vector<std::pair<double, WordId>> all;
    for (WordId word = 0; word < 301; ++word) {
      all.emplace_back(Dot(queries[query].data(), space.unit_vectors()[word].data(), 21), word);
    }
    std::ranges::sort(all, std::greater<>());
    ASSERT_EQ(rankings[query].size(), 5);
    for (size_t rank = 0; const auto& [word, similarity] : rankings[query]) {
      EXPECT_EQ(word, all[rank].second);
      EXPECT_NEAR(similarity, all[rank++].first, 1e-5);
    }
  }
}

WordSpace Royals() {
  return WordSpace(MakeEmbeddings({{"man", {1, 0, 0}},
                                   {"woman", {0, 2, 0}},
                                   {"King", {3, 0, 4}},
                                   {"queen", {1, 3, 4}},
                                   {"KING", {-0.4, 1, 0.8}},
                                   {"void", {0, 0, 0}}}));
}

TEST(WordSpace, SimilarRanksTheOtherWordsByCosine) {
  const WordSpace space = Royals();
  const std::vector<Neighbour> nearest = Get(space.Similar("man", 100));
  ASSERT_EQ(nearest.size(), 5);
  EXPECT_EQ(nearest.front().word, 2);
  EXPECT_FLOAT_EQ(nearest.front().similarity, 0.6);
  EXPECT_EQ(nearest.back().word, 4);
  EXPECT_EQ(Get(space.Similar("void", 2)).front().similarity, 0);
  EXPECT_EQ(ErrorOf(space.Similar("qeuen", 1)), "'qeuen' has no vector; did you mean 'queen'?");
}

TEST(Evaluate, AnalogiesIgnoreCaseAndPassOverTheQuestionsWords) {
  const std::vector<Analogy> set = {{"Man", "WOMAN", "king", "queen"},
                                    {"man", "woman", "king", "void"},
                                    {"man", "woman", "king", "unknown"}};
  const Score all = Get(Evaluate(Royals(), set));
  EXPECT_EQ(std::tuple(all.value, all.covered, all.items), std::tuple(0.5, 2, 3));
  const Score restricted = Get(Evaluate(Royals(), set, 5));
  EXPECT_EQ(std::tuple(restricted.value, restricted.covered), std::tuple(1, 1));
  EXPECT_TRUE(std::isnan(Get(Evaluate(Royals(), set, 2)).value));
}

TEST(Evaluate, PairsGetSpearmansCorrelationWithTiesAveraged) {
  // Cosines 0, 0.6, 0.2 and 1 rank 1, 3, 2, 4; the ratings rank 1, 2.5, 2.5, 4.
  const std::vector<RatedPair> set = {{{"man", "woman"}, 1},
                                      {{"man", "king"}, 5},
                                      {{"man", "queen"}, 5},
                                      {{"man", "man"}, 90},
                                      {{"man", "unknown"}, 3}};
  const Score score = Get(Evaluate(Royals(), set));
  EXPECT_NEAR(score.value, 4.5 / std::sqrt(5 * 4.5), 1e-12);
  EXPECT_EQ(score.covered, 4);
}

absl::StatusOr<EvaluationSet> LoadSet(const std::string& text) {
  return LoadEvaluationSet(Folder().Write("set", text));
}

TEST(LoadEvaluationSet, ReadsPairsAsPublished) {
  for (const std::string text :
       {"a\tb\t7.5\nc\td\t1\n", "# note\na b 7.5\r\n\r\nc  d  1", "a, b, 7.5\nc, d, 1\n,,\n",
        "\xEF\xBB\xBFMy own word pairs\nWord 1,Word 2,Human (mean)\na,b,7.5\nc,d,1",
        "\"a\";\"b\";\"7.5\"\nc;d;1;"}) {
    const auto pairs = std::get<std::vector<RatedPair>>(Get(LoadSet(text)).items);
    ASSERT_EQ(pairs.size(), 2) << text;
    EXPECT_THAT(pairs[0].words, ElementsAre("a", "b"));
    EXPECT_EQ(pairs[0].rating, 7.5);
  }
}

TEST(LoadEvaluationSet, ReadsAnalogiesInSections) {
  EXPECT_THAT(
      std::get<std::vector<Analogy>>(Get(LoadSet(": one\na b c d\n: two\ne\tf\tg\th\n")).items),
      ElementsAre(Analogy{"a", "b", "c", "d"}, Analogy{"e", "f", "g", "h"}));
}

TEST(LoadEvaluationSet, TellsWhichLinesItTookForHeadings) {
  EXPECT_THAT(Get(LoadSet("a b n/a\nc d 1\n")).headings, ElementsAre("a b n/a"));
}

TEST(LoadEvaluationSet, NamesWhatIsWrong) {
  EXPECT_THAT(ErrorOf(LoadSet("a b c d\ne f g\n")), HasSubstr("line 2: expected four words"));
  EXPECT_THAT(ErrorOf(LoadSet("a;b;7\nc;d;7,5\n")),
              HasSubstr("line 2: expected two words and a rating"));
  EXPECT_THAT(ErrorOf(LoadSet("a;b;7,5\nc;d;7\n")),
              HasSubstr("line 1: expected two words and a rating"));
  EXPECT_THAT(ErrorOf(LoadSet("")), HasSubstr("has no line with"));
}

}  // namespace
}  // namespace w2v::test
