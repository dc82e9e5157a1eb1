#include <barrier>
#include <functional>
#include <thread>

#include "distributed/distributed_executor.h"
#include "distributed/shards.h"
#include "support/support.h"
#include "train/training.h"

namespace w2v::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;

// Connects threads of this process.
class InProcess : public Communicator {
 public:
  struct Mailboxes {
    std::vector<std::span<const std::string_view>> posted;
    std::barrier<> all_here{static_cast<ptrdiff_t>(posted.size())};
  };

  InProcess(Mailboxes& mail, size_t rank) : mail_(mail), rank_(rank) {}

  size_t rank() const override { return rank_; }
  size_t size() const override { return mail_.posted.size(); }

 private:
  void Transfer(std::span<const std::string_view> parts, std::span<std::string> received) override {
    mail_.posted[rank_] = parts;
    mail_.all_here.arrive_and_wait();
    for (size_t from = 0; from < size(); ++from) received[from] = mail_.posted[from][rank_];
    mail_.all_here.arrive_and_wait();
  }

  Mailboxes& mail_;
  size_t rank_;
};

// Returns the result of each rank.
template <class Work>
auto OnRanks(size_t count, const Work& work) {
  InProcess::Mailboxes mail{std::vector<std::span<const std::string_view>>(count)};
  std::vector<std::invoke_result_t<Work, Communicator&>> results(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (size_t rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      InProcess ranks(mail, rank);
      results[rank] = work(ranks);
    });
  }
  threads.clear();
  return results;
}

// One rank's model, whose rows start as zeros.
struct Rank {
  Rank(Communicator& ranks, size_t rows, double load, Optimizer optimizer = Optimizer::kSgd)
      : model(Get(Model::Create({{kOutputs, rows}, {kNodes, 2}}, {3, 0, optimizer}))),
        exchange(model, {std::vector(rows, load), {load, load}}, ranks) {}

  float* Use(size_t table, size_t row) {
    return exchange.routers()[table]->Route(row, model.tables[table].rows[row].data());
  }
  std::vector<float> Row(size_t table, size_t row) const {
    const auto values = model.tables[table].rows[row].first(3);
    return {values.begin(), values.end()};
  }

  Model model;
  RowExchange exchange;
};

TEST(RowExchange, SumsUnrelatedChangesInEveryTable) {
  const auto rows = OnRanks(3, [](Communicator& ranks) {
    Rank own(ranks, 5, 1e9);
    own.Use(0, 4)[ranks.rank()] = 1 + static_cast<float>(ranks.rank());
    if (ranks.rank() == 2) own.Use(1, 1)[0] = 7;
    own.exchange.ExchangeAll();
    return std::vector{own.Row(0, 4), own.Row(1, 1), own.Row(0, 0)};
  });
  EXPECT_THAT(rows,
              Each(ElementsAre(ElementsAre(1, 2, 3), ElementsAre(7, 0, 0), ElementsAre(0, 0, 0))));
}

TEST(RowExchange, DampsChangesThatAgreeByTheirLoad) {
  for (const auto& [load, expected] : {std::pair{0.0, 2.0F}, {1e9, 1.5F}}) {
    const auto values = OnRanks(2, [&](Communicator& ranks) {
      Rank own(ranks, 1, load);
      // The second change is measured from the result of the first.
      for (int round = 0; round < 2; ++round) {
        own.Use(0, 0)[0] += 1;
        own.exchange.ExchangeAll();
      }
      return own.Row(0, 0)[0];
    });
    EXPECT_THAT(values, Each(FloatNear(2 * expected, 1e-5)));
  }
}

TEST(RowExchange, SumsAdagradsState) {
  const auto states = OnRanks(4, [](Communicator& ranks) {
    Rank own(ranks, 1, 1e9, Optimizer::kAdagrad);
    const size_t state = own.model.layout.padded_width();
    own.Use(0, 0)[state] += 2;
    own.exchange.ExchangeAll();
    return own.model[kOutputs][0][state];
  });
  EXPECT_THAT(states, Each(FloatNear(8.1, 1e-5)));
}

TEST(RowExchange, SendsOnlyUsedRowsAndTheFirstMostOften) {
  constexpr size_t kRows = 5000;
  const auto exchanges = OnRanks(2, [](Communicator& ranks) {
    Rank own(ranks, kRows, 0);
    own.exchange.ExchangeAll();
    EXPECT_EQ(ranks.bytes_sent(), 0);
    std::vector<int> counts(kRows);
    for (size_t round = 1; round <= RowExchange::RoundsInRun(2, {}); ++round) {
      const auto stamp = static_cast<float>(round);
      for (size_t row = 0; ranks.rank() == 0 && row < kRows; ++row) own.Use(0, row)[0] = stamp;
      own.exchange.ExchangeDue(round);
      for (size_t row = 0; row < kRows; ++row)
        counts[row] += own.model[kOutputs][row][0] == stamp ? 1 : 0;
    }
    return counts;
  })[1];
  EXPECT_EQ(exchanges.front(), 256);
  EXPECT_EQ(exchanges.back(), 16);
  EXPECT_TRUE(std::ranges::is_sorted(exchanges, std::greater<>()));
}

class DistributedTest : public testing::Test {
 protected:
  DistributedTest() {
    options_.inputs = {folder_.Write("in", TopicText{10, 10, 12000, 10}.Generate())};
  }

  Folder folder_;
  Options options_ = PlainOptions();
};

TEST_F(DistributedTest, ShardsHaveTheWholeTextsVocabulary) {
  const Corpus whole = Get(Corpus::Read(options_));
  OnRanks(3, [&](Communicator& ranks) {
    const Corpus shard = Get(ReadShard(options_, {}, ranks));
    EXPECT_EQ(Words(shard), Words(whole));
    EXPECT_EQ(shard.tokens(), whole.tokens());
    return 0;
  });
}

TEST_F(DistributedTest, AStopOnOneRankLeavesEqualModelsThatResumeEachTokenOnce) {
  // With held-out text the first rank reports at the end of each epoch, before any rank goes on.
  const std::string held_out = folder_.Write("held-out", TopicText().Generate());
  const auto results = OnRanks(3, [&](Communicator& ranks) {
    Options options = options_;
    if (ranks.rank() == 0) options.validate = held_out;
    const Config config = ConfigOf(options);
    const Corpus shard = Get(ReadShard(options, {}, ranks));
    Training first =
        Get(Training::Start({shard, config, std::make_unique<DistributedExecutor>(ranks)}));
    const auto stop = [&](const Progress& progress) {
      return progress.validation_loss ? absl::CancelledError() : absl::OkStatus();
    };
    EXPECT_TRUE(absl::IsCancelled(first.Run({stop})));
    Checkpoint state = first.state();
    EXPECT_NEAR(state.fraction(), 0.2, 0.02);
    const std::vector<float> stopped = Flatten(Get(state.Vectors()).vectors);

    // Only the first rank's cursor is saved.
    Cursor& cursor = StateOf(state).cursor;
    cursor.position = cursor.shares.front();
    Training second =
        Get(Training::Resume({shard, config, std::make_unique<DistributedExecutor>(ranks)}, state));
    EXPECT_EQ(second.Run({}), absl::OkStatus());
    EXPECT_EQ(ranks.Sum(cursor.trained_items), 5 * shard.tokens());
    EXPECT_EQ(TopicPurity(Get(state.Vectors())), 1);
    return std::pair(stopped, Flatten(Get(state.Vectors()).vectors));
  });
  EXPECT_TRUE(results[0] == results[1] && results[0] == results[2]);
}

}  // namespace
}  // namespace w2v::test
