#include "train/lockstep.h"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

#include "base/row_pool.h"
#include "model/combine.h"

namespace w2v {
namespace {

struct Copy {
  uint32_t row;
  bool merged;
  float* values;
};

// Copies each row of a matrix when a worker first asks for it.
class RowCopies : public RowRouter {
 public:
  RowCopies(Matrix& shared, size_t shards)
      : shared_(shared), place_of_row_(shared.rows()), pool_(shared.stride()), by_shard_(shards) {}

  float* Route(size_t row, float* shared) override {
    uint32_t& place = place_of_row_[row];
    if (place != 0) return pool_[place - 1];
    float* const values = pool_.Grow(used_);
    place = ++used_;
    // Neighbouring rows share a shard, and so do the cache lines of Shard::last.
    by_shard_[static_cast<uint32_t>(row) / 16 % static_cast<uint32_t>(by_shard_.size())].push_back(
        {static_cast<uint32_t>(row), false, values});
    std::copy_n(shared, shared_.stride(), values);
    return values;
  }

  const float* Peek(size_t row, const float* shared) const override {
    return place_of_row_[row] != 0 ? pool_[place_of_row_[row] - 1] : shared;
  }

  // Stores the copies that had no other to be merged with, which saves moving them to another
  // core, and forgets all.
  void Return() {
    for (std::vector<Copy>& copies : by_shard_) {
      for (const auto [row, merged, values] : copies) {
        if (!merged) std::copy_n(values, shared_.stride(), shared_[row].data());
        place_of_row_[row] = 0;
      }
      copies.clear();
    }
    used_ = 0;
  }

  std::span<Copy> in_shard(size_t shard) { return by_shard_[shard]; }

 private:
  Matrix& shared_;
  std::vector<uint32_t> place_of_row_;  // From 1; 0 if it has no copy.
  uint32_t used_ = 0;
  RowPool pool_;
  std::vector<std::vector<Copy>> by_shard_;
};

struct Member {
  Member(Job& job, size_t shards) {
    Routers routers{};
    for (const auto [router, matrix] : std::views::zip(routers, job.model.matrices())) {
      router = &copies.emplace_back(*matrix, shards);
    }
    worker = job.MakeWorker(routers);
  }

  std::deque<RowCopies> copies;  // By matrix.
  std::unique_ptr<Worker> worker;
  ChunkResult result;
};

// Combines the copies of one share of the rows.
class Shard {
 public:
  // `last` has a zero for each row, and is shared with the other shards. The round is
  // `share` of the run.
  void Merge(std::span<const std::unique_ptr<Member>> members, size_t index, size_t matrix_index,
             Model& model, std::vector<uint32_t>& last, std::span<const float> loads, float share) {
    links_.clear();
    contested_.clear();
    for (const auto& member : members) {
      for (Copy& copy : member->copies[matrix_index].in_shard(index)) {
        const uint32_t earlier = std::exchange(last[copy.row], links_.size() + 1);
        if (earlier != 0 && links_[earlier - 1].earlier == 0) contested_.push_back(copy.row);
        links_.push_back({&copy, earlier});
      }
    }
    constexpr size_t kLookAhead = 4;
    Matrix& matrix = *model.matrices()[matrix_index];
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
      Combine(kernels_, model.layout, copies_, matrix[row].data(), share * loads[row]);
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

void WorkInLockstep(Job& job) {
  std::vector<Shard> shards(job.recipe.threads);
  std::vector<std::unique_ptr<Member>> members(job.workers);
  const RowLoads loads = job.Loads();
  const float share =
      static_cast<float>(job.workers) / static_cast<float>(job.recipe.epochs * job.work.chunks());
  std::vector<std::vector<uint32_t>> last;
  for (const Matrix* matrix : job.model.matrices()) last.emplace_back(matrix->rows());

  for (std::vector<Assignment> round;
       !(round = job.coordinator.ClaimInEpoch(job.workers)).empty();) {
    const auto train = [&](size_t index) {
      if (!members[index]) members[index] = std::make_unique<Member>(job, shards.size());
      members[index]->result = members[index]->worker->Train(round[index]);
    };
    const auto merge = [&](size_t shard) {
      for (size_t matrix = 0; matrix < last.size(); ++matrix) {
        shards[shard].Merge(std::span(members).first(round.size()), shard, matrix, job.model,
                            last[matrix], loads[matrix], share);
      }
    };
    const auto put_back = [&](size_t index) {
      for (RowCopies& copies : members[index]->copies) copies.Return();
    };
    // Static, so that a worker stays with the core that has its copies.
    tbb::parallel_for(size_t{0}, round.size(), train, tbb::static_partitioner());
    tbb::parallel_for(size_t{0}, shards.size(), merge, tbb::static_partitioner());
    tbb::parallel_for(size_t{0}, round.size(), put_back, tbb::static_partitioner());
    for (const auto [assignment, member] : std::views::zip(round, members)) {
      job.coordinator.Finish(assignment, member->result);
    }
  }
}

}  // namespace w2v
