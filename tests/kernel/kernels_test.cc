#include "kernel/kernels.h"

#include <limits>
#include <thread>

#include "support/reference.h"
#include "support/support.h"
#include "w2v/instruction_set.h"

namespace w2v::test {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::Pointwise;

constexpr std::array<size_t, 13> kSizes = {1, 3, 8, 15, 16, 17, 33, 50, 64, 77, 100, 129, 300};

// A tile over a few rows, so that rows repeat. Equal arguments give equal problems.
struct Problem {
  Problem(size_t size, size_t outputs, uint32_t distinct_rows)
      : random(size * 100 + outputs),
        inputs(RandomMatrix(distinct_rows, size, random, 0.5)),
        outputs(RandomMatrix(distinct_rows, size, random, 0.5)) {
    for (size_t i = 0; i < kGroup; ++i) {
      tile.inputs[i] = tile.input_steps[i] = inputs[random.Below(distinct_rows)].data();
    }
    tile.output_count = outputs;
    for (size_t j = 0; j < Tile::kMaxOutputs; ++j) {
      if (j < outputs) tile.outputs[j] = this->outputs[random.Below(distinct_rows)].data();
      Randomize(tile.weights[j], random, 2);  // Unused columns must not matter.
    }
    tile.AddUpcoming(inputs[0].data());
  }

  std::span<float* const> rows() const { return {tile.outputs.data(), tile.output_count}; }

  Random random;
  Matrix inputs;
  Matrix outputs;
  Tile tile;
};

double ReferenceLoss(const Tile& tile, size_t size) {
  double loss = 0;
  for (size_t j = 0; j < tile.output_count; ++j) {
    for (size_t i = 0; i < kGroup; ++i) {
      const double x = Dot(tile.inputs[i], tile.outputs[j], size) + tile.offsets[j][i];
      const double weight = tile.weights[j][i];
      loss -= std::abs(weight) * std::log(Sigmoid(weight > 0 ? x : -x));
    }
  }
  return loss;
}

double ReferenceMarginLoss(const Tile& tile, size_t size) {
  double loss = 0;
  for (size_t i = 0; i < kGroup; ++i) {
    const auto score = [&](size_t j) { return Dot(tile.inputs[i], tile.outputs[j], size); };
    double noise_weight = 0;
    double hinges = 0;
    for (size_t noise = 0; noise < tile.output_count; ++noise) {
      const double weight = std::max(0.0F, -tile.weights[noise][i]);
      noise_weight += weight;
      for (size_t j = 0; j < tile.output_count; ++j)
        hinges += weight * std::max(0.0F, tile.weights[j][i]) *
                  std::max(0.0, tile.margin - score(j) + score(noise));
    }
    if (noise_weight > 0) loss += hinges / noise_weight;
  }
  return loss;
}

void ReferenceTrain(const Tile& tile, size_t size, double rate) {
  std::vector<std::array<double, kGroup>> g(tile.output_count);
  for (size_t j = 0; j < tile.output_count; ++j) {
    for (size_t i = 0; i < kGroup; ++i) {
      const double label = tile.weights[j][i] > 0 ? 1 : 0;
      const double predicted = Sigmoid(Dot(tile.inputs[i], tile.outputs[j], size));
      g[j][i] = rate * std::abs(tile.weights[j][i]) * (label - predicted);
    }
  }
  std::vector steps(kGroup, std::vector<double>(size));
  for (size_t j = 0; j < tile.output_count; ++j) {
    for (size_t i = 0; i < kGroup; ++i) AddScaled(g[j][i], tile.outputs[j], steps[i].data(), size);
    for (size_t i = 0; i < kGroup; ++i) AddScaled(g[j][i], tile.inputs[i], tile.outputs[j], size);
  }
  for (size_t i = 0; i < kGroup; ++i) AddScaled(1, steps[i].data(), tile.input_steps[i], size);
}

void ExpectSameRows(const Problem& actual, const Problem& expected) {
  EXPECT_THAT(Flatten(actual.inputs), Pointwise(FloatNear(1e-4), Flatten(expected.inputs)));
  EXPECT_THAT(Flatten(actual.outputs), Pointwise(FloatNear(1e-4), Flatten(expected.outputs)));
  for (const Matrix* matrix : {&actual.inputs, &actual.outputs}) {
    const float* row = (*matrix)[0].data();
    EXPECT_THAT(std::vector(row + matrix->columns(), row + matrix->stride()), Each(0)) << "padding";
  }
}

class KernelsTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    ASSERT_TRUE(UseInstructionSet(GetParam()).ok());
    ASSERT_EQ(InstructionSet(), GetParam());
    kernels_ = BestKernels();
  }
  void TearDown() override { ASSERT_TRUE(UseInstructionSet(InstructionSets().front()).ok()); }

  // Calls `check` with two equal problems of each shape.
  template <class Check>
  static void ForEachShape(const Check& check) {
    for (const size_t size : kSizes) {
      for (const size_t outputs : {1, 2, 3, 7, 24, 32}) {
        for (const uint32_t distinct_rows : {2, 40}) {
          SCOPED_TRACE(testing::Message() << "size " << size << ", outputs " << outputs);
          Problem actual(size, outputs, distinct_rows);
          Problem expected(size, outputs, distinct_rows);
          check(actual, expected, size);
          ExpectSameRows(actual, expected);
        }
      }
    }
  }

  std::vector<float> Merged(const std::vector<float>& own, const std::vector<float>& shared,
                            float damping, float reach = 1) const {
    const size_t size = own.size();
    Random random(1);
    Matrix rows = RandomMatrix(3, size, random, 1);
    for (size_t k = 0; k < size; ++k) {
      rows[0][k] = rows[2][k] + shared[k];
      rows[1][k] = rows[2][k] + own[k];
    }
    const std::vector<float> base(rows[2].begin(), rows[2].end());
    kernels_.merge(rows[0].data(), rows[1].data(), rows[2].data(), size, {damping, reach});
    EXPECT_TRUE(std::ranges::equal(rows[0], rows[1]));
    std::vector<float> change(rows[0].begin(), rows[0].end());
    AddScaled(-1, base.data(), change.data(), size);
    return change;
  }

  Kernels kernels_{};
};

TEST_P(KernelsTest, TrainMatchesTheReference) {
  ForEachShape([&](Problem& actual, Problem& expected, size_t size) {
    kernels_.train(actual.tile, size, 0.05F);
    ReferenceTrain(expected.tile, size, 0.05);
  });
}

TEST_P(KernelsTest, LossMatchesTheReference) {
  ForEachShape([&](Problem& actual, Problem& expected, size_t size) {
    const double loss = ReferenceLoss(expected.tile, size);
    EXPECT_NEAR(kernels_.loss(actual.tile, size), loss, 1e-5 * loss);
  });
}

TEST_P(KernelsTest, DotsMatchTheReference) {
  ForEachShape([&](Problem& actual, Problem& /*expected*/, size_t size) {
    const Tile& tile = actual.tile;
    std::vector<GroupValues> dots(tile.output_count);
    kernels_.dots(tile.inputs, {tile.outputs.data(), tile.output_count}, size, dots.data());
    for (size_t cell = 0; cell < dots.size() * kGroup; ++cell) {
      const size_t j = cell / kGroup;
      const size_t i = cell % kGroup;
      EXPECT_NEAR(dots[j][i], Dot(tile.inputs[i], tile.outputs[j], size), 1e-4);
    }
  });
}

TEST_P(KernelsTest, PanelScoresMatchTheReferenceAndMarkTheirRows) {
  ForEachShape([&](Problem& actual, Problem& /*expected*/, size_t size) {
    const Tile& tile = actual.tile;
    Panel panel{std::vector<PanelValues>(size), {}};
    panel.thresholds.values.fill(INFINITY);
    panel.thresholds.values.back() = 0;
    for (size_t k = 0; k < size; ++k) panel.columns[k].values.back() = tile.inputs[0][k];
    const std::vector<float> scales(tile.output_count, 2);
    std::vector<PanelValues> scores(tile.output_count);
    const uint64_t hits = kernels_.score_panel(panel, {tile.outputs.data(), tile.output_count},
                                               scales.data(), scores.data());
    for (size_t j = 0; j < scores.size(); ++j) {
      EXPECT_NEAR(scores[j].values.back(), 2 * Dot(tile.inputs[0], tile.outputs[j], size), 1e-4);
      EXPECT_EQ(hits >> j & 1, scores[j].values.back() > 0);
    }
  });
}

TEST_P(KernelsTest, MeanAndAddToEachMatchTheReference) {
  ForEachShape([&](Problem& actual, Problem& expected, size_t size) {
    Matrix mean = Get(Matrix::Zeros(2, size));
    kernels_.mean(actual.rows(), size, mean[0].data());
    kernels_.add_to_each(mean[0].data(), actual.rows(), size);
    const double share = 1.0 / static_cast<double>(expected.rows().size());
    for (const float* row : expected.rows()) AddScaled(share, row, mean[1].data(), size);
    for (float* row : expected.rows()) AddScaled(1, mean[1].data(), row, size);
  });
}

TEST_P(KernelsTest, GatherMatchesTheReference) {
  ForEachShape([&](Problem& actual, Problem& expected, size_t size) {
    kernels_.gather(actual.tile.input_steps, actual.rows(), size, actual.tile.weights.data());
    const Tile& tile = expected.tile;
    for (size_t j = 0; j < tile.output_count; ++j) {
      for (size_t i = 0; i < kGroup; ++i) {
        AddScaled(tile.weights[j][i], tile.outputs[j], tile.input_steps[i], size);
      }
    }
  });
}

TEST_P(KernelsTest, ScatterMatchesTheReference) {
  ForEachShape([&](Problem& actual, Problem& expected, size_t size) {
    kernels_.scatter(actual.tile.inputs, actual.rows(), size, actual.tile.weights.data());
    const Tile& tile = expected.tile;
    for (size_t j = 0; j < tile.output_count; ++j) {
      for (size_t i = 0; i < kGroup; ++i) {
        AddScaled(tile.weights[j][i], tile.inputs[i], tile.outputs[j], size);
      }
    }
  });
}

TEST_P(KernelsTest, StepIsTheGradientByFiniteDifferences) {
  constexpr size_t kSize = 19;
  constexpr float kRate = 1e-3;
  Problem before(kSize, 9, 3);
  Problem after(kSize, 9, 3);
  kernels_.train(after.tile, kSize, kRate);
  for (const auto matrix : {&Problem::inputs, &Problem::outputs}) {
    for (size_t cell = 0; cell < 3 * kSize; ++cell) {
      float& value = (before.*matrix)[cell / kSize][cell % kSize];
      const float step = (after.*matrix)[cell / kSize][cell % kSize] - value;
      EXPECT_NEAR(step / kRate, -Slope(value, [&] { return ReferenceLoss(before.tile, kSize); }),
                  0.01);
    }
  }
}

TEST_P(KernelsTest, TheMarginsStepIsItsGradientByFiniteDifferences) {
  constexpr size_t kSize = 19;
  constexpr float kRate = 1e-3;
  for (const size_t outputs : {7, 18, 32}) {
    Problem before(kSize, outputs, 12);
    Problem after(kSize, outputs, 12);
    for (Tile* tile : {&before.tile, &after.tile}) {
      tile->cell_function = CellFunction::kMargin;
      tile->margin = 0.3;  // About a quarter of the pairs meet it.
      // One input has no noise, and so no loss.
      for (GroupValues& weights : tile->weights) weights[2] = std::abs(weights[2]);
    }
    const auto loss = [&] { return ReferenceMarginLoss(before.tile, kSize); };
    EXPECT_NEAR(kernels_.loss(before.tile, kSize), loss(), 1e-5 * loss());
    kernels_.train(after.tile, kSize, kRate);
    std::vector<double> steps;
    std::vector<double> descents;
    for (const auto matrix : {&Problem::inputs, &Problem::outputs}) {
      for (size_t cell = 0; cell < 12 * kSize; ++cell) {
        float& value = (before.*matrix)[cell / kSize][cell % kSize];
        steps.push_back(((after.*matrix)[cell / kSize][cell % kSize] - value) / kRate);
        descents.push_back(-Slope(value, loss, 0x1p-14F));  // Too short to reach across a corner.
      }
    }
    EXPECT_LT(RelativeError(steps, descents), 0.002) << outputs;
  }
}

TEST_P(KernelsTest, AccumulateSumsTheGradientAndLeavesTheRows) {
  for (const size_t size : {1, 19, 100}) {
    Problem problem(size, 9, 3);
    const Problem untouched(size, 9, 3);
    Tile& tile = problem.tile;
    Matrix input_steps = Get(Matrix::Zeros(3, size));
    Matrix output_steps = Get(Matrix::Zeros(3, size));
    for (size_t i = 0; i < kGroup; ++i) {
      tile.input_steps[i] = input_steps[0].data() + (tile.inputs[i] - problem.inputs[0].data());
    }
    for (size_t j = 0; j < tile.output_count; ++j) {
      tile.output_steps[j] = output_steps[0].data() + (tile.outputs[j] - problem.outputs[0].data());
      Randomize(tile.offsets[j], problem.random, 2);
    }
    kernels_.accumulate(tile, size);
    ExpectSameRows(problem, untouched);
    const auto loss = [&] { return ReferenceLoss(tile, size); };
    EXPECT_NEAR(kernels_.loss(tile, size), loss(), 1e-3);
    for (size_t cell = 0; cell < 3 * size; ++cell) {
      const size_t row = cell / size;
      EXPECT_NEAR(input_steps[row][cell % size], -Slope(problem.inputs[row][cell % size], loss),
                  1e-3);
      EXPECT_NEAR(output_steps[row][cell % size], -Slope(problem.outputs[row][cell % size], loss),
                  1e-3);
    }
  }
}

// One number under each optimizer, as the textbooks give them.
struct ReferenceOptimizer {
  double Step(Optimizer optimizer, double g, int t) {
    if (optimizer == Optimizer::kSgd) return g;
    if (optimizer == Optimizer::kAdagrad) return g / std::sqrt(squares += g * g);
    m = 0.9 * m + 0.1 * g;
    v = 0.999 * v + 0.001 * g * g;
    return m / (1 - std::pow(0.9, t)) / (std::sqrt(v / (1 - std::pow(0.999, t))) + 1e-8);
  }

  double value = 0;
  double squares = 0.1;
  double m = 0;
  double v = 0;
};

TEST_P(KernelsTest, OptimizersMatchTheReference) {
  constexpr size_t kSize = 37;
  constexpr size_t kPadded = Matrix::StrideFor(kSize);
  Random random(1);
  for (const Optimizer optimizer : {Optimizer::kSgd, Optimizer::kAdagrad, Optimizer::kAdam}) {
    Matrix row = Get(Matrix::Zeros(1, kPadded + StateFloats(optimizer, kPadded)));
    std::ranges::fill(row[0].subspan(kPadded), InitialState(optimizer));
    std::vector<ReferenceOptimizer> expected(kPadded);
    for (int t = 1; t <= 20; ++t) {
      Matrix step = RandomMatrix(1, kSize, random, 3);
      for (size_t k = 0; k < kSize; ++k)
        expected[k].value += 0.3 * expected[k].Step(optimizer, 0.5 * step[0][k], t);
      kernels_.optimize(optimizer, row[0].data(), step[0].data(), kPadded, 0.5F, 0.3F);
      EXPECT_THAT(Flatten(step), Each(0));
    }
    for (size_t k = 0; k < kPadded; ++k)
      EXPECT_NEAR(row[0][k], expected[k].value, 1e-4) << Name(optimizer);
  }
}

TEST_P(KernelsTest, HugeLogitsSaturate) {
  Problem problem(1, 1, 1);
  for (const float u : {1e4F, -1e4F}) {
    problem.inputs[0][0] = 1;
    problem.outputs[0][0] = u;
    problem.tile.weights[0] = {1, -1, 0, 0};
    EXPECT_FLOAT_EQ(kernels_.loss(problem.tile, 1), 1e4);
    kernels_.train(problem.tile, 1, 1);
    EXPECT_FLOAT_EQ(problem.outputs[0][0], u > 0 ? u - 1 : u + 1);
  }
}

TEST_P(KernelsTest, LossShowsARowThatHasDiverged) {
  for (const float bad :
       {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()}) {
    Problem problem(5, 3, 1);
    problem.outputs[0][2] = bad;
    EXPECT_FALSE(std::isfinite(kernels_.loss(problem.tile, 5)));
  }
}

TEST_P(KernelsTest, ByteDotsMatchTheReference) {
  Random random(1);
  const Matrix query = RandomMatrix(1, 37, random, 1);
  std::vector<ByteColumn> columns(query.columns());
  std::vector<double> expected(ByteColumn::kRows);
  for (size_t k = 0; k < columns.size(); ++k) {
    for (int8_t& value : columns[k].values) value = static_cast<int8_t>(random.Next());
    AddScaled(query[0][k], columns[k].values.data(), expected.data(), expected.size());
  }
  std::vector<float> dots(expected.size());
  kernels_.byte_dots(columns.data(), query[0], dots.data());
  EXPECT_THAT(dots, Pointwise(FloatNear(1e-3), expected));
}

TEST_P(KernelsTest, MergeAddsUnrelatedChangesAndAveragesEqualOnes) {
  const auto near = [](const std::vector<float>& values) {
    return Pointwise(FloatNear(1e-5), values);
  };
  EXPECT_THAT(Merged({1, 0, 0}, {0, 0, 2}, 1), near({1, 0, 2}));
  EXPECT_THAT(Merged({0, 0, 0}, {3, 0, 2}, 1), near({3, 0, 2}));
  EXPECT_THAT(Merged({3, 0, 2}, {0, 0, 0}, 1), near({3, 0, 2}));
  const std::vector<float> ones(37, 1);
  EXPECT_THAT(Merged(ones, ones, 1), near(ones));
  EXPECT_THAT(Merged(ones, ones, 0.5), near(std::vector<float>(37, 1.5)));
  EXPECT_THAT(Merged({1, 0, 0}, {0, 0, 2}, 1, 0.25), near({0.25, 0, 2}));
  EXPECT_THAT(Merged(ones, ones, 0.5, 0.25), near(std::vector<float>(37, 1.125)));
}

TEST_P(KernelsTest, MergesThatRaceStayBounded) {
  constexpr size_t kSize = 100;
  Matrix shared = Get(Matrix::Zeros(1, kSize));
  const auto work = [&](uint64_t seed) {
    Random random(seed);
    Matrix rows = Get(Matrix::Zeros(2, kSize));
    float largest = 0;
    for (int round = 0; round < 20000; ++round) {
      // Changes of very different lengths, on a row that is pulled back to zero.
      const float length = random.Below(2) == 0 ? 1 : 1e-6F;
      for (float& value : rows[0]) value += length * (random.Unit() - 0.5F - 0.1F * value);
      kernels_.merge(shared[0].data(), rows[0].data(), rows[1].data(), kSize, {0.5});
      std::ranges::copy(rows[0], rows[1].begin());
      largest = std::max(largest, std::abs(rows[0][0]));
    }
    EXPECT_LT(largest, 20);
  };
  const std::jthread other(work, 1);
  work(2);
}

INSTANTIATE_TEST_SUITE_P(Every, KernelsTest, testing::ValuesIn(InstructionSets()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace w2v::test
