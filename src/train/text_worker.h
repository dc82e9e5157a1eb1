#pragma once

#include <cstddef>
#include <memory>

#include "model/replica.h"
#include "objective/architecture.h"
#include "objective/prediction_loss.h"
#include "objective/updater.h"
#include "sampling/subsampler.h"
#include "train/text_job.h"
#include "train/worker.h"

namespace w2v {

// Slides a window over a chunk of the text, one group of centres at a time.
class TextWorker : public Worker {
 public:
  struct Pass {
    Coordinator& coordinator;
    const Subsampler& text;
    bool learns;  // If not, it measures every tile and moves no row.
    Routers routers;
  };

  TextWorker(TextJob& job, const Pass& pass);

 private:
  void Begin(const Assignment& assignment) override;
  bool Advance() override;
  void End() override;
  // In the order of Model::matrices.
  Replica View(size_t matrix) const;
  void TrainGroup();

  const TextJob& job_;
  const Pass pass_;
  Replica inputs_;
  Replica outputs_;
  Replica nodes_;
  Replica ngrams_;
  Updater updater_;
  std::unique_ptr<Architecture> architecture_;
  Losses losses_;

  Passage passage_;
  size_t position_ = 0;
  int steps_per_group_ = 1;
  size_t groups_in_chunk_ = 0;
  size_t groups_ = 0;  // In the whole run.
  bool batch_open_ = false;
  float batch_pairs_ = 0;
};

}  // namespace w2v
