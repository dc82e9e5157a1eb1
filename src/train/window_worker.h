#pragma once

#include <cstddef>
#include <memory>

#include "objective/architecture.h"
#include "objective/prediction_loss.h"
#include "objective/updater.h"
#include "sampling/source.h"
#include "train/lookups.h"
#include "train/worker.h"

namespace w2v {

// Slides a window over a source's passages, one group of centres at a time.
class WindowWorker : public Worker {
 public:
  enum Mode {
    kTrains,
    kMeasures,  // Every tile, and moves no row.
    kInfers,    // Moves only the rows of documents.
  };

  WindowWorker(Setup setup, const Source& source, const Lookups& words, const Config& config,
               Mode mode);

 private:
  void Begin(const Assignment& assignment) override;
  bool Advance() override;
  void TrainGroup();
  int StepsPerGroup(float rate) const;

  const Source& source_;
  const Config& config_;
  Mode mode_;
  Updater updater_;
  std::unique_ptr<Architecture> architecture_;
  Losses losses_;

  Passage passage_;
  size_t position_ = 0;
  int steps_per_group_ = 1;
  size_t groups_in_chunk_ = 0;
  size_t groups_ = 0;  // In the whole segment.
  bool batch_open_ = false;
  float batch_pairs_ = 0;
};

}  // namespace w2v
