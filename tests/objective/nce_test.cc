#include "objective/nce.h"

#include <fstream>
#include <iterator>
#include <sstream>

#include "model/model.h"
#include "objective/architecture.h"
#include "support/support.h"

namespace w2v::test {
namespace {

using testing::FloatNear;
using testing::Pointwise;

constexpr size_t kRows = 12;
constexpr size_t kColumns = 5;

TEST(Nce, TheChanceInManyDrawsIsAccurateAtEveryFrequency) {
  for (const float draws : {2.0F, 15.0F, 70.0F, 20000.0F}) {
    for (int step = 1; step < 200; ++step) {
      const float log_chance = -0.1F * static_cast<float>(step);
      const double exact = std::log(1 - std::pow(1 - std::exp(double{log_chance}), draws));
      EXPECT_NEAR(LogChanceInDraws(log_chance, draws, std::log(draws)), exact, 2e-5);
    }
  }
}

// Replays the batches of tests/data/tensorflow_nce.txt.
class TensorFlowTest : public testing::Test {
 protected:
  std::vector<float> Read(const std::string& expected_name) {
    std::string line;
    std::string name;
    std::getline(file_, line);
    std::istringstream fields(line);
    fields >> name;
    EXPECT_EQ(name, expected_name);
    return {std::istream_iterator<float>(fields), {}};
  }

  // Inputs, weights and biases, one after another.
  std::vector<float> ReadVariables(const std::string& prefix = "") {
    std::vector<float> all;
    for (const char* name : {"inputs", "weights", "biases"}) {
      std::ranges::copy(Read(prefix + name), std::back_inserter(all));
    }
    return all;
  }

  static std::vector<float*> Variables(Model& model) {
    std::vector<float*> places;
    for (Matrix* matrix : {&model[kInputs], &model[kOutputs]}) {
      for (size_t cell = 0; cell < kRows * kColumns; ++cell)
        places.push_back(&(*matrix)[cell / kColumns][cell % kColumns]);
    }
    for (size_t word = 0; word < kRows; ++word) places.push_back(&model[kOutputs][word][kColumns]);
    return places;
  }

  static Model MakeModel(Optimizer optimizer, const std::vector<float>& values) {
    Model model = RandomModel(kRows, kRows, {kColumns, 1, optimizer});
    for (size_t index = 0; float* place : Variables(model)) *place = values.at(index++);
    return model;
  }

  static std::vector<float> Values(Model& model) {
    std::vector<float> values;
    for (const float* place : Variables(model)) values.push_back(*place);
    return values;
  }

  void ReadBatch() {
    const std::vector<float> sentence = Read("sentence");
    const std::vector<float> noise = Read("noise");
    passage_ = {{sentence.begin(), sentence.end()},
                std::vector<uint32_t>(sentence.size()),
                0,
                sentence.size()};
    noise_words_.assign(noise.begin(), noise.end());
    draws_ = static_cast<uint64_t>(Read("draws").at(0));
  }

  // Returns the mean loss.
  double TrainBatch(Model& model) const {
    const Replica inputs(model.table(kInputs), model.layout);
    const Replica outputs(model.table(kOutputs), model.layout);
    const NoiseDistribution noise(std::vector<WordCount>(kRows), Noise::kLogUniform, 0);
    // TensorFlow has no limit on the step of a row.
    Updater updater(model.layout, true, {.most_batch_step = INFINITY});
    SkipGram architecture(inputs, Window(1, 2, Window::kWhole), updater);
    auto nce = std::make_unique<Nce>(outputs, noise, noise_words_.size(), updater);
    nce->UseNoise(noise_words_, draws_);
    Losses losses;
    losses.push_back(std::move(nce));

    LossTotal total;
    updater.set_rate(1);
    updater.set_measured(&total.loss);
    Random random(1);
    for (size_t position = 0; position < passage_.end; position += kGroup) {
      total.weight += architecture.Train(passage_, position, random, losses);
    }
    updater.EndBatch(static_cast<float>(1 / total.weight));
    return total.Mean();
  }

  std::ifstream file_{W2V_SOURCE "/tests/data/tensorflow_nce.txt"};
  Passage passage_;
  std::vector<WordId> noise_words_;
  uint64_t draws_ = 0;
};

TEST_F(TensorFlowTest, LossGradientsAndAdagradStepsAreTheSame) {
  std::vector<float> before = ReadVariables();
  Model model = MakeModel(Optimizer::kAdagrad, before);
  int batches_with_repeats = 0;
  for (int step = 0; step < 6; ++step) {
    ReadBatch();
    batches_with_repeats += draws_ > noise_words_.size() ? 1 : 0;
    EXPECT_NEAR(TrainBatch(model), Read("loss").at(0), 1e-4);

    // At rate 1, plain descent moves each variable by its gradient.
    Model plain = MakeModel(Optimizer::kSgd, before);
    TrainBatch(plain);
    std::vector<float> gradient = Values(plain);
    std::ranges::transform(before, gradient, gradient.begin(), std::minus<>());
    EXPECT_THAT(gradient, Pointwise(FloatNear(1e-5), ReadVariables("gradient_of_")));

    before = ReadVariables();
    EXPECT_THAT(Values(model), Pointwise(FloatNear(1e-4), before));
  }
  EXPECT_THAT(batches_with_repeats, testing::AllOf(testing::Gt(0), testing::Lt(6)))
      << "both formulas for Q";
}

}  // namespace
}  // namespace w2v::test
