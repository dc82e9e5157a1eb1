#pragma once

#include <cstdint>
#include <vector>

#include "corpus/contents.h"
#include "graph/walker.h"
#include "options/config.h"
#include "sampling/source.h"
#include "sampling/subsampler.h"

namespace w2v {

// Walks on a graph, made as they are read. An item is a place in a walk, and a chunk has the walks
// that start in it.
class WalkSource : public Source {
 public:
  WalkSource(Corpus corpus, const Corpus::Contents::Walks& walks, const Config& config);

  Chunking chunks() const override { return ChunksOfTokens(walk_count_ * walker_.length()); }
  void Read(int64_t epoch, Chunking::Range items, Passage& passage) const override;
  std::vector<double> Uses() const override;

 private:
  Corpus corpus_;
  const Corpus::Contents::Walks& walks_;  // The corpus's.
  Walker walker_;
  Subsampler subsampler_;
  size_t walk_count_;  // In an epoch of this part.
  uint64_t seed_;
};

}  // namespace w2v
