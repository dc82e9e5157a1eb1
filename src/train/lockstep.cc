#include "train/lockstep.h"

#include <algorithm>
#include <deque>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

#include "model/combine.h"

namespace w2v {
namespace {

struct Copy {
  uint32_t row;
  float* values;
};

// Copies each row of a matrix when a worker first asks for it.
class RowCopies : public RowRouter {
 public:
  RowCopies(const Matrix& shared, size_t shards)
      : floats_(shared.stride()), place_of_row_(shared.rows()), by_shard_(shards) {}

  float* Route(size_t row, float* shared) override {
    uint32_t& place = place_of_row_[row];
    if (place != 0) return Values(place - 1);
    if (rows_.size() == pages_.size() * kPageRows)
      pages_.push_back(Matrix::Zeros(kPageRows, floats_).value());
    float* const values = Values(rows_.size());
    rows_.push_back(static_cast<uint32_t>(row));
    place = rows_.size();
    // Neighbouring rows share a shard, and so do the cache lines of Shard::last.
    by_shard_[static_cast<uint32_t>(row) / 16 % static_cast<uint32_t>(by_shard_.size())].push_back(
        {rows_.back(), values});
    std::copy_n(shared, floats_, values);
    return values;
  }

  void Clear() {
    for (const uint32_t row : rows_) place_of_row_[row] = 0;
    rows_.clear();
    for (std::vector<Copy>& copies : by_shard_) copies.clear();
  }

  std::span<const Copy> in_shard(size_t shard) const { return by_shard_[shard]; }

 private:
  static constexpr size_t kPageRows = 256;

  float* Values(size_t place) { return pages_[place / kPageRows][place % kPageRows].data(); }

  size_t floats_;
  std::vector<uint32_t> place_of_row_;  // From 1; 0 if it has no copy.
  std::vector<uint32_t> rows_;
  std::vector<Matrix> pages_;
  std::vector<std::vector<Copy>> by_shard_;
};

struct Member {
  Member(Job& job, size_t shards) {
    Routers routers{};
    for (size_t index = 0; const Matrix* matrix : job.model.matrices()) {
      routers[index++] = &copies.emplace_back(*matrix, shards);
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
    for (const auto& member : members) {
      for (const Copy& copy : member->copies[matrix_index].in_shard(index)) {
        links_.push_back({copy, last[copy.row]});
        last[copy.row] = links_.size();
      }
    }
    constexpr size_t kLookAhead = 8;
    Matrix& matrix = *model.matrices()[matrix_index];
    for (size_t link = 0; link < links_.size(); ++link) {
      const Copy& upcoming = links_[std::min(link + kLookAhead, links_.size() - 1)].copy;
      PrefetchRow(upcoming.values, matrix.stride());
      PrefetchRow(matrix[upcoming.row].data(), matrix.stride());
      const uint32_t row = links_[link].copy.row;
      if (last[row] != link + 1) continue;
      copies_.clear();
      for (uint32_t next = std::exchange(last[row], 0); next != 0;
           next = links_[next - 1].earlier) {
        copies_.push_back(links_[next - 1].copy.values);
      }
      Combine(kernels_, model.layout, copies_, matrix[row].data(), share * loads[row]);
      std::copy_n(copies_.front(), matrix.stride(), matrix[row].data());
    }
  }

 private:
  struct Link {
    Copy copy;
    uint32_t earlier;  // The same row's last link before this one, from 1.
  };

  alignas(64) std::vector<Link> links_;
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
      for (RowCopies& copies : members[index]->copies) copies.Clear();
      members[index]->result = members[index]->worker->Train(round[index]);
    };
    const auto merge = [&](size_t shard) {
      for (size_t matrix = 0; matrix < last.size(); ++matrix) {
        shards[shard].Merge(std::span(members).first(round.size()), shard, matrix, job.model,
                            last[matrix], loads[matrix], share);
      }
    };
    // Static, so that a worker stays with the core that has its copies.
    tbb::parallel_for(size_t{0}, round.size(), train, tbb::static_partitioner());
    tbb::parallel_for(size_t{0}, shards.size(), merge, tbb::static_partitioner());
    for (size_t index = 0; index < round.size(); ++index) {
      job.coordinator.Finish(round[index], members[index]->result);
    }
  }
}

}  // namespace w2v
