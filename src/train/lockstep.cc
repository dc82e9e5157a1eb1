#include "train/lockstep.h"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

#include "base/row_pool.h"
#include "model/merge.h"

namespace w2v {
namespace {

struct Copy {
  uint32_t row;
  bool merged;
  float* values;
};

// Copies each row of a table when a worker first asks for it.
class RowCopies : public RowRouter {
 public:
  RowCopies(Matrix& shared, size_t partitions)
      : shared_(shared),
        place_of_row_(shared.rows()),
        pool_(shared.stride()),
        by_partition_(partitions) {}

  float* Route(size_t row, float* shared) override {
    uint32_t& place = place_of_row_[row];
    if (place != 0) return pool_[place - 1];
    float* const values = pool_.Grow(used_);
    place = ++used_;
    // Neighbouring rows share a partition, and so do the cache lines of Partition::last.
    by_partition_[static_cast<uint32_t>(row) / 16 % static_cast<uint32_t>(by_partition_.size())]
        .push_back({static_cast<uint32_t>(row), false, values});
    std::copy_n(shared, shared_.stride(), values);
    return values;
  }

  const float* Peek(size_t row, const float* shared) const override {
    return place_of_row_[row] != 0 ? pool_[place_of_row_[row] - 1] : shared;
  }

  // Stores the copies that had no other to be merged with, which saves moving them to another
  // core, and forgets all.
  void Return() {
    for (std::vector<Copy>& copies : by_partition_) {
      for (const auto [row, merged, values] : copies) {
        if (!merged) std::copy_n(values, shared_.stride(), shared_[row].data());
        place_of_row_[row] = 0;
      }
      copies.clear();
    }
    used_ = 0;
  }

  std::span<Copy> in_partition(size_t partition) { return by_partition_[partition]; }

 private:
  Matrix& shared_;
  std::vector<uint32_t> place_of_row_;  // From 1; 0 if it has no copy.
  uint32_t used_ = 0;
  RowPool pool_;
  std::vector<std::vector<Copy>> by_partition_;
};

struct Member {
  Member(Job& job, size_t partitions) {
    Routers routers;
    for (Table& table : job.model.tables)
      routers.push_back(&copies.emplace_back(table.rows, partitions));
    worker = job.MakeWorker(routers);
  }

  std::deque<RowCopies> copies;  // By table.
  std::unique_ptr<Worker> worker;
  ChunkResult result;
};

// Merges the copies of one partition of the rows.
class Partition {
 public:
  // `last` has a zero for each row, and is shared with the other partitions. The round is
  // `share` of the run.
  void MergeTable(std::span<const std::unique_ptr<Member>> members, size_t index, size_t table,
                  Job& job, std::vector<uint32_t>& last, std::span<const double> loads,
                  float share) {
    links_.clear();
    contested_.clear();
    for (const auto& member : members) {
      for (Copy& copy : member->copies[table].in_partition(index)) {
        const uint32_t earlier = std::exchange(last[copy.row], links_.size() + 1);
        if (earlier != 0 && links_[earlier - 1].earlier == 0) contested_.push_back(copy.row);
        links_.push_back({&copy, earlier});
      }
    }
    constexpr size_t kLookAhead = 4;
    Matrix& matrix = job.model.tables[table].rows;
    for (size_t at = 0; at < contested_.size(); ++at) {
      const uint32_t upcoming = contested_[std::min(at + kLookAhead, contested_.size() - 1)];
      PrefetchRow(matrix[upcoming].data(), matrix.stride());
      for (uint32_t next = last[upcoming]; next != 0; next = links_[next - 1].earlier)
        PrefetchRow(links_[next - 1].copy->values, matrix.stride());
      const uint32_t row = contested_[at];
      copies_.clear();
      for (uint32_t next = last[row]; next != 0; next = links_[next - 1].earlier) {
        copies_.push_back(links_[next - 1].copy->values);
        links_[next - 1].copy->merged = true;
      }
      const float load = share * static_cast<float>(loads[row]);
      Merge(kernels_, job.model.layout, copies_, matrix[row].data(),
            RuleFor(copies_.size(), copies_.size(), load, job.config.tuning));
      std::copy_n(copies_.front(), matrix.stride(), matrix[row].data());
    }
    for (const Link& link : links_) last[link.copy->row] = 0;
  }

 private:
  struct Link {
    Copy* copy;
    uint32_t earlier;  // The same row's last link before this one, from 1.
  };

  alignas(64) std::vector<Link> links_;
  std::vector<uint32_t> contested_;  // Rows with more than one copy.
  std::vector<float*> copies_;
  Kernels kernels_ = BestKernels();
};

}  // namespace

Division Lockstep::Divide(const Chunking& chunks, const Config& config, const Cursor& start) const {
  const size_t items_per_round =
      chunks.items * config.recipe.epochs / config.tuning.fewest_lockstep_rounds;
  return {.work = Shortened(chunks, std::min<size_t>(config.tuning.most_lockstep_chunk,
                                                     items_per_round / workers_)),
          .workers = workers_,
          // Workers on one article would all make the same changes, and be damped for it.
          .lanes = workers_,
          .copies_hot_rows = false,
          .start = start};
}

void Lockstep::Work(Job& job) {
  std::vector<Partition> partitions(job.config.recipe.threads);
  std::vector<std::unique_ptr<Member>> members(workers_);
  const RowNumbers loads = job.Loads();
  std::vector<std::vector<uint32_t>> last;
  last.reserve(job.model.tables.size());
  for (const Table& table : job.model.tables) last.emplace_back(table.rows.rows());

  for (std::vector<Assignment> round; !(round = job.coordinator.ClaimInEpoch(workers_)).empty();) {
    const float share = static_cast<float>(workers_) /
                        static_cast<float>(job.config.recipe.epochs * round.front().work.chunks());
    const auto train = [&](size_t index) {
      if (!members[index]) members[index] = std::make_unique<Member>(job, partitions.size());
      members[index]->result = members[index]->worker->Train(round[index]);
    };
    const auto merge = [&](size_t partition) {
      for (size_t table = 0; table < last.size(); ++table) {
        partitions[partition].MergeTable(std::span(members).first(round.size()), partition, table,
                                         job, last[table], loads[table], share);
      }
    };
    const auto put_back = [&](size_t index) {
      for (RowCopies& copies : members[index]->copies) copies.Return();
    };
    // Static, so that a worker stays with the core that has its copies.
    tbb::parallel_for(size_t{0}, round.size(), train, tbb::static_partitioner());
    tbb::parallel_for(size_t{0}, partitions.size(), merge, tbb::static_partitioner());
    tbb::parallel_for(size_t{0}, round.size(), put_back, tbb::static_partitioner());
    for (const auto [assignment, member] : std::views::zip(round, members)) {
      job.coordinator.Finish(assignment, member->result);
    }
  }
}

}  // namespace w2v
