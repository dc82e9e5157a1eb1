#pragma once

#include "train/job.h"

namespace w2v {

// Trains a leg in rounds, so that the result does not depend on how threads are scheduled. In a
// round each worker trains one chunk on its own copies of the rows that it uses, while the model
// stands still. Then the copies are combined in the workers' order.
void WorkInLockstep(Job& job);

}  // namespace w2v
