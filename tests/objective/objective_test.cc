#include <cmath>

#include "model/model.h"
#include "objective/architecture.h"
#include "objective/negative_sampling.h"
#include "support/reference.h"
#include "support/support.h"

namespace w2v::test {
namespace {

constexpr size_t kSize = 5;

struct Settings {
  Loss loss;
  bool cbow;
  size_t window;
  size_t negative = 0;
  size_t skips = 0;
  bool batched = false;
  size_t words = 6;
};

// Compares the mean step over many draws with the gradient of the expected loss, which is worked
// out pair by pair and differentiated by finite differences.
class ObjectiveTest : public testing::TestWithParam<Settings> {
 protected:
  ObjectiveTest() {
    // Lines of several lengths, with context on both sides of the passage's own words.
    for (uint32_t line = 0; const size_t length : {25, 1, 2, 3, 1, 9}) {
      passage_.lines.insert(passage_.lines.end(), length, line++);
    }
    while (passage_.words.size() < passage_.lines.size())
      passage_.words.push_back(random_.Below(is_.words));
    passage_.begin = 2;
    passage_.end = passage_.words.size() - 2;
  }

  static std::vector<WordCount> Counts(size_t words) {
    std::vector<WordCount> counts;
    for (size_t left = words; left > 0; --left) counts.push_back({"", left * left});
    return counts;
  }

  Model Start() const {
    const RowLayout layout{kSize, is_.loss == Loss::kNce ? 1U : 0U};
    return RandomModel(is_.words, is_.words, layout, outputs_);
  }

  double PredictionLoss(const Model& model, const std::vector<double>& hidden,
                        WordId target) const {
    const auto logit = [&](size_t row) {
      return Dot(hidden.data(), model[outputs_][row].data(), kSize);
    };
    const auto chance = [&](WordId word) { return std::exp(noise_.LogChance(word)); };
    double likelihood = 0;
    if (is_.loss == Loss::kHierarchicalSoftmax) {
      for (const auto turn : tree_.Path(target))
        likelihood += std::log(Sigmoid((turn % 2 == 0 ? 1 : -1) * logit(turn / 2)));
    } else if (is_.loss == Loss::kNce) {
      // One noise word, so its Q is its chance.
      const auto corrected = [&](WordId word) {
        return logit(word) + model[outputs_][word][kSize] - std::log(chance(word));
      };
      likelihood = std::log(Sigmoid(corrected(target)));
      for (WordId word = 0; word < is_.words; ++word)
        likelihood += chance(word) * std::log(Sigmoid(-corrected(word)));
    } else {
      for (WordId word = 0; word < is_.words; ++word) {
        likelihood += word == target ? std::log(Sigmoid(logit(word)))
                                     : static_cast<double>(is_.negative) * chance(word) *
                                           std::log(Sigmoid(-logit(word)));
      }
    }
    return -likelihood;
  }

  // The mean of some inputs predicts a word.
  struct Example {
    std::vector<WordId> sources;
    WordId target;
    double chance;
  };

  void AddExamples(size_t centre, size_t radius, double chance,
                   std::vector<Example>& examples) const {
    std::vector<WordId> context;
    for (size_t at = 0; at < passage_.words.size(); ++at) {
      const size_t distance = std::max(at, centre) - std::min(at, centre);
      if (distance > 0 && distance <= radius && passage_.lines[at] == passage_.lines[centre]) {
        context.push_back(passage_.words[at]);
      }
    }
    if (context.empty()) return;
    if (is_.cbow) return examples.push_back({context, passage_.words[centre], chance});
    if (is_.skips > 0)
      chance *= std::min(1.0, static_cast<double>(is_.skips) / static_cast<double>(context.size()));
    for (const WordId word : context) examples.push_back({{passage_.words[centre]}, word, chance});
  }

  std::vector<Example> Examples() const {
    std::vector<Example> examples;
    const size_t radii = is_.skips > 0 ? 1 : is_.window;
    for (size_t centre = passage_.begin; centre < passage_.end; ++centre) {
      for (size_t shrink = 0; shrink < radii; ++shrink)
        AddExamples(centre, is_.window - shrink, 1.0 / static_cast<double>(radii), examples);
    }
    return examples;
  }

  std::vector<double> ExpectedStep(LossTotal& total) const {
    Model model = Start();
    const size_t width = model.layout.width();
    std::vector<double> step(2 * is_.words * width);
    for (const Example& example : Examples()) {
      std::vector<double> hidden(kSize);
      for (const WordId word : example.sources) {
        AddScaled(1.0 / static_cast<double>(example.sources.size()), model[kInputs][word].data(),
                  hidden.data(), kSize);
      }
      const auto loss = [&] {
        return example.chance * PredictionLoss(model, hidden, example.target);
      };
      total += {loss(), example.chance};
      for (size_t k = 0; k < kSize; ++k) {
        // Each source takes the mean's whole step.
        const double slope = Slope(hidden[k], loss);
        for (const WordId word : example.sources) step[word * width + k] -= slope;
      }
      for (size_t cell = 0; cell < is_.words * width; ++cell) {
        step[is_.words * width + cell] -= Slope(model[outputs_][cell / width][cell % width], loss);
      }
    }
    return step;
  }

  Config RunConfig() const {
    Options options;
    options.loss = is_.loss;
    options.negative = is_.negative;
    Config config = ConfigOf(options);
    // With so few words, this limit would lower the weights of the noise.
    config.tuning.most_weight_on_noise_row = INFINITY;
    return config;
  }

  std::vector<double> MeanStep(LossTotal& measured) {
    constexpr float kRate = 2e-5;
    const int rounds = is_.words > 100 ? 1 : 3000;
    const Model start = Start();
    Model model = Start();
    const size_t width = model.layout.width();
    const ModelView view(model);
    const Replica& inputs = view[kInputs];
    Updater updater(model.layout, is_.batched);
    updater.set_rate(kRate);
    const Losses losses = Get(MakeLosses({RunConfig(), view, updater, &noise_, &tree_}));
    SkipGram skip_gram(
        inputs, Window(is_.window, is_.skips, rounds > 1 ? Window::kTrimmed : Window::kWhole),
        updater);
    Cbow cbow(inputs, Window(is_.window, is_.skips, Window::kWhole), updater);
    Architecture& architecture = is_.cbow ? static_cast<Architecture&>(cbow) : skip_gram;

    std::vector<double> mean(2 * is_.words * width);
    for (int round = 0; round < rounds; ++round) {
      losses[0]->StartChunk(Random(round));
      updater.set_measured(round % 4 == 0 ? &measured.loss : nullptr);
      Passage passage = passage_;
      for (size_t position = architecture.Start(passage, random_); position < passage.end;
           position += kGroup) {
        losses[0]->StartBatch();
        const float pairs = architecture.Train(passage, position, random_, losses);
        if (updater.measuring()) measured.weight += pairs;
        updater.EndBatch(1);
      }
      for (size_t index = 0; const TableKind& kind : {kInputs, outputs_}) {
        for (size_t cell = 0; cell < is_.words * width; ++cell) {
          const float before = start[kind][cell / width][cell % width];
          const float after = std::exchange(model[kind][cell / width][cell % width], before);
          mean[index++] += static_cast<double>(after - before) / kRate / rounds;
        }
      }
    }
    return mean;
  }

  const Settings is_ = GetParam();
  const TableKind outputs_ = is_.loss == Loss::kHierarchicalSoftmax ? kNodes : kOutputs;
  const NoiseDistribution noise_{Counts(is_.words), Noise::kUnigram, 1};
  const HuffmanTree tree_{Counts(is_.words)};
  Random random_{3};
  Passage passage_;
};

TEST_P(ObjectiveTest, TheMeanStepIsTheGradientOfTheExpectedLoss) {
  LossTotal expected;
  LossTotal measured;
  EXPECT_LT(RelativeError(MeanStep(measured), ExpectedStep(expected)), 0.025);
  EXPECT_NEAR(measured.Mean(), expected.Mean(), 0.02 * expected.Mean());
}

TEST(NegativeSampling, HigherRatesTakeMoreNoiseWords) {
  const auto noise_words = [](float rate) {
    constexpr size_t kWords = 100000;
    Model model = Get(Model::Create({{kInputs, kWords}, {kOutputs, kWords}}, {kSize}));
    const NoiseDistribution noise(std::vector<WordCount>(kWords, {"", 1}), Noise::kUnigram, 1);
    const ModelView view(model);
    Updater updater(model.layout, false);
    updater.set_rate(rate);
    Options options;
    options.alpha = rate;
    NegativeSampling loss({ConfigOf(options), view, updater, &noise, nullptr});
    loss.StartChunk(Random(1));
    Tile tile;
    for (size_t i = 0; i < kGroup; ++i)
      tile.inputs[i] = tile.input_steps[i] = model[kInputs][i].data();
    // The weights of a default window.
    const std::array<WordId, 8> words{};
    const std::vector<GroupValues> weights(words.size(), {0.75, 0.75, 0.75, 0.75});
    loss.Train(tile, {words, weights.data()});
    size_t moved = 0;
    for (size_t word = 1; word < kWords; ++word) moved += model[kOutputs][word][0] != 0 ? 1 : 0;
    return moved;
  };
  EXPECT_EQ(noise_words(0.001), 10);
  EXPECT_EQ(noise_words(0.025), 10);
  EXPECT_EQ(noise_words(0.05), 20);
  EXPECT_EQ(noise_words(1), 32);
}

constexpr Loss kNs = Loss::kNegativeSampling;
constexpr Loss kHs = Loss::kHierarchicalSoftmax;

INSTANTIATE_TEST_SUITE_P(Shapes, ObjectiveTest,
                         testing::ValuesIn(std::vector<Settings>{
                             {kNs, false, 1, 1},
                             {kNs, false, 5, 5},
                             {kNs, false, 12, 3},
                             {kNs, false, 2, 20},
                             {kNs, true, 1, 1},
                             {kNs, true, 5, 5},
                             {kNs, true, 12, 20},
                             {kNs, false, 5, 5, 3},
                             {kNs, true, 2, 5, 4},
                             {kNs, false, 5, 5, 0, true},
                             {kNs, true, 5, 5, 0, true},
                             {kHs, false, 12},
                             {kHs, true, 5},
                             {kHs, false, 5, 0, 2, true},
                             {kHs, false, 3, 0, 0, false, 400},
                             {Loss::kNce, false, 20, 1, 0, true},
                             {Loss::kNce, true, 5, 1, 0, true}}),
                         [](const auto& info) {
                           return Name(info.param.loss) +
                                  std::string(info.param.cbow ? "Cbow" : "SkipGram") +
                                  std::to_string(info.index);
                         });

}  // namespace
}  // namespace w2v::test
