#include <cmath>

#include "objective/architecture.h"
#include "support/reference.h"
#include "support/support.h"

namespace w2v::test {
namespace {

constexpr size_t kWords = 6;
constexpr size_t kSize = 5;

struct Settings {
  bool cbow;
  size_t window;
  int64_t negative;
};

// Compares the mean step over many draws with word2vec.c's expected step, worked out exactly.
class ObjectiveTest : public testing::TestWithParam<Settings> {
 protected:
  ObjectiveTest() {
    for (size_t word = 0; word < kWords; ++word) counts_.push_back({"", 1 + word * word});
    // Lines of several lengths, with context on both sides of the passage's own words.
    for (uint32_t line = 0; const size_t length : {25, 1, 2, 3, 1, 9}) {
      passage_.lines.insert(passage_.lines.end(), length, line++);
    }
    for (size_t at = 0; at < passage_.lines.size(); ++at)
      passage_.words.push_back(random_.Below(kWords));
    passage_.begin = 2;
    passage_.end = passage_.words.size() - 2;
  }

  const float* Input(WordId word) const { return start_[word].data(); }
  const float* Output(WordId word) const { return start_[kWords + word].data(); }

  // Adds the output rows' steps to `expected_`, and returns the step of `hidden`.
  std::vector<double> Predict(const std::vector<double>& hidden, WordId target, double chance) {
    std::vector<double> step(kSize);
    double total_count = 0;
    for (const WordCount& entry : counts_) total_count += static_cast<double>(entry.count);
    for (WordId word = 0; word < kWords; ++word) {
      const double x = Dot(hidden.data(), Output(word), kSize);
      const double draws =
          static_cast<double>(GetParam().negative * counts_[word].count) / total_count;
      const double g = chance * (word == target ? 1 - Sigmoid(x) : -draws * Sigmoid(x));
      expected_loss_.loss -=
          chance * (word == target ? std::log(Sigmoid(x)) : draws * std::log(Sigmoid(-x)));
      AddScaled(g, Output(word), step.data(), kSize);
      AddScaled(g, hidden.data(), &expected_[(kWords + word) * kSize], kSize);
    }
    expected_loss_.weight += chance;
    return step;
  }

  void PredictFromMean(const std::vector<WordId>& sources, WordId target) {
    std::vector<double> hidden(kSize);
    for (const WordId word : sources) {
      AddScaled(1.0 / static_cast<double>(sources.size()), Input(word), hidden.data(), kSize);
    }
    const auto step = Predict(hidden, target, 1.0 / static_cast<double>(GetParam().window));
    for (const WordId word : sources) AddScaled(1, step.data(), &expected_[word * kSize], kSize);
  }

  void ExpectWindow(size_t centre, size_t radius) {
    std::vector<WordId> context;
    for (size_t at = 0; at < passage_.words.size(); ++at) {
      const size_t distance = std::max(at, centre) - std::min(at, centre);
      if (distance > 0 && distance <= radius && passage_.lines[at] == passage_.lines[centre]) {
        context.push_back(passage_.words[at]);
      }
    }
    if (!GetParam().cbow) {
      for (const WordId word : context) PredictFromMean({passage_.words[centre]}, word);
    } else if (!context.empty()) {
      PredictFromMean(context, passage_.words[centre]);
    }
  }

  template <class Architecture>
  std::vector<double> MeanStep(const Replica& rows, Architecture architecture) {
    constexpr int kRounds = 3000;
    constexpr float kRate = 2e-5;
    const NoiseDistribution noise(counts_, 1);
    NegativeSampling loss(rows, noise, GetParam().negative, BestKernels());
    const auto row = [&](size_t index) {
      return index < kWords ? rows.InputRow(index) : rows.OutputRow(index - kWords);
    };
    std::vector<double> mean(expected_.size());
    for (int round = 0; round < kRounds; ++round) {
      for (size_t index = 0; index < 2 * kWords; ++index)
        std::ranges::copy(start_[index], row(index));
      loss.Start(Random(round), kRate);
      for (size_t position = passage_.begin; position < passage_.end; position += kGroup) {
        architecture.Train(passage_, position, random_, loss,
                           round % 4 == 0 ? &measured_ : nullptr);
      }
      for (size_t index = 0; index < 2 * kWords; ++index) {
        AddScaled(1 / (kRate * kRounds), row(index), &mean[index * kSize], kSize);
        AddScaled(-1 / (kRate * kRounds), start_[index].data(), &mean[index * kSize], kSize);
      }
    }
    return mean;
  }

  Random random_{3};
  Matrix start_ = RandomMatrix(2 * kWords, kSize, random_, 1);
  std::vector<WordCount> counts_;
  Passage passage_;
  std::vector<double> expected_ = std::vector<double>(2 * kWords * kSize);
  LossTotal expected_loss_;
  LossTotal measured_;
};

TEST_P(ObjectiveTest, MeanStepAndLossAreWord2vecs) {
  const auto [cbow, window, negative] = GetParam();
  for (size_t centre = passage_.begin; centre < passage_.end; ++centre) {
    for (size_t radius = 1; radius <= window; ++radius) ExpectWindow(centre, radius);
  }

  Model model = Get(Model::Create(kWords, kSize, 1));
  const MergePlan plan({}, 1, kSize);
  const Replica rows = Get(Replica::Create(model, plan, BestKernels()));
  std::vector<double> error =
      cbow ? MeanStep(rows, Cbow(rows, window, BestKernels(),
                                 Get(Matrix::Zeros(Cbow::kScratchRows, kSize))))
           : MeanStep(rows, SkipGram(rows, window));

  const size_t count = error.size();
  AddScaled(-1, expected_.data(), error.data(), count);
  const double relative_error = std::sqrt(Dot(error.data(), error.data(), count) /
                                          Dot(expected_.data(), expected_.data(), count));
  EXPECT_LT(relative_error, 0.025);
  const double mean_loss = expected_loss_.loss / expected_loss_.weight;
  EXPECT_NEAR(measured_.loss / measured_.weight, mean_loss, 0.02 * mean_loss);
}

INSTANTIATE_TEST_SUITE_P(Shapes, ObjectiveTest,
                         testing::Values(Settings{false, 1, 1}, Settings{false, 5, 5},
                                         Settings{false, 12, 3}, Settings{false, 2, 20},
                                         Settings{true, 1, 1}, Settings{true, 5, 5},
                                         Settings{true, 12, 20}),
                         [](const auto& info) {
                           return (info.param.cbow ? "Cbow" : "SkipGram") +
                                  ("Window" + std::to_string(info.param.window));
                         });

}  // namespace
}  // namespace w2v::test
