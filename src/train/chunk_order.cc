#include "train/chunk_order.h"

#include <algorithm>
#include <numeric>

#include "base/chunking.h"
#include "base/random.h"

namespace w2v {

std::vector<size_t> ChunkOrder::Of(size_t chunks, uint64_t epoch) const {
  const Chunking runs{chunks, std::clamp<size_t>(chunks / 4096, 1, 32)};
  std::vector<size_t> run_order(runs.chunks());
  std::ranges::iota(run_order, 0);
  // Not std::shuffle, whose order differs between libraries: a checkpoint relies on this one.
  Random random(seed.value_or(0), Purpose::kShuffle, epoch);
  for (size_t left = run_order.size(); seed && left > 1; --left) {
    std::swap(run_order[left - 1], run_order[random.Below(static_cast<uint32_t>(left))]);
  }
  std::vector<size_t> order;
  order.reserve(chunks);
  for (const size_t run : run_order) {
    for (size_t chunk = runs[run].begin; chunk < runs[run].end; ++chunk) order.push_back(chunk);
  }
  const size_t lane_length = DivideUp(chunks, lanes);
  std::vector<size_t> in_turns;
  in_turns.reserve(chunks);
  for (size_t step = 0; step < lane_length; ++step) {
    for (size_t place = step; place < chunks; place += lane_length)
      in_turns.push_back(order[place]);
  }
  return in_turns;
}

}  // namespace w2v
