#include "model/replica.h"

#include <numeric>

#include "model/model.h"
#include "support/support.h"

namespace w2v::test {
namespace {

std::vector<double> ZipfUses(size_t words) {
  std::vector<double> uses;
  for (size_t rank = 1; rank <= words; ++rank) uses.push_back(1e6 / static_cast<double>(rank));
  return uses;
}

MergePlan Plan(const std::vector<double>& uses, size_t workers, size_t size,
               Side side = Side::kOutput) {
  return {uses, side, {std::reduce(uses.begin(), uses.end()), workers, 2 * size * sizeof(float)}};
}

TEST(MergePlan, OneWorkerNeedsNoCopies) { EXPECT_EQ(Plan(ZipfUses(1000), 1, 100).hot_rows(), 0); }

TEST(MergePlan, MergesEveryHotWordOftenAndFrequentOnesMost) {
  const MergePlan plan = Plan(ZipfUses(5000), 4, 100);
  ASSERT_THAT(plan.hot_rows(), testing::AllOf(testing::Gt(100), testing::Lt(5000)));
  std::vector<int> merges(plan.hot_rows());
  std::vector<size_t> due;
  for (uint64_t tick = 0; tick < 32768; ++tick) {  // About one worker's share of the run.
    plan.ListDue(tick, due);
    for (const size_t word : due) ++merges.at(word);
  }
  EXPECT_TRUE(std::ranges::is_sorted(merges, std::greater<>()));
  EXPECT_GE(merges.back(), 64);
  EXPECT_GT(merges.front(), 10 * merges.back());
}

TEST(MergePlan, ManyWorkersCopyFewerRowsAndCountForLess) {
  const std::vector<double> uses = ZipfUses(5000);
  // A row needs 64 merges, with 16 uses by each worker before each, or 1 for each worker.
  EXPECT_EQ(Plan(uses, 16, 100).hot_rows(), 1000000 / (16 * 64 * 16));
  EXPECT_EQ(Plan(uses, 64, 100).hot_rows(), 1000000 / (64 * 64 * 64));
  EXPECT_EQ(MergePlan(uses, Side::kOutput, {1e7, 16, 800, true}).hot_rows(),
            1000000 / (16 * 64 * 16 * 8));
  EXPECT_EQ(Plan(uses, 16, 100).rule(0).reach, 1);
  EXPECT_EQ(Plan(uses, 64, 100).rule(0).reach, 0.25);
}

TEST(MergePlan, InputRowsAreCopiedOnlyByTwoWorkersOrWhenCrowded) {
  const std::vector<double> uses = ZipfUses(5000);  // The first word is 11% of the text.
  EXPECT_EQ(Plan(uses, 2, 100, Side::kInput).hot_rows(), Plan(uses, 2, 100).hot_rows());
  EXPECT_EQ(Plan(uses, 4, 100, Side::kInput).hot_rows(), 0);
  EXPECT_EQ(Plan(uses, 32, 100, Side::kInput).hot_rows(), 3);
}

TEST(MergePlan, CopiesStayWithinTheirMemory) {
  const std::vector<double> uses(100000, 1e9);
  for (const size_t workers : {2, 32}) {
    for (const size_t size : {16, 1024}) {
      const size_t words = Plan(uses, workers, size).hot_rows();
      EXPECT_GT(words, 0);
      EXPECT_LE(workers * words * 4 * size * sizeof(float), 32 << 20);
    }
  }
}

TEST(Replica, HotRowsArePrivateUntilMergedAndOthersAreShared) {
  Table table{.rows = Get(Matrix::Zeros(2, 3))};
  Matrix& shared = table.rows;
  shared[0][2] = 7;
  Replica first(table, {3}, Plan({1e6, 1}, 2, 3));
  Replica second(table, {3}, Plan({1e6, 1}, 2, 3));
  EXPECT_EQ(first.Row(1), shared[1].data());
  EXPECT_EQ(first.Row(0)[2], 7);

  first.Row(0)[0] = 1;
  second.Row(0)[1] = 2;
  EXPECT_EQ(shared[0][0], 0);
  for (int tick = 0; tick < 5; ++tick) first.Tick();
  EXPECT_EQ(shared[0][0], 1);
  second.MergeAll();
  EXPECT_THAT(Flatten(shared), testing::ElementsAre(1, 2, 7, 0, 0, 0));
  EXPECT_EQ(second.Row(0)[0], 1);
}

TEST(Replica, AdagradsStateSumsOverWorkers) {
  const RowLayout layout{3, 0, Optimizer::kAdagrad};
  Table table{.rows = Get(Matrix::Zeros(1, layout.floats()))};
  const Matrix& shared = table.rows;
  std::array replicas = {Replica(table, layout, Plan({1e6}, 2, 3)),
                         Replica(table, layout, Plan({1e6}, 2, 3))};
  for (const Replica& replica : replicas) replica.Row(0)[layout.padded_width()] += 4;
  for (Replica& replica : replicas) replica.MergeAll();
  EXPECT_EQ(shared[0][layout.padded_width()], 8);
}

TEST(Model, TheTutorialsValuesAreUniformInputsAndTruncatedNormalWeights) {
  const Model model = RandomModel(400, 400, {64});
  const auto spread = [](const Matrix& matrix) {
    const std::vector<float> values = Flatten(matrix);
    const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
    return std::pair(std::sqrt(squares / static_cast<double>(values.size())),
                     std::ranges::max(values));
  };
  using testing::DoubleNear;
  using testing::FloatNear;
  EXPECT_THAT(spread(model[kInputs]),
              testing::Pair(DoubleNear(std::sqrt(1.0 / 3), 0.01), FloatNear(0.995, 0.005)));
  // Cutting at two deviations leaves 0.88 of one.
  EXPECT_THAT(spread(model[kOutputs]),
              testing::Pair(DoubleNear(0.88 / 8, 0.002), FloatNear(0.249, 0.001)));
}

TEST(Model, RefusesMoreThanTheMachineHas) {
  EXPECT_THAT(ErrorOf(Model::Create({{kInputs, 2000000000}}, {65536})),
              testing::HasSubstr("lower -size"));
}

}  // namespace
}  // namespace w2v::test
