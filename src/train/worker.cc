#include "train/worker.h"

namespace w2v {

bool Worker::Step() {
  if (assignment_) {
    if (Advance()) return true;
    coordinator_.Finish(*assignment_, result_);
  }
  assignment_ = coordinator_.Claim();
  if (!assignment_) {
    End();
    return false;
  }
  random_ = Random(seed_, Purpose::kTraining, static_cast<uint64_t>(assignment_->epoch),
                   assignment_->chunk);
  result_ = {};
  Begin(*assignment_);
  return true;
}

}  // namespace w2v
