#include "graph/graph.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <new>
#include <ranges>
#include <utility>

#include "base/pages.h"
#include "base/parallel.h"

namespace w2v {

template <class Item>
std::span<Item> Graph::Zeros(size_t count) {
  void* const pages = pages_.emplace_back(AllocatePages(count * sizeof(Item))).get();
  if (pages == nullptr) throw std::bad_alloc();
  return {static_cast<Item*>(pages), count};
}

// Until a node is settled, `ends_` has the bits of each weight, which is negative on the way back.
Graph::Graph(size_t nodes, size_t edges, const std::function<Edge(size_t)>& edge, Kind kind)
    : kind_(kind), nodes_(Zeros<Node>(nodes)) {
  const auto for_each_arc = [&](const auto& visit) {
    for (size_t index = 0; index < edges; ++index) {
      if (index % (1 << 16) == 0) AllowInterrupt();
      const auto [source, target, weight] = edge(index);
      if (weight == 0) continue;
      visit(nodes_[source], target, weight);
      if (!kind.directed && source != target) visit(nodes_[target], source, -weight);
    }
  };
  for_each_arc([](Node& node, NodeId /*target*/, float /*weight*/) { ++node.count; });
  size_t arcs = 0;
  for (Node& node : nodes_) node = {std::exchange(arcs, arcs + node.count), 0};
  targets_ = Zeros<NodeId>(arcs);
  ends_ = Zeros<uint32_t>(kind.weighted ? arcs : 0);
  for_each_arc([&](Node& node, NodeId target, float weight) {
    const size_t at = node.first + node.count++;
    targets_[at] = target;
    if (kind.weighted) ends_[at] = std::bit_cast<uint32_t>(weight);
  });

  std::atomic<uint64_t> distinct = 0;
  tbb::parallel_for(tbb::blocked_range<NodeId>(0, nodes), [&](const auto& range) {
    AllowInterrupt();
    uint64_t sum = 0;
    for (NodeId id = range.begin(); id < range.end(); ++id) sum += Settle(id);
    distinct += sum;
  });
  edges_ = distinct;
}

size_t Graph::Settle(NodeId id) {
  Node& node = nodes_[id];
  const auto targets = [&] { return targets_.subspan(node.first, node.count); };
  if (kind_.weighted) {
    SettleWeights(node);
  } else {
    std::ranges::sort(targets());
    node.count -= std::ranges::unique(targets()).size();
  }
  return std::ranges::count_if(targets(),
                               [&](NodeId other) { return kind_.directed || other >= id; });
}

void Graph::SettleWeights(Node& node) {
  std::vector<std::pair<NodeId, double>> arcs;
  arcs.reserve(node.count);
  for (size_t at = node.first; at < node.first + node.count; ++at)
    arcs.emplace_back(targets_[at], std::bit_cast<float>(ends_[at]));
  std::ranges::sort(arcs);

  size_t distinct = 0;
  double total = 0;
  for (size_t at = 0; at < arcs.size();) {
    const NodeId target = arcs[at].first;
    double there = 0;
    double back = 0;
    for (; at < arcs.size() && arcs[at].first == target; ++at)
      (arcs[at].second > 0 ? there : back) += std::abs(arcs[at].second);
    arcs[distinct++] = {target, total += std::max(there, back)};
  }
  node.count = distinct;
  // Each arc gets one unit, and they share the rest by weight.
  const auto shared_units = static_cast<double>(UINT32_MAX - distinct);
  for (size_t arc = 0; arc < distinct; ++arc) {
    targets_[node.first + arc] = arcs[arc].first;
    ends_[node.first + arc] =
        static_cast<uint32_t>(arcs[arc].second / total * shared_units) + arc + 1;
  }
}

std::vector<NodeId> Graph::IsolatedNodes() const {
  std::vector<bool> entered(nodes());
  for (NodeId node = 0; kind_.directed && node < nodes(); ++node) {
    const Arcs arcs = ArcsOf(node);
    for (size_t arc = 0; arc < arcs.size(); ++arc) entered[arcs.target(arc)] = true;
  }
  std::vector<NodeId> isolated;
  for (NodeId node = 0; node < nodes(); ++node) {
    if (nodes_[node].count == 0 && !entered[node]) isolated.push_back(node);
  }
  return isolated;
}

}  // namespace w2v
