#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "graph/graph.h"
#include "w2v/options.h"

namespace w2v {

// Makes DeepWalk's and node2vec's walks. After a step from t to v, an arc from v to x is taken by
// its weight times 1/p if x is t, 1 if t has an arc to x, and otherwise 1/q. A walk stops at a node
// with no way out. Threads may share a walker.
class Walker {
 public:
  // It fills the rest of a walk that has stopped.
  static constexpr NodeId kStopped = UINT32_MAX;

  // The graph must outlive it.
  Walker(const Graph& graph, const Options& options);

  size_t length() const { return length_; }

  // The walks whose numbers are `first`, `first + stride` and so on, one after another. Each round
  // of as many walks as there are nodes starts one from every node. A walk depends only on the
  // seed, the epoch and its number.
  std::vector<NodeId> Walks(uint64_t epoch, uint64_t first, size_t count, size_t stride = 1) const;

 private:
  [[gnu::always_inline]] void Prefetch(NodeId node) const {
    if (node != kStopped && graph_.ArcsOf(node).size() > 0) graph_.ArcsOf(node).Prefetch();
  }
  NodeId StartOf(uint64_t epoch, uint64_t walk) const;
  NodeId BiasedStep(NodeId last, const Arcs& arcs, Random& random) const;
  NodeId ExactStep(NodeId last, const Arcs& last_arcs, const Arcs& arcs, Random& random) const;

  const Graph& graph_;
  size_t length_;
  uint64_t seed_;
  double back_;    // 1/p
  double away_;    // 1/q
  uint64_t jump_;  // Between the starts of one walk and the next.
};

}  // namespace w2v
