#pragma once

#include <cstdint>
#include <vector>

#include "base/chunking.h"

namespace w2v {

// The next chunk to train.
struct Position {
  int64_t epoch = 0;
  uint64_t chunks_done = 0;  // In this epoch.
  // How this epoch's items are cut into chunks, and ordered; see ChunkOrder. These tell which items
  // are done, so a resumed run keeps them until the epoch ends.
  Chunking work = {};
  uint64_t lanes = 1;
};

// How far a run has come. Random numbers depend only on this, so there is no generator to store.
struct Cursor {
  // Exactly 1 when the run is finished. A resumed run with another share of the text goes by this.
  double fraction = 0;
  Position position = {};
  uint64_t steps = 0;  // Counted only under -max-steps.
  uint64_t trained_items = 0;
  // If several processes share the text, the position of each in its own share.
  std::vector<Position> shares = {};
};

}  // namespace w2v
