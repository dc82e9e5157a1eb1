#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/random.h"

namespace w2v {

using NodeId = uint32_t;

struct Edge {
  NodeId source = 0;
  NodeId target = 0;
  float weight = 1;
};

// The ways out of one node, by rising target. Their weights are whole numbers of units, which lie
// end to end.
class Arcs {
 public:
  // Without `ends`, each has one unit.
  Arcs(std::span<const NodeId> targets, const uint32_t* ends) : targets_(targets), ends_(ends) {}

  size_t size() const { return targets_.size(); }
  NodeId target(size_t arc) const { return targets_[arc]; }
  uint32_t end(size_t arc) const { return ends_ != nullptr ? ends_[arc] : arc + 1; }
  uint32_t begin(size_t arc) const { return arc == 0 ? 0 : end(arc - 1); }
  uint32_t units(size_t arc) const { return end(arc) - begin(arc); }

  // The rest need at least one arc.
  // Of a short list, this fetches all.
  [[gnu::always_inline]] void Prefetch() const {
    for (const size_t arc : {size_t{0}, size() / 2, size() - 1}) {
      __builtin_prefetch(&targets_[arc]);
      if (ends_ != nullptr) __builtin_prefetch(&ends_[arc]);
    }
  }
  uint32_t units() const { return end(size() - 1); }
  NodeId TargetAt(uint32_t unit) const {
    return targets_[ends_ != nullptr ? FirstNotBelow({ends_, size()}, unit + 1) : unit];
  }
  NodeId Draw(Random& random) const { return TargetAt(random.Below(units())); }
  std::optional<size_t> Find(NodeId target) const {
    const size_t arc = FirstNotBelow(targets_, target);
    return targets_[arc] == target ? std::optional(arc) : std::nullopt;
  }

 private:
  // The last place if there is none. std::lower_bound's branches cannot be predicted.
  static size_t FirstNotBelow(std::span<const uint32_t> rising, uint32_t value) {
    size_t first = 0;
    for (size_t left = rising.size(); left > 1; left -= left / 2)
      first += -static_cast<size_t>(rising[first + left / 2 - 1] < value) & left / 2;
    return first;
  }

  std::span<const NodeId> targets_;
  const uint32_t* ends_;
};

// A graph to walk on. Each arc takes four bytes, or eight with a weight.
class Graph {
 public:
  struct Kind {
    bool directed = false;
    bool weighted = false;
  };

  // Without weights, a repeated edge counts once. With them, the repeats in one direction add up,
  // and an undirected edge has the larger of its two directions' sums. A weight of 0 is no edge.
  Graph(size_t nodes, size_t edges, const std::function<Edge(size_t)>& edge, Kind kind);

  Kind kind() const { return kind_; }
  size_t nodes() const { return nodes_.size(); }
  // Without repeats.
  uint64_t edges() const { return edges_; }
  // Those that no edge touches.
  std::vector<NodeId> IsolatedNodes() const;

  Arcs ArcsOf(NodeId node) const {
    const auto [first, count] = nodes_[node];
    return {{targets_.data() + first, count}, kind_.weighted ? ends_.data() + first : nullptr};
  }
  [[gnu::always_inline]] void Prefetch(NodeId node) const { __builtin_prefetch(&nodes_[node]); }

 private:
  struct Node {
    size_t first = 0;
    size_t count = 0;
  };

  template <class Item>
  std::span<Item> Zeros(size_t count);
  // Sorts a node's arcs and joins the repeats. Returns how many edges they stand for.
  size_t Settle(NodeId id);
  void SettleWeights(Node& node);

  Kind kind_;
  uint64_t edges_ = 0;
  // Walks read these at random, so they are on huge pages.
  std::vector<std::shared_ptr<void>> pages_;
  std::span<Node> nodes_;
  std::span<NodeId> targets_;
  std::span<uint32_t> ends_;
};

}  // namespace w2v
