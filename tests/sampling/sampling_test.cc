#include <cmath>
#include <queue>
#include <set>

#include "corpus/contents.h"
#include "sampling/huffman.h"
#include "sampling/noise.h"
#include "sampling/skips.h"
#include "sampling/stored_text.h"
#include "support/support.h"

namespace w2v::test {
namespace {

void ExpectBinomial(double seen, double trials, double chance) {
  EXPECT_NEAR(seen, trials * chance, 5 * std::sqrt(trials * chance * (1 - chance)) + 1e-6);
}

TEST(Noise, FollowsThePowerOfTheCounts) {
  constexpr int kDraws = 400000;
  std::vector<WordCount> words;
  for (uint64_t rank = 1; rank <= 37; ++rank)
    words.push_back({"", (uint64_t{1} << 40) / rank / rank});
  for (const double exponent : {0.75, 1.0, 0.0, -0.5}) {
    const NoiseDistribution noise(words, Noise::kUnigram, exponent);
    Random random(1);
    std::vector<double> seen(words.size());
    for (int draw = 0; draw < kDraws; ++draw) ++seen.at(noise.Draw(random.Next()));
    double total = 0;
    for (const WordCount& word : words) total += std::pow(word.count, exponent);
    for (size_t word = 0; word < words.size(); ++word) {
      ExpectBinomial(seen[word], kDraws, std::pow(words[word].count, exponent) / total);
    }
  }
}

TEST(Noise, DrawsTheOnlyWord) {
  const std::vector<WordCount> words = {{"a", 3}};
  const NoiseDistribution noise(words, Noise::kUnigram, 0.75);
  EXPECT_EQ(noise.Draw(0), 0);
  EXPECT_EQ(noise.Draw(~uint64_t{0}), 0);
}

TEST(Noise, LogUniformFollowsTheRank) {
  constexpr int kDraws = 200000;
  const NoiseDistribution noise(std::vector<WordCount>(20), Noise::kLogUniform, 0.75);
  Random random(1);
  std::vector<double> seen(20);
  for (int draw = 0; draw < kDraws; ++draw) ++seen.at(noise.Draw(random.Next()));
  for (WordId rank = 0; rank < 20; ++rank) {
    const double chance = std::log((rank + 2.0) / (rank + 1.0)) / std::log(21);
    ExpectBinomial(seen[rank], kDraws, chance);
    EXPECT_NEAR(noise.LogChance(rank), std::log(chance), 1e-6);
  }
  EXPECT_EQ(noise.MostDistinct(1000000), 20);
}

TEST(Noise, WordsTooRareToDrawAreOutOfReach) {
  const std::vector<WordCount> words = {{"", 1000000}, {"", 100000}, {"", 2}, {"", 1}};
  EXPECT_EQ(NoiseDistribution(words, Noise::kUnigram, 1).MostDistinct(1000000), 2);
}

TEST(Skips, AreDifferentAndEven) {
  constexpr int kTrials = 20000;
  Random random(1);
  std::vector<double> seen(8);
  for (int trial = 0; trial < kTrials; ++trial) {
    std::set<size_t> places;
    DrawSkips(1, 3, 8, 2, random, [&](size_t place) { places.insert(place); });
    ASSERT_EQ(places.size(), 2);
    for (const size_t place : places) ++seen.at(place);
  }
  for (size_t place = 0; place < 8; ++place)
    ExpectBinomial(seen[place], kTrials, place == 0 || place == 3 ? 0 : 2.0 / 6);
}

TEST(HuffmanTree, IsAWholeTreeOfTheLeastTotalLength) {
  Random random(1);
  for (const size_t size : {2, 3, 10, 257}) {
    std::vector<WordCount> words(size);
    std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> heap;
    for (WordCount& word : words) heap.push(word.count = 1 + 1000 / (1 + random.Below(500)));
    std::ranges::sort(words, std::greater<>(), &WordCount::count);
    uint64_t least = 0;
    while (heap.size() > 1) {
      uint64_t sum = 0;
      for (int child = 0; child < 2; ++child, heap.pop()) sum += heap.top();
      heap.push(sum);
      least += sum;
    }

    const HuffmanTree tree(words);
    uint64_t length = 0;
    std::set<HuffmanTree::Turn> turns;
    for (WordId word = 0; word < size; ++word) {
      const auto path = tree.Path(word);
      length += words[word].count * path.size();
      EXPECT_TRUE(turns.insert(path.front()).second) << "each word has its own leaf";
      turns.insert(path.begin(), path.end());
      EXPECT_TRUE(std::ranges::is_sorted(path, std::greater<>()));
      EXPECT_EQ(path.back() / 2, 0);
    }
    EXPECT_EQ(length, least);
    EXPECT_EQ(turns.size(), 2 * tree.nodes());
  }
}

std::vector<Passage> ReadEpoch(const Corpus& corpus, const Options& options, int64_t epoch) {
  const StoredText text(corpus, ConfigOf(options));
  std::vector<Passage> passages(text.chunks().chunks());
  for (size_t chunk = 0; chunk < passages.size(); ++chunk)
    text.Read(epoch, text.chunks()[chunk], passages[chunk]);
  return passages;
}

std::vector<WordId> OwnWords(const std::vector<Passage>& passages) {
  std::vector<WordId> words;
  for (const Passage& passage : passages) {
    for (size_t at = passage.begin; at < passage.end; ++at) words.push_back(passage.words[at]);
  }
  return words;
}

TEST(StoredText, KeepsWordsWithWord2vecsChance) {
  const Corpus corpus = Get(ReadText(TopicText{1, 30, 5000, 20}.Generate()));
  Options options = PlainOptions();
  options.sample = 0.01;
  const std::vector<WordId> kept = OwnWords(ReadEpoch(corpus, options, 0));
  for (WordId word = 0; const WordCount& entry : corpus.vocabulary().entries()) {
    const auto count = static_cast<double>(entry.count);
    const double ratio = 0.01 * 100000 / count;
    ExpectBinomial(static_cast<double>(std::ranges::count(kept, word++)), count,
                   std::min(1.0, std::sqrt(ratio) + ratio));
  }
  EXPECT_NE(kept, OwnWords(ReadEpoch(corpus, options, 1)));
}

// The words within `window` of the one at `centre`, on its line.
std::vector<WordId> WindowOf(const Passage& passage, size_t centre, size_t window) {
  std::vector<WordId> words;
  const size_t end = std::min(passage.words.size(), centre + window + 1);
  for (size_t at = centre - std::min(centre, window); at < end; ++at) {
    if (passage.lines[at] == passage.lines[centre]) words.push_back(passage.words[at]);
  }
  return words;
}

TEST(StoredText, WindowsCrossChunksButNotLines) {
  for (const int line_length : {1, 7, 400, 4000}) {
    // Each token is a word of its own, which gives its line away.
    std::string text;
    for (int token = 0; token < 4000; ++token) {
      text += std::to_string(token) + ((token + 1) % line_length == 0 ? "\n" : " ");
    }
    const Corpus corpus = Get(ReadText(text));
    for (const auto& [window, sample] : {std::pair{3, 0.0}, {3, 2e-5}, {5, 1e-8}, {300, 2e-5}}) {
      Options options = PlainOptions();
      options.window = window;
      options.sample = sample;
      const std::vector<Passage> passages = ReadEpoch(corpus, options, 2);
      ASSERT_GT(passages.size(), 10);
      Passage whole;
      whole.words = OwnWords(passages);
      for (const WordId word : whole.words) {
        whole.lines.push_back(std::stoi(corpus.vocabulary().word(word)) / line_length);
      }
      ASSERT_EQ(whole.words.size() == 4000, sample == 0);
      for (size_t place = 0; const Passage& passage : passages) {
        for (size_t at = passage.begin; at < passage.end; ++at) {
          ASSERT_EQ(WindowOf(passage, at, window), WindowOf(whole, place++, window));
        }
      }
    }
  }
}

}  // namespace
}  // namespace w2v::test
