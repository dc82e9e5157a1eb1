#include "train/worker.h"

namespace w2v {

bool Worker::Step() {
  if (assignment_ && Advance()) return true;
  if (assignment_) coordinator_.Finish(*assignment_, result_);
  assignment_ = coordinator_.Claim();
  if (!assignment_) {
    End();
    return false;
  }
  Start(*assignment_);
  return true;
}

ChunkResult Worker::Train(const Assignment& assignment) {
  Start(assignment);
  while (Advance()) {
  }
  return result_;
}

void Worker::Start(const Assignment& assignment) {
  random_ =
      Random(seed_, Purpose::kTraining, static_cast<uint64_t>(assignment.epoch), assignment.chunk);
  result_ = {};
  Begin(assignment);
}

}  // namespace w2v
