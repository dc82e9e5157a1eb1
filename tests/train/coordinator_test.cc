#include "train/coordinator.h"

#include <atomic>
#include <thread>

#include "support/support.h"

namespace w2v::test {
namespace {

constexpr Chunking kWork{40000, 256};

TEST(Coordinator, TheRateFallsLinearlyWithThePlaceInTheRun) {
  Options options = PlainOptions();
  options.alpha = 0.1;
  options.min_alpha = 0.02;
  Coordinator coordinator(kWork, 1, ConfigOf(options));
  std::vector<float> rates;
  while (const auto assignment = coordinator.Claim()) rates.push_back(assignment->rate);

  ASSERT_EQ(rates.size(), 5 * kWork.chunks());
  EXPECT_TRUE(std::ranges::is_sorted(rates, std::greater<>()));
  EXPECT_NEAR(rates.front(), 0.1, 1e-4);
  EXPECT_NEAR(rates[rates.size() / 4], 0.08, 2e-4);
  EXPECT_NEAR(rates.back(), 0.02, 1e-4);
}

TEST(Coordinator, ThreadsClaimEachChunkOnceAndEpochsKeepTheirOwnLoss) {
  Coordinator coordinator(kWork, 1, ConfigOf(PlainOptions()));
  std::vector<std::atomic<int>> claims(kWork.chunks());
  std::vector<std::jthread> workers;
  while (workers.size() < 8) {
    workers.emplace_back([&] {
      while (const auto assignment = coordinator.Claim()) {
        ++claims[assignment->chunk];
        coordinator.Finish(*assignment, {1, {2.0 * static_cast<double>(assignment->epoch), 2}});
      }
    });
  }
  std::vector<double> losses;
  const absl::Status status = coordinator.Supervise([&](const Progress& progress) {
    if (progress.ends_epoch) losses.push_back(progress.loss);
    return absl::OkStatus();
  });
  EXPECT_TRUE(status.ok());
  EXPECT_THAT(losses, testing::ElementsAre(0, 1, 2, 3, 4));
  for (const std::atomic<int>& count : claims) EXPECT_EQ(count, 5);
}

TEST(Coordinator, MaxStepsEndsTheRunInTheMiddleOfAnEpoch) {
  Options options;
  options.max_steps = 2 * kWork.chunks() + 7;
  Coordinator coordinator(kWork, 1, ConfigOf(options));
  int64_t steps = 0;
  while (const auto assignment = coordinator.Claim()) {
    for (int batch = 0; batch < 2 && coordinator.ClaimStep(); ++batch) ++steps;
    coordinator.Finish(*assignment, {});
  }
  Progress last;
  EXPECT_TRUE(coordinator
                  .Supervise([&](const Progress& progress) {
                    last = progress;
                    return absl::OkStatus();
                  })
                  .ok());
  EXPECT_EQ(steps, options.max_steps);
  EXPECT_EQ(std::tuple(last.epoch, last.ends_epoch, last.fraction), std::tuple(2, true, 1));
}

TEST(Coordinator, AHugeButFiniteLossStopsTheRun) {
  Coordinator coordinator(kWork, 1, ConfigOf(PlainOptions()));
  coordinator.Finish(coordinator.ClaimInEpoch(1).at(0), {2, {1e6, 2}});
  EXPECT_FALSE(coordinator.Claim());
  EXPECT_THAT(ErrorOf(coordinator.Supervise({})), testing::HasSubstr("diverged"));
}

// The chunks' size and order depend on the threads, which a resumed run may change.
TEST(Schedule, ResumingWithOtherChunksTakesEachItemOnceInEachEpoch) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    Options options = PlainOptions();
    options.iter = 3;
    options.shuffle = round % 2 == 1;
    const Config config = ConfigOf(options);
    const size_t items = 1 + random.Below(300);
    std::vector<std::vector<int>> uses(3, std::vector<int>(items));
    for (Cursor cursor; cursor.fraction < 1;) {
      Schedule schedule({items, 1 + random.Below(40)}, 1 + random.Below(5), config, cursor);
      for (uint32_t left = random.Below(12); left > 0 && !schedule.finished(); --left) {
        const Assignment next = schedule.Next();
        for (size_t item = next.items().begin; item < next.items().end; ++item)
          ++uses.at(next.epoch).at(item);
      }
      cursor = schedule.cursor();
    }
    ASSERT_THAT(uses, testing::Each(testing::Each(1))) << round;
  }
}

}  // namespace
}  // namespace w2v::test
