#include "objective/window.h"

#include <map>

#include "support/support.h"

namespace w2v::test {
namespace {

using Pairs = std::map<std::pair<WordId, WordId>, float>;

// Each word is its own place, from 1, so that padding stands out.
Passage LinesOf(std::initializer_list<size_t> lengths) {
  Passage passage;
  for (uint32_t line = 0; const size_t length : lengths)
    passage.lines.insert(passage.lines.end(), length, line++);
  while (passage.words.size() < passage.lines.size())
    passage.words.push_back(passage.words.size() + 1);
  passage.begin = 1;
  passage.end = passage.words.size() - 2;
  return passage;
}

// The mean, over the four ways to start, of each centre's weight on each word.
Pairs MeanWeights(Window window, const Passage& text) {
  std::map<size_t, Passage> by_padding;
  Random random(1);
  for (int attempt = 0; attempt < 100; ++attempt) {
    Passage passage = text;
    EXPECT_EQ(window.Start(passage, random), text.begin);
    by_padding[passage.begin] = passage;
  }
  Pairs pairs;
  for (const auto& [begin, passage] : by_padding) {
    for (size_t position = text.begin; position < passage.end; position += kGroup) {
      const Band band = window.Around(passage, position, random);
      for (size_t cell = 0; cell < band.words.size() * kGroup; ++cell) {
        const float weight = band.weights[cell / kGroup][cell % kGroup];
        EXPECT_LE(weight, 1);
        if (weight == 0) continue;
        pairs[{passage.words.at(position + cell % kGroup), band.words[cell / kGroup]}] +=
            weight / static_cast<float>(by_padding.size());
      }
    }
  }
  return pairs;
}

TEST(Window, TrimmingKeepsEveryPairsMeanWeight) {
  const Passage text = LinesOf({40, 1, 2, 8, 8, 3, 30});
  for (const size_t radius : {1, 2, 3, 4, 5, 12}) {
    const Pairs whole = MeanWeights({radius, 0, Window::kWhole}, text);
    const Pairs trimmed = MeanWeights({radius, 0, Window::kTrimmed}, text);
    EXPECT_FLOAT_EQ(whole.at({20, 20 + radius}), 1 / static_cast<float>(radius));
    ASSERT_EQ(trimmed.size(), whole.size()) << radius;
    for (const auto& [pair, weight] : whole) EXPECT_NEAR(trimmed.at(pair), weight, 1e-6) << radius;
  }
}

TEST(Window, TrimmingShortensTheBand) {
  EXPECT_EQ(Window(5, 0, Window::kWhole).span(), 14);
  EXPECT_EQ(Window(5, 0, Window::kTrimmed).span(), 8);
}

TEST(Window, CappingLowersOnlyThePairsThatRepeat) {
  Passage text = LinesOf({40});
  std::fill_n(&text.words[18], 8, 7);
  Window window(5, 0, Window::kWhole, 3);
  Random random(1);
  const auto weights = [&](size_t position, bool capped) {
    Band band = window.Around(text, position, random);
    if (capped) window.Cap(text, position, band);
    Pairs pairs;
    for (size_t cell = 0; cell < band.words.size() * kGroup; ++cell)
      pairs[{text.words[position + cell % kGroup], band.words[cell / kGroup]}] +=
          band.weights[cell / kGroup][cell % kGroup];
    return pairs;
  };
  EXPECT_GT(weights(20, false).at({7, 7}), 10);
  for (const auto& [pair, weight] : weights(20, false))
    EXPECT_NEAR(weights(20, true).at(pair), std::min(weight, 3.0F), 1e-5);
  EXPECT_EQ(weights(32, true), weights(32, false));
}

}  // namespace
}  // namespace w2v::test
