#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "model/merge_plan.h"
#include "model/replica.h"
#include "train/coordinator.h"
#include "train/task.h"

namespace w2v {

// How an executor wants a task to be divided.
struct Division {
  Chunking work;  // One epoch's.
  size_t workers = 1;
  size_t lanes = 1;  // See ChunkOrder.
  // Whether each worker keeps its own copies of the hottest rows, and merges them as it goes.
  bool copies_hot_rows = true;
  // Workers on different streams draw different random numbers for the same chunk.
  uint64_t stream = 0;
  Cursor start = {};
};

// A task, divided among workers: all that an executor works with. The arguments must outlive it.
class Job {
 public:
  Job(const Task& task, Model& model, const Config& config, const Division& division);

  // Call it on the thread that will run the worker, so that its memory is near that core.
  std::unique_ptr<Worker> MakeWorker(const Routers& routers = {});
  // How often the whole run uses each row, counted as RuleFor counts a load.
  RowNumbers Loads() const;

  Model& model;
  const Config& config;
  const Division division;
  Coordinator coordinator;

 private:
  RowNumbers UsesTimes(double factor) const;

  const Task& task_;
  std::vector<MergePlan> plans_;  // For each table, or empty.
};

}  // namespace w2v
