#include <cmath>

#include "query/sketch.h"
#include "query/top_k.h"
#include "query/tsne.h"
#include "support/reference.h"
#include "support/support.h"
#include "w2v/cluster.h"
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
    std::vector<std::pair<double, WordId>> all(301);
    for (WordId word = 0; word < 301; ++word) {
      all[word] = {Dot(queries[query].data(), space.UnitVector(word).data(), 21), word};
    }
    std::ranges::sort(all, std::greater<>());
    ASSERT_EQ(rankings[query].size(), 5);
    for (size_t rank = 0; const auto& [word, similarity] : rankings[query]) {
      EXPECT_EQ(word, all[rank].second);
      EXPECT_NEAR(similarity, all[rank++].first, 1e-5);
    }
  }
}

TEST(WordSpace, RepeatedSearchesStayExact) {
  constexpr size_t kWords = 20001;
  Random random(1);
  Matrix vectors = RandomMatrix(kWords, 9, random, 1);
  // Rows closer to each other than a byte can tell, equal rows, and rows of extreme lengths.
  for (size_t row = 100; row < kWords; row += 50) {
    for (size_t k = 0; k < 9; ++k) vectors[row][k] = vectors[0][k] + 0.01F * vectors[row][k];
  }
  std::ranges::copy(vectors[1], vectors[17000].begin());
  std::ranges::copy(vectors[1], vectors[18000].begin());
  std::ranges::fill(vectors[2], 0.0F);
  for (float& value : vectors[3]) value *= 1e-30F;
  for (float& value : vectors[4]) value *= 1e30F;
  const WordSpace space({Vocabulary(std::vector<WordCount>(kWords)), std::move(vectors)});
  for (WordId round = 0; round < 100; ++round) {
    const std::array terms = {Term{space.UnitVector(round % 10)}};
    const size_t words = round % 3 == 0 ? 17001 : 0;
    const std::vector<Neighbour> expected =
        BestOf(space.Cosines(Get(space.Direction(terms)), words), 7);
    const std::vector<Neighbour> actual = Get(space.MostSimilar(terms, 7, words));
    ASSERT_EQ(actual.size(), round % 10 == 2 ? 0 : 7);
    for (size_t rank = 0; rank < actual.size(); ++rank) {
      EXPECT_EQ(actual[rank].word, expected[rank].word) << round;
      EXPECT_EQ(actual[rank].similarity, expected[rank].similarity) << round;
    }
  }
}

TEST(Sketch, RulesOutNearlyEveryWord) {
  Random random(1);
  const WordSpace space(
      {Vocabulary(std::vector<WordCount>(5000)), RandomMatrix(5000, 50, random, 1)});
  std::vector<float> inverse_lengths(5000);
  for (WordId word = 0; word < 5000; ++word)
    inverse_lengths[word] = space.UnitVector(word)[0] / space.embeddings().vectors[word][0];
  const std::vector<WordId> candidates = Sketch(space.embeddings().vectors, inverse_lengths)
                                             .Candidates(space.UnitVector(4321), 10, 5000);
  EXPECT_THAT(candidates, testing::Contains(4321));
  EXPECT_THAT(candidates.size(), testing::AllOf(testing::Ge(10), testing::Lt(30)));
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
  ASSERT_EQ(nearest.size(), 4);  // The zero vector is not one.
  EXPECT_EQ(nearest.front().word, 2);
  EXPECT_FLOAT_EQ(nearest.front().similarity, 0.6);
  EXPECT_EQ(nearest.back().word, 4);
  EXPECT_TRUE(Get(space.Similar("void", 2)).empty());
  EXPECT_EQ(ErrorOf(space.Similar("qeuen", 1)), "'qeuen' has no vector");
  EXPECT_THAT(space.NearSpellings("qeuen"), ElementsAre("queen"));
  EXPECT_THAT(space.NearSpellings("kin"), ElementsAre("King", "KING"));
}

TEST(WordSpace, RowsNeedNoAlignmentOrPadding) {
  Random random(1);
  Matrix wide = RandomMatrix(1, 9000 * 7, random, 1);
  for (const size_t stride : {7, 16}) {
    const size_t rows = wide.columns() / stride;
    const std::shared_ptr<float> values(std::shared_ptr<float>(), wide[0].data());
    const WordSpace space(
        {Vocabulary(std::vector<WordCount>(rows)), Matrix(values, rows, 5, stride)});
    const std::vector<float> cosines = space.Cosines(space.UnitVector(3));
    ASSERT_EQ(cosines.size(), rows);
    for (WordId word = 0; word < rows; ++word)
      ASSERT_NEAR(cosines[word], space.Similarity(3, word), 1e-6);
  }
}

TEST(WordSpace, CombinesWordsAsGensimDoes) {
  const WordSpace space = Royals();
  EXPECT_EQ(Get(space.Analogy("man", "woman", "King", 1)).front().word, 4);
  const std::vector<Term> terms = {{"woman"}, {"man", -3}};
  EXPECT_THAT(Get(space.Mean(terms, false)), ElementsAre(-0.75, 0.5, 0));
  EXPECT_THAT(Get(space.Mean(terms, true)), ElementsAre(-0.75, 0.25, 0));
  // For "King": (1 + 0) / 2 over (1 + 0.6) / 2.
  const std::vector<Neighbour> products = Get(space.MostSimilarCosMul(terms, 9, 3));
  ASSERT_EQ(products.size(), 1);
  EXPECT_NEAR(products.front().similarity, 0.625, 1e-5);
  EXPECT_EQ(Get(space.OddOneOut(std::vector<std::string>{"queen", "man", "KING"})), 1);
  EXPECT_THAT(ErrorOf(space.MostSimilar(std::vector{Term{std::vector<float>{1, 2}}}, 1)),
              HasSubstr("needs 3"));
}

// Word i points along axis i % 6, give or take some noise.
WordSpace Blobs() {
  Random random(2);
  Matrix vectors = RandomMatrix(300, 12, random, 0.2);
  for (size_t word = 0; word < 300; ++word) vectors[word][word % 6] += 1;
  return WordSpace({Vocabulary(std::vector<WordCount>(300)), std::move(vectors)});
}

TEST(Cluster, FindsPlantedGroups) {
  const std::vector<uint32_t> classes = Get(Cluster(Blobs(), 6));
  for (size_t word = 0; word < 300; ++word) ASSERT_EQ(classes[word], word % 6);
  EXPECT_THAT(Get(Cluster(Royals(), 6)), testing::SizeIs(6));
  EXPECT_THAT(ErrorOf(Cluster(Royals(), 7)), HasSubstr("from 1 to 6 classes"));
}

TEST(LayOut, KeepsGroupsApart) {
  const auto places = LayOut(Blobs());
  for (size_t word = 0; word < places.size(); ++word) {
    std::vector<std::pair<float, size_t>> others;
    others.reserve(places.size());
    for (const auto [x, y] : places) {
      others.emplace_back(std::hypot(x - places[word][0], y - places[word][1]), others.size());
    }
    std::ranges::sort(others);
    for (size_t rank = 0; rank < 20; ++rank) ASSERT_EQ(others[rank].second % 6, word % 6);
  }
  for (const size_t rows : {1, 2, 3}) {
    const WordSpace equal(MakeEmbeddings({rows, {"a", {0}}}));
    for (const auto& place : LayOut(equal)) EXPECT_TRUE(AllFinite(place));
  }
}

TEST(Evaluate, AnalogiesIgnoreCaseAndPassOverTheQuestionsWords) {
  const std::vector<Analogy> set = {{"Man", "WOMAN", "king", "queen"},
                                    {"man", "woman", "king", "void"},
                                    {"man", "woman", "king", "unknown"}};
  const Score all = Get(Evaluate(Royals(), {set})).total;
  EXPECT_EQ(std::tuple(all.value, all.covered, all.items), std::tuple(0.5, 2, 3));
  const Score restricted = Get(Evaluate(Royals(), {set}, {5})).total;
  EXPECT_EQ(std::tuple(restricted.value, restricted.covered), std::tuple(1, 1));
  EXPECT_TRUE(std::isnan(Get(Evaluate(Royals(), {set}, {2})).total.value));
}

TEST(Evaluate, PairsGetSpearmansCorrelationWithTiesAveraged) {
  // Cosines 0, 0.6, 0.2 and 1 rank 1, 3, 2, 4; the ratings rank 1, 2.5, 2.5, 4.
  const std::vector<RatedPair> set = {{{"man", "woman"}, 1},
                                      {{"man", "king"}, 5},
                                      {{"man", "queen"}, 5},
                                      {{"man", "man"}, 90},
                                      {{"man", "unknown"}, 3}};
  const Score score = Get(Evaluate(Royals(), {set})).total;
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

TEST(LoadEvaluationSet, FindsThePairsAmongOtherColumns) {
  for (const std::string text :
       {"a;b;7,5\nc;d;1\n", "a,b,\"7,5\"\nc,d,1\n", "7.5,a,b\n1,c,d\n",
        "word1\tword2\tPOS\tSD(SimLex)\tSimLex999\tc\na\tb\tN\t0.4\t7.5\t2\nc\td\tV\t0.1\t1\t3\n",
        ",word1,word2,similarity\n0,a,b,7.5\n1,c,d,1\n", "a\tb\tV\t7.5\tNONE\nc\td\tV\t1\tNONE\n",
        "t\ta\tb\t7.5\nt\tc\td\t1.0\n", "id;Word 1;Word 2;score\np1;a;b;7,5\np2;c;d;1\n"}) {
    SCOPED_TRACE(text);
    const auto pairs = std::get<std::vector<RatedPair>>(Get(LoadSet(text)).items);
    ASSERT_EQ(pairs.size(), 2);
    EXPECT_THAT(pairs[0].words, ElementsAre("a", "b"));
    EXPECT_EQ(pairs[0].rating, 7.5);
    EXPECT_EQ(pairs[1].rating, 1);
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
  EXPECT_THAT(ErrorOf(LoadSet("a;b;7\nc;d;high\n")),
              HasSubstr("line 2: expected two words and a rating"));
  EXPECT_THAT(ErrorOf(LoadSet("a b 7.5 8 7\nc d 1.5 1 2\n")),
              HasSubstr("numbers in columns 3, 4, 5; name the ratings' column 'score'"));
  EXPECT_THAT(ErrorOf(LoadSet("p1 a b 7.5\np2 c d 1.5\n")), HasSubstr("words in columns 1, 2, 3"));
  EXPECT_THAT(ErrorOf(LoadSet("")), HasSubstr("has no line with"));
}

}  // namespace
}  // namespace w2v::test
