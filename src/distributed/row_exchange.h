#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "distributed/communicator.h"
#include "model/merge.h"
#include "model/replica.h"

namespace w2v {

// Keeps the ranks' models close to each other. Each row has an owner, which gets the copies that
// have changed, merges them, and sends the result to everyone. The models must start equal, and
// no worker may run during a call.
class RowExchange {
 public:
  static size_t RoundsInRun(size_t ranks, const Tuning& tuning) {
    return tuning.rounds_per_process * ranks;
  }

  // `loads` are those of the whole run, on all ranks; see RuleFor.
  RowExchange(Model& model, RowNumbers loads, Communicator& ranks, const Tuning& tuning = {});

  // For the workers, so that the rows they use are known.
  Routers routers();
  // The first rows are due in every round, and later ones ever less often.
  void ExchangeDue(size_t round);
  // Makes the models equal.
  void ExchangeAll();

 private:
  struct Marks : RowRouter {
    float* Route(size_t row, float* values) override {
      // Reading first leaves the cache line shared.
      if (!used[row].load(std::memory_order_relaxed))
        used[row].store(true, std::memory_order_relaxed);
      return values;
    }

    std::vector<std::atomic<bool>> used;
  };

  void Exchange(std::span<const Chunking::Range> ranges);
  // The rounds between two exchanges of a row.
  size_t PeriodOf(size_t row) const;
  // By owner, the keys of the rows that were used since they were last taken. A key gives the
  // table and the row.
  std::vector<std::vector<uint64_t>> TakeUsed(std::span<const Chunking::Range> ranges);
  float* RowOf(uint64_t key) const;
  void MergeOwnRows();
  // Returns the row's new base.
  const float* MergeRow(uint64_t key, std::span<float* const> copies);
  // A record is a key, and then the row without its padding.
  void Pack(uint64_t key, const float* row, char* record) const;
  void Unpack(const char* record, float* row) const;

  Model& model_;
  RowNumbers loads_;
  Communicator& ranks_;
  Tuning tuning_;
  size_t rounds_;
  std::vector<Chunking::Range> parts_;
  size_t record_bytes_ = sizeof(uint64_t);
  std::vector<Marks> marks_;   // By table.
  std::vector<Matrix> bases_;  // This rank's own rows, as they were last sent.
  Kernels kernels_ = BestKernels();

  std::vector<std::string> outgoing_;
  std::vector<std::string> incoming_;
  std::string merged_;
};

}  // namespace w2v
