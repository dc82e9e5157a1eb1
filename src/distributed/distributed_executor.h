#pragma once

#include <cstddef>
#include <memory>

#include "distributed/communicator.h"
#include "distributed/row_exchange.h"
#include "train/executor.h"

namespace w2v {

// One rank's part of a run. In each round its Hogwild workers train the next part of its shard, and
// then it exchanges rows with the others. If any rank's segment ends, all do, with equal models.
// The models must be equal at the start, too.
class DistributedExecutor : public Executor {
 public:
  explicit DistributedExecutor(Communicator& ranks) : ranks_(ranks) {}

  Division Divide(const Chunking& chunks, const Config& config, const Cursor& start) const override;
  void Work(Job& job) override;
  Cursor Settle(Job& job) override;

 private:
  // The state of a rank after a round, from the least urgent to the most.
  enum class Report : char { kFinished, kGoingOn, kPaused, kStopped, kDiverged };

  // Returns the most urgent of all the ranks' reports. If that is an error, it stops this rank too.
  Report Agree(Coordinator& coordinator);

  Communicator& ranks_;
  std::unique_ptr<RowExchange> rows_;
  size_t round_ = 0;
};

}  // namespace w2v
