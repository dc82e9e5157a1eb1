#include "model/replica.h"

#include "support/support.h"

namespace w2v::test {
namespace {

std::vector<double> ZipfUses(size_t words) {
  std::vector<double> uses;
  for (size_t rank = 1; rank <= words; ++rank) uses.push_back(1e6 / static_cast<double>(rank));
  return uses;
}

TEST(MergePlan, OneWorkerNeedsNoCopies) {
  EXPECT_EQ(MergePlan(ZipfUses(1000), 1, 100).hot_words(), 0);
}

TEST(MergePlan, MergesEveryHotWordOftenAndFrequentOnesMost) {
  const MergePlan plan(ZipfUses(5000), 4, 100);
  ASSERT_THAT(plan.hot_words(), testing::AllOf(testing::Gt(100), testing::Lt(5000)));
  std::vector<int> merges(plan.hot_words());
  std::vector<WordId> due;
  for (uint64_t tick = 0; tick < 32768; ++tick) {  // About one worker's share of the run.
    plan.ListDue(tick, due);
    for (const WordId word : due) ++merges.at(word);
  }
  EXPECT_TRUE(std::ranges::is_sorted(merges, std::greater<>()));
  EXPECT_GE(merges.back(), 64);
  EXPECT_GT(merges.front(), 50 * merges.back());
}

TEST(MergePlan, CopiesStayWithinTheirMemory) {
  const std::vector<double> uses(100000, 1e9);
  for (const size_t workers : {2, 32}) {
    for (const size_t size : {16, 1024}) {
      const size_t words = MergePlan(uses, workers, size).hot_words();
      EXPECT_GT(words, 0);
      EXPECT_LE(workers * words * 4 * size * sizeof(float), 32 << 20);
    }
  }
}

TEST(Replica, HotRowsArePrivateUntilMergedAndOthersAreShared) {
  Model model = Get(Model::Create(2, 3, 1));
  const std::vector<double> uses = {1e6, 1};
  const MergePlan plan(uses, 2, 3);
  Replica first = Get(Replica::Create(model, plan, BestKernels()));
  Replica second = Get(Replica::Create(model, plan, BestKernels()));
  EXPECT_EQ(first.InputRow(1), model.InputRow(1));
  EXPECT_EQ(first.InputRow(0)[2], model.InputRow(0)[2]);

  first.OutputRow(0)[0] = 1;
  second.OutputRow(0)[1] = 2;
  EXPECT_EQ(model.OutputRow(0)[0], 0);
  for (int tick = 0; tick < 2; ++tick) first.Advance(MergePlan::kTokensPerTick);
  EXPECT_EQ(model.OutputRow(0)[0], 1);
  second.MergeAll();
  EXPECT_THAT(std::vector(model.OutputRow(0), model.OutputRow(0) + 3),
              testing::ElementsAre(1, 2, 0));
  EXPECT_EQ(second.OutputRow(0)[0], 1);
}

TEST(Model, RefusesMoreThanTheMachineHas) {
  EXPECT_THAT(ErrorOf(Model::Create(2000000000, 65536, 1)), testing::HasSubstr("lower -size"));
}

}  // namespace
}  // namespace w2v::test
